package adapt

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	reviveconfig "github.com/mgechev/revive/config"
	"github.com/mgechev/revive/lint"
	"github.com/mgechev/revive/rule"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// reviveRunner: its rules are global, and remember what they have seen. They also go by
// the files' paths, so they get the real ones, with a reader that finds any private copy.
func reviveRunner(s *site) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		forgetPackages()
		wrapper, err := newReviveWrapper(&s.settings().Revive)
		if err != nil {
			return nil, err
		}
		for i, r := range wrapper.rules {
			if _, shares := r.(*rule.StringFormatRule); shares {
				wrapper.rules[i] = &serialRule{Rule: r}
			}
		}
		copies := map[string]string{}
		for _, file := range pass.Files {
			for _, adjusted := range []bool{false, true} {
				copies[p.Fset.PositionFor(file.Pos(), adjusted).Filename] = pass.Fset.PositionFor(file.Pos(), adjusted).Filename
			}
		}
		wrapper.linter = lint.New(func(path string) ([]byte, error) { return os.ReadFile(cmp.Or(copies[path], path)) }, s.settings().Revive.MaxOpenFiles)
		underRevive.Store(p.Package)
		putPackageNameFirst(p)
		own := *pass
		own.Fset = p.Fset
		issues, err := runRevive(wrapper, &own)
		for _, issue := range issues {
			p.Emit(withinFile(p, plain(issue)))
		}
		return nil, err
	}
}

// serialRule is for a rule that keeps one file's state where the other files' goroutines overwrite it.
type serialRule struct {
	lint.Rule

	mu sync.Mutex
}

func (r *serialRule) Apply(file *lint.File, arguments lint.Arguments) []lint.Failure {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Rule.Apply(file, arguments)
}

// runsRule reports whether revive's settings turn on a rule that is off by default.
func runsRule(s *site, name string) bool {
	settings := &s.settings().Revive
	if at := slices.IndexFunc(settings.Rules, func(rule config.ReviveRule) bool { return rule.Name == name }); at >= 0 {
		return slices.ContainsFunc(settings.Rules[at:], func(rule config.ReviveRule) bool { return rule.Name == name && !rule.Disabled })
	}
	return settings.EnableAllRules
}

// racingRules depend on which file revive's goroutines come to first. confusing-naming
// blames the second of two. The others skip the first if revive's own type check has
// an error, as it has on any outline.
var racingRules = []string{"confusing-naming", "epoch-naming", "inefficient-map-lookup", "time-equal"}

func runsRacingRule(s *site) (driver.Scope, bool) {
	return driver.Syntax, slices.ContainsFunc(racingRules, func(name string) bool { return runsRule(s, name) })
}

func isOfRacingRule(issue api.Issue) bool {
	name, _, _ := strings.Cut(issue.Text, ":")
	return slices.Contains(racingRules, name)
}

// repositoryRoot is for package-directory-mismatch, which spares one.
func repositoryRoot(s *site) inputs {
	if !runsRule(s, "package-directory-mismatch") {
		return nil
	}
	return func(pkg *workspace.Package) (string, error) {
		return strconv.FormatBool(env.Exists(filepath.Join(pkg.Dir, ".git"))), nil
	}
}

func reviveReadsRoot(s *site) bool {
	return runsRule(s, "package-naming") || runsRule(s, "package-directory-mismatch") ||
		slices.ContainsFunc(s.settings().Revive.Rules, func(rule config.ReviveRule) bool { return !rule.Disabled && len(rule.Exclude) > 0 })
}

// putPackageNameFirst puts revive's one complaint about a package's name in its
// first file. revive itself takes whichever file a goroutine comes to first.
func putPackageNameFirst(p *driver.Pass) {
	amend := p.Amend
	p.Amend = func(issue *api.Issue) {
		if amend != nil {
			amend(issue)
		}
		if strings.HasPrefix(issue.Text, "package-naming:") {
			at := p.Fset.Position(p.Files[0].Name.Pos())
			*issue = api.Issue{
				Analyzer: issue.Analyzer, Text: issue.Text, Severity: issue.Severity,
				Path: at.Filename, Line: at.Line, Column: at.Column, Offset: at.Offset,
			}
		}
	}
}

// forgetPackages empties the rules that keep every package's syntax and types.
func forgetPackages() {
	for _, r := range reviveconfig.AllRules() {
		if comments, ok := r.(*rule.PackageCommentsRule); ok {
			*comments = rule.PackageCommentsRule{}
		}
	}
	reviveNames = nil
}
