// Package filter turns the linters' issues into findings: it drops those that the
// config or a directive excludes, and gives the rest their ranges, codes and tags.
package filter

import (
	"bytes"
	"cmp"
	"context"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/result"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/catalog"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
)

// Filter is safe for concurrent use.
type Filter struct {
	config  *config.Loaded
	catalog *catalog.Catalog

	// These processors compile the config's patterns, and so are made once.
	mu                     sync.Mutex // guards them, since they count and cache
	lines                  *fsutils.LineCache
	paths, rules, severity processors.Processor
}

// New compiles the config's patterns.
func New(loaded *config.Loaded, catalog *catalog.Catalog) (*Filter, error) {
	exclusions := &loaded.Config.Linters.Exclusions
	paths, err := processors.NewExclusionPaths(golangci.Log{}, exclusions)
	if err != nil {
		return nil, loaded.Fault(err)
	}
	lines := fsutils.NewLineCache(fsutils.NewFileCache())
	return &Filter{
		config: loaded, catalog: catalog, lines: lines, paths: paths,
		rules:    processors.NewExclusionRules(golangci.Log{}, lines, exclusions),
		severity: processors.NewSeverity(golangci.Log{}, lines, &loaded.Config.Severity),
	}, nil
}

// File is the file that issues lie in.
type File struct {
	Path string
	Text []byte // normalised
	// Other returns the normalised text of a file that related information lies in, or nil.
	Other func(path string) []byte
}

// Findings turns one file's issues into findings, through golangci-lint's
// processors but without its limits. Finished lists the linters that ran to the
// end on the file.
func (f *Filter) Findings(ctx context.Context, file File, issues []api.Issue, c *config.Choice, finished []string) ([]api.Finding, error) {
	if len(issues) == 0 || !f.reportsOn(file) {
		return nil, nil
	}
	origins := make(map[*result.Issue]*api.Issue, len(issues))
	passing := make([]*result.Issue, len(issues))
	for i := range issues {
		passing[i] = f.stockIssue(file.Path, &issues[i])
		origins[passing[i]] = &issues[i]
	}
	passing, err := f.process(file, append(passing, f.relatedIssues(file.Path, issues)...), f.paths, f.rules)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if len(passing) > 0 && bytes.Contains(file.Text, []byte("nolint")) {
		if passing, err = f.applyNolint(file, passing, c, finished); err != nil {
			return nil, err
		}
	}
	passing = slices.DeleteFunc(passing, func(issue *result.Issue) bool { return origins[issue] == nil })
	if passing, err = processors.NewPathShortener().Process(passing); err != nil {
		return nil, err
	}
	// Severity rules see the shortened text.
	if _, err := f.process(file, passing, f.severity); err != nil {
		return nil, err
	}
	kept := make([]api.Issue, len(passing))
	for i, issue := range passing {
		kept[i] = *origins[issue]
		kept[i].Text, kept[i].Severity = issue.Text, issue.Severity
	}
	return f.findings(ctx, file, kept)
}

// reportsOn reports whether the file is of a kind that has findings at all.
func (f *Filter) reportsOn(file File) bool {
	if filepath.Base(file.Path) == "go.mod" {
		return true
	}
	if filepath.Ext(file.Path) != ".go" || filepath.Base(file.Path) == "_cgo_gotypes.go" {
		return false
	}
	// The text goes as a string because the parser takes nil to mean the disk.
	// A header that does not parse is not a generated file's.
	generated, _ := processors.NewGeneratedFileMatcher(f.config.Config.Linters.Exclusions.Generated).IsGeneratedFile(file.Path, string(file.Text))
	return !generated
}

func (f *Filter) stockIssue(path string, issue *api.Issue) *result.Issue {
	relative, err := filepath.Rel(f.config.Config.GetBasePath(), path)
	if err != nil {
		relative = path
	}
	return &result.Issue{
		FromLinter:           issue.Linter,
		Text:                 issue.Text,
		Severity:             issue.Severity,
		Pos:                  token.Position{Filename: path, Line: issue.Line, Column: issue.Column},
		RelativePath:         relative,
		ExpectNoLint:         issue.ExpectNoLint,
		ExpectedNoLintLinter: issue.ExpectedNoLintLinter,
	}
}

// relatedIssues returns the issues that golangci-lint makes of related information.
// They are no findings here, but a //nolint that covers one is in use.
func (f *Filter) relatedIssues(path string, issues []api.Issue) (related []*result.Issue) {
	for i := range issues {
		for _, note := range issues[i].Related {
			text, at := note.AsIssue(catalog.CodeOf(&issues[i]), path, api.Position{Line: issues[i].Line})
			related = append(related, f.stockIssue(path, &api.Issue{Linter: issues[i].Linter, Text: text, Line: at.Line}))
		}
	}
	return related
}

// applyNolint honours //nolint. A directive is called unused only if every
// wanted linter that it could silence has finished.
func (f *Filter) applyNolint(file File, issues []*result.Issue, c *config.Choice, finished []string) ([]*result.Issue, error) {
	// The processor reads the disk. It gets a copy, since the real file can change at any moment.
	scratch, err := os.MkdirTemp(f.config.Spec.ScratchDir, "filter")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, filepath.Base(file.Path))
	if err := os.WriteFile(path, file.Text, 0o600); err != nil {
		return nil, err
	}
	heard := map[string]*linter.Config{api.Typecheck: f.config.Linter(api.Typecheck)}
	allHeard := true
	for _, name := range c.Wanted {
		if slices.Contains(finished, name) || f.config.DoesNothing(name) {
			heard[name] = f.config.Linter(name)
		} else {
			allHeard = false
		}
	}
	issues = slices.DeleteFunc(issues, func(issue *result.Issue) bool {
		return issue.ExpectNoLint && issue.ExpectedNoLintLinter == "" && !allHeard
	})
	for _, issue := range issues {
		issue.Pos.Filename = path
	}
	issues, err = processors.NewNolintFilter(golangci.Log{}, f.config.Manager, heard).Process(issues)
	for _, issue := range issues {
		issue.Pos.Filename = file.Path
	}
	return issues, err
}

// process passes one file's issues through some of the Filter's processors.
func (f *Filter) process(file File, issues []*result.Issue, chain ...processors.Processor) (_ []*result.Issue, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	golangci.ServeOnly(f.lines, file.Path, file.Text)
	for _, processor := range chain {
		if issues, err = processor.Process(issues); err != nil {
			return nil, err
		}
	}
	return issues, nil
}
