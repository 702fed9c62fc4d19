package dropin

import (
	"cmp"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/result"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
)

// issuesOf returns findings as golangci-lint's issues, in the order in which its
// caps would meet them.
func (r *run) issuesOf(findings []api.Finding) []*result.Issue {
	issues, files := []*result.Issue{}, texts{} // JSON has [] for none
	for i := range findings {
		f := &findings[i]
		text, stock := files.of(f.Path), &f.Stock
		issue := r.newIssue(f.Linter, f.Message, f.Path, f.At.Line)
		issue.Severity, issue.ExpectNoLint, issue.ExpectedNoLintLinter = f.Severity, stock.ExpectNoLint, stock.ExpectedNoLintLinter
		if !stock.NoColumn {
			issue.Pos.Column = f.At.Column
		}
		if !stock.NoOffset {
			issue.Pos.Offset = text.offsetAt(f.At)
		}
		if stock.LineTo != 0 {
			issue.LineRange = &result.Range{From: f.At.Line, To: stock.LineTo}
		}
		issue.SourceLines, issue.SuggestedFixes = text.linesOf(issue.GetLineRange()), suggestedFixes(f, text)
		issues = append(issues, issue)
		if f.Linter != api.Typecheck {
			issues = append(issues, r.relatedIssues(f, text)...)
		}
	}
	ranks := r.ranks()
	slices.SortStableFunc(issues, func(a, b *result.Issue) int {
		return cmp.Or(cmp.Compare(ranks[a.FromLinter], ranks[b.FromLinter]), cmp.Compare(a.FromLinter, b.FromLinter))
	})
	return issues
}

func (r *run) newIssue(linter, text, path string, line int) *result.Issue {
	relative, err := filepath.Rel(r.cfg.GetBasePath(), path)
	if err != nil {
		relative = path
	}
	return &result.Issue{FromLinter: linter, Text: text, Pos: token.Position{Filename: respell(r.targets, path), Line: line}, RelativePath: relative}
}

// relatedIssues gives each of a finding's further places an issue of its own.
func (r *run) relatedIssues(f *api.Finding, text *text) (issues []*result.Issue) {
	for _, note := range f.Related {
		message, at := note.AsIssue(f.Code, f.Path, f.At)
		issue := r.newIssue(f.Linter, message, f.Path, at.Line)
		issue.Severity, issue.Pos.Column, issue.Pos.Offset = f.Severity, at.Column, text.offsetAt(at)
		issue.SourceLines = text.linesOf(issue.GetLineRange())
		issues = append(issues, issue)
	}
	return issues
}

// suggestedFixes leaves out those that are wrong, or that edit another file.
func suggestedFixes(f *api.Finding, text *text) (fixes []analysis.SuggestedFix) {
	for _, fix := range slices.Concat(f.Fixes, f.Stock.Formatting) {
		if fix.Flaw != "" || len(fix.Edits) == 0 || slices.ContainsFunc(fix.Edits, func(e api.Edit) bool { return e.Path != f.Path }) {
			continue
		}
		suggested := analysis.SuggestedFix{Message: fix.Message}
		for _, e := range fix.Edits {
			edit := analysis.TextEdit{Pos: token.Pos(text.rawOffset(e.Start)), End: token.Pos(text.rawOffset(e.End))}
			if e.Text != "" {
				edit.NewText = []byte(e.Text)
			}
			suggested.TextEdits = append(suggested.TextEdits, edit)
		}
		fixes = append(fixes, suggested)
	}
	return fixes
}

// ranks decide which linter keeps a line that several report on. Most have 0.
func (r *run) ranks() map[string]int {
	ranks := map[string]int{}
	for name, lc := range r.enabled {
		if hasOwnReporter(lc.Linter) {
			ranks[name] = -1
		}
	}
	ranks[api.Typecheck], ranks[linter.LastLinter] = -2, 1
	return ranks
}
