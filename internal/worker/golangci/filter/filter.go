// Package filter turns the linters' issues into findings: it drops those that the
// config or a directive excludes, and gives the rest their ranges, codes and tags.
package filter

import (
	"bytes"
	"cmp"
	"context"
	"go/token"
	"path/filepath"
	"slices"
	"sync"

	stock "github.com/golangci/golangci-lint/v2/pkg/config"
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
	rules   *ruleFilter
}

// New compiles the config's patterns.
func New(loaded *config.Loaded, catalog *catalog.Catalog) (*Filter, error) {
	rules, err := newRuleFilter(loaded.Config)
	if err != nil {
		return nil, loaded.Fault(err)
	}
	return &Filter{loaded, catalog, rules}, nil
}

// File is the file that issues lie in.
type File struct {
	Path string
	Text []byte // normalised
	// OnDisk returns the path of a file that holds Text.
	OnDisk func() (string, error)
	// Other, unless nil, returns the normalised text of another file, or nil.
	Other func(path string) []byte
}

func (file *File) textOf(path string) []byte {
	switch {
	case path == file.Path:
		return file.Text
	case file.Other == nil:
		return nil
	default:
		return file.Other(path)
	}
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
	passing, err := f.rules.apply(file, append(passing, f.relatedIssues(file.Path, issues)...))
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
	if err := f.rules.grade(file, passing); err != nil {
		return nil, err
	}
	kept := make([]api.Issue, len(passing))
	for i, issue := range passing {
		kept[i] = *origins[issue]
		kept[i].Text, kept[i].Severity = issue.Text, issue.Severity
	}
	return f.findings(ctx, file, kept)
}

func isGoFile(path string) bool { return filepath.Ext(path) == ".go" }

// reportsOn reports whether the file is of a kind that has findings at all.
func (f *Filter) reportsOn(file File) bool {
	if filepath.Base(file.Path) == "go.mod" {
		return true
	}
	if !isGoFile(file.Path) || filepath.Base(file.Path) == "_cgo_gotypes.go" {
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
	path, err := file.OnDisk()
	if err != nil {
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

// ruleFilter holds the processors that compile the config's patterns, so that
// they do so once.
type ruleFilter struct {
	mu                     sync.Mutex // guards the rest, which count and cache
	lines                  *fsutils.LineCache
	paths, rules, severity processors.Processor
}

func newRuleFilter(cfg *stock.Config) (*ruleFilter, error) {
	paths, err := processors.NewExclusionPaths(golangci.Log{}, &cfg.Linters.Exclusions)
	if err != nil {
		return nil, err
	}
	lines := fsutils.NewLineCache(fsutils.NewFileCache())
	return &ruleFilter{
		lines:    lines,
		paths:    paths,
		rules:    processors.NewExclusionRules(golangci.Log{}, lines, &cfg.Linters.Exclusions),
		severity: processors.NewSeverity(golangci.Log{}, lines, &cfg.Severity),
	}, nil
}

// apply drops the issues that the config excludes.
func (r *ruleFilter) apply(file File, issues []*result.Issue) ([]*result.Issue, error) {
	return r.process(file, issues, r.paths, r.rules)
}

// grade sets each issue's severity.
func (r *ruleFilter) grade(file File, issues []*result.Issue) error {
	_, err := r.process(file, issues, r.severity)
	return err
}

func (r *ruleFilter) process(file File, issues []*result.Issue, chain ...processors.Processor) (_ []*result.Issue, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	golangci.ServeOnly(r.lines, file.Path, file.Text)
	for _, processor := range chain {
		if issues, err = processor.Process(issues); err != nil {
			return nil, err
		}
	}
	return issues, nil
}
