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

// log hears of the severities that a format lacks.
func log() logutils.Log { return logutils.NewStderrLog(logutils.DebugKeyEmpty) }

type issues = []*result.Issue

var formats = map[string]func(io.Writer, issues) error{
	"checkstyle":   func(w io.Writer, all issues) error { return printers.NewCheckstyle(log(), w).Print(all) },
	"code-climate": func(w io.Writer, all issues) error { return printers.NewCodeClimate(log(), w).Print(numberTwins(all)) },
	"junit-xml":    func(w io.Writer, all issues) error { return printers.NewJUnitXML(w, false).Print(all) },
	"sarif":        func(w io.Writer, all issues) error { return printers.NewSarif(log(), w).Print(escapePaths(all)) },
	"teamcity":     func(w io.Writer, all issues) error { return printers.NewTeamCity(log(), w).Print(all) },
}

// Formats lists the names that Print takes.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Print writes findings, with their paths as given, in one of the Formats.
func Print(w io.Writer, name string, findings []api.Finding) error {
	all := make(issues, len(findings))
	for i, f := range findings {
		all[i] = &result.Issue{
			FromLinter:  f.Linter,
			Text:        f.Message,
			Severity:    f.Severity,
			SourceLines: []string{f.Range.StartLine},
			Pos:         token.Position{Filename: f.Path, Line: f.At.Line, Column: f.At.Column},
		}
	}
	return formats[name](w, all)
}

// escapePaths is for a printer that copies a path into a URI as it is.
func escapePaths(all issues) issues {
	for _, issue := range all {
		issue.Pos.Filename = (&url.URL{Path: filepath.ToSlash(issue.Pos.Filename)}).String()
	}
	return all
}

// numberTwins gives each issue a fingerprint of its own, since GitLab shows one
// issue for each. That hashes the path, the text and the source line, which is
// shown nowhere. The first of a kind keeps golangci-lint's. The others add their
// rank, which stays as other lines come and go.
func numberTwins(all issues) issues {
	seen := map[string]int{}
	for _, issue := range all {
		fingerprint := issue.Fingerprint()
		if rank := seen[fingerprint]; rank > 0 {
			issue.SourceLines[0] += fmt.Sprint("\n", rank)
		}
		seen[fingerprint]++
	}
	return all
}
