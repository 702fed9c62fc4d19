// Package printers writes findings in the formats that CI systems read, with
// golangci-lint's own printers.
package printers

import (
	"fmt"
	"go/token"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/golangci/golangci-lint/v2/pkg/printers"
	"github.com/golangci/golangci-lint/v2/pkg/result"

	"github.com/hotlint/hotlint/internal/api"
)

type printer interface {
	Print(issues []*result.Issue) error
}

type format struct {
	newPrinter func(logutils.Log, io.Writer) printer
	// escapePath is set where the printer copies a path into syntax unescaped.
	escapePath func(string) string
	// fingerprints is set where the printer hashes an issue's path, text and source
	// line, and shows that line nowhere.
	fingerprints bool
}

var formats = map[string]format{
	"checkstyle":   {newPrinter: func(log logutils.Log, w io.Writer) printer { return printers.NewCheckstyle(log, w) }},
	"code-climate": {newPrinter: func(log logutils.Log, w io.Writer) printer { return printers.NewCodeClimate(log, w) }, fingerprints: true},
	"junit-xml":    {newPrinter: func(_ logutils.Log, w io.Writer) printer { return printers.NewJUnitXML(w, false) }},
	"sarif": {
		newPrinter: func(log logutils.Log, w io.Writer) printer { return printers.NewSarif(log, w) },
		escapePath: func(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() },
	},
	"teamcity": {newPrinter: func(log logutils.Log, w io.Writer) printer { return printers.NewTeamCity(log, w) }},
}

// Formats lists the names that Print takes.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Print writes findings, with their paths as given, in one of the Formats.
func Print(w io.Writer, name string, findings []api.Finding) error {
	format := formats[name]
	issues := make([]*result.Issue, len(findings))
	for i, f := range findings {
		if format.escapePath != nil {
			f.Path = format.escapePath(f.Path)
		}
		issues[i] = &result.Issue{
			FromLinter:  f.Linter,
			Text:        f.Message,
			Severity:    f.Severity,
			SourceLines: []string{f.Range.StartLine},
			Pos:         token.Position{Filename: f.Path, Line: f.At.Line, Column: f.At.Column},
		}
	}
	if format.fingerprints {
		numberTwins(issues)
	}
	return format.newPrinter(logutils.NewStderrLog(logutils.DebugKeyEmpty), w).Print(issues)
}

// numberTwins gives each issue a fingerprint of its own, since GitLab shows one
// issue for each. The first of a kind keeps golangci-lint's. The others add their
// rank, which stays as other lines come and go.
func numberTwins(issues []*result.Issue) {
	seen := map[string]int{}
	for _, issue := range issues {
		fingerprint := issue.Fingerprint()
		if rank := seen[fingerprint]; rank > 0 {
			issue.SourceLines[0] += fmt.Sprint("\n", rank)
		}
		seen[fingerprint]++
	}
}
