package engine

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/cover"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci/filter"
	"github.com/hotlint/hotlint/internal/worker/grade"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// filtered is a file's findings, with all that they were made from.
type filtered struct {
	texts            map[string]source.Hash // of the file, and of others that were read
	issues           []api.Issue
	wanted, finished []string
	findings         []api.Finding
}

// findingsOf applies the config's filters to a file's issues, and grades the fixes.
// An edit leaves most files' issues as they were, so each file's last answer is kept.
func (c *check) findingsOf(ctx context.Context, pkg *workspace.Package, f *workspace.File, issues []api.Issue, finished []string) ([]api.Finding, error) {
	file := func(path string) *workspace.File {
		if path == f.Path {
			return f
		}
		return cmp.Or(fileOf(pkg, path), &workspace.File{})
	}
	if entry, ok := c.filtered.Load(f.Path); ok {
		last := entry.(*filtered)
		same := slices.Equal(last.wanted, c.choice.Wanted) && slices.Equal(last.finished, finished)
		for path, hash := range last.texts {
			same = same && file(path).Hash == hash
		}
		if same && reflect.DeepEqual(last.issues, issues) {
			return c.builds.Regrade(pkg, last.findings), nil
		}
	}
	now := &filtered{texts: map[string]source.Hash{}, issues: issues, wanted: c.choice.Wanted, finished: finished}
	text := func(path string) []byte {
		now.texts[path] = file(path).Hash
		return file(path).Text
	}
	var err error
	now.findings, err = c.filter.Findings(ctx, filter.File{Path: f.Path, Text: text(f.Path), Other: text}, issues, c.choice, finished)
	if err != nil {
		return nil, err
	}
	grade.File(f.Path, now.findings, text)
	c.filtered.Store(f.Path, now)
	return c.builds.Regrade(pkg, now.findings), nil
}

// compileFindings converts the compile errors of one file, which no filter applies to.
func compileFindings(ctx context.Context, pkg *workspace.Package, f *workspace.File, issues []api.Issue, textOf func(path string) *cover.Text) ([]api.Finding, error) {
	findings := make([]api.Finding, len(issues))
	for i, issue := range issues {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := api.Position{Line: max(issue.Line, 1), Column: max(issue.Column, 1)}
		findings[i] = api.Finding{
			Path: f.Path, At: at, Range: textOf(issue.Path).Operand(at, api.Position{}),
			Linter: api.Typecheck, Code: api.Typecheck, Message: issue.Text, Severity: "error", Tag: driver.UnusedTag(issue.Text),
		}
		for _, note := range issue.Related {
			if fileOf(pkg, note.Path) != nil {
				note.Range = textOf(note.Path).Operand(note.Range.Start, note.Range.End)
				findings[i].Related = append(findings[i].Related, note)
			}
		}
	}
	return findings, nil
}
