// Package report turns the runtime's results into what people and programs
// read: LSP diagnostics, the JSON report and lines of text.
//
// Each function that takes a dir shows the paths below it as relative.
package report

import (
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// Report is the JSON form of a result. No list in it is ever null.
type Report struct {
	Files   []File `json:"files"`
	Skipped []Skip `json:"skipped"`
	// Unchecked lists the named paths in which nothing could be checked.
	Unchecked []string `json:"unchecked,omitempty"`
	Configs   []string `json:"configs"`
	Notices   []string `json:"notices"`
	Summary   Summary  `json:"summary"`
}

// File is one file that has findings.
type File struct {
	Path        string          `json:"path"`
	Diagnostics []LSPDiagnostic `json:"diagnostics"`
}

// Skip is something that was asked for and not analysed.
type Skip api.Skip

// Summary counts a whole result, however little of it a report shows.
type Summary struct {
	Files         int             `json:"files"` // looked at
	Diagnostics   int             `json:"diagnostics"`
	Shown         int             `json:"shown"`
	Fixable       int             `json:"fixable"`                 // have a safe fix
	FixableUnsafe int             `json:"fixableUnsafe,omitempty"` // have only an unsafe one
	Complete      bool            `json:"complete"`
	ByLinter      map[string]int  `json:"byLinter"`
	Since         *api.Comparison `json:"since,omitempty"`
}

// New reports a whole result.
func New(result *api.Result, dir string) *Report {
	return Page(result, dir, result.Findings)
}

// Page reports a result but shows only some of its findings. Files come in the
// order of their first finding, so those with compile errors lead.
func Page(result *api.Result, dir string, shown []api.Finding) *Report {
	r := &Report{
		Files:     []File{},
		Skipped:   convert(result.Skipped, dir, newSkip),
		Unchecked: convert(result.Unchecked, dir, env.Relative),
		Configs:   convert(result.Configs, dir, env.Relative),
		Notices:   convert(result.Notices, dir, Shorten),
		Summary:   Summarize(result),
	}
	r.Summary.Shown = len(shown)
	index := map[string]int{}
	for _, finding := range shown {
		i, ok := index[finding.Path]
		if !ok {
			i = len(r.Files)
			index[finding.Path] = i
			r.Files = append(r.Files, File{Path: env.Relative(dir, finding.Path)})
		}
		r.Files[i].Diagnostics = append(r.Files[i].Diagnostics, Diagnostic(&finding, dir, UTF16))
	}
	return r
}

// Summarize counts a result that is shown whole.
func Summarize(result *api.Result) Summary {
	s := Summary{
		Files:       len(result.Files),
		Diagnostics: len(result.Findings),
		Shown:       len(result.Findings),
		Complete:    !slices.ContainsFunc(result.Skipped, func(skip api.Skip) bool { return skip.Kind != api.Excluded }),
		ByLinter:    map[string]int{},
		Since:       result.Since,
	}
	for _, finding := range result.Findings {
		s.ByLinter[finding.Linter]++
		switch finding.Grade() {
		case api.Safe:
			s.Fixable++
		case api.Unsafe:
			s.FixableUnsafe++
		}
	}
	return s
}

func newSkip(dir string, skip api.Skip) Skip {
	return Skip{Path: env.Relative(dir, skip.Path), Kind: skip.Kind, Linters: skip.Linters, Reason: Shorten(dir, skip.Reason)}
}

// convert never returns nil, which JSON would show as null.
func convert[From, To any](list []From, dir string, each func(dir string, item From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = each(dir, item)
	}
	return converted
}
