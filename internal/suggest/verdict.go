package suggest

import (
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// entry is where one linter or formatter stands with the code.
type entry struct {
	api.Linter
	declined       bool // the base config turns it off by name
	counted        bool // it ran on all the code
	findings, safe int
	curable        bool // safe fixes remove all its findings
}

// verdict is the group that a linter is put in.
type verdict int

const (
	bugFinder verdict = iota
	passing
	curable
	// Those from here on are not added.
	alreadyOn
	leftOff
	needsSettings
	declined
	uncounted
)

// bugFinders report code that is likely to be wrong, not code in another style.
var bugFinders = []string{
	"asasalint", "bidichk", "bodyclose", "durationcheck", "errcheck", "errorlint", "fatcontext",
	"gocheckcompilerdirectives", "govet", "ineffassign", "makezero", "nilerr", "nilnesserr",
	"reassign", "rowserrcheck", "sqlclosecheck", "staticcheck", "unused",
}

// policyLinters enforce a list or a template that only the project can write, so
// passing them as they come means nothing.
var policyLinters = []string{"decorder", "depguard", "goheader", "gomodguard_v2", "grouper", "importas"}

func (e *entry) verdict() verdict {
	switch {
	case e.Enabled:
		return alreadyOn
	case e.declined:
		return declined
	case slices.Contains(bugFinders, e.Name):
		return bugFinder
	case !e.counted:
		return uncounted
	case slices.Contains(policyLinters, e.Name):
		return needsSettings
	case e.findings == 0:
		return passing
	// The other formatters are matters of taste, and can undo each other's work.
	case e.curable && (!e.Formatter || e.Name == "gofmt"):
		return curable
	}
	return leftOff
}

func (e *entry) added() bool { return e.verdict() < alreadyOn }
