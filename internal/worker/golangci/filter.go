package golangci

import (
	"bytes"
	"cmp"
	"context"
	"go/token"
	"path/filepath"
	"slices"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/result"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"

	"github.com/hotlint/hotlint/internal/api"
)

// File is the file that issues lie in.
type File struct {
	Path string
	Text []byte // normalised
	// OnDisk returns the path of a file that holds Text.
	OnDisk func() (string, error)
	// Other, unless nil, returns the normalised text of another file, or nil.
	Other func(path string) []byte
}

func (f *File) textOf(path string) []byte {
	switch {
	case path == f.Path:
		return f.Text
	case f.Other == nil:
		return nil
	default:
		return f.Other(path)
	}
}

// Filter turns one file's issues into findings, through golangci-lint's
// processors but without its limits. Finished lists the linters that ran to the
// end on the file.
func (s *Setup) Filter(ctx context.Context, f File, issues []api.Issue, c *Choice, finished []string) ([]api.Finding, error) {
	if len(issues) == 0 || !s.reportsOn(f) {
		return nil, nil
	}
	origins := make(map[*result.Issue]*api.Issue, len(issues))
	stock := make([]*result.Issue, len(issues))
	for i := range issues {
		stock[i] = s.stockIssue(f.Path, &issues[i])
		origins[stock[i]] = &issues[i]
	}
	stock, err := s.filter.apply(f, stock)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if len(stock) > 0 && bytes.Contains(f.Text, []byte("nolint")) {
		if stock, err = s.applyNolint(f, stock, c, finished); err != nil {
			return nil, err
		}
	}
	if stock, err = processors.NewPathShortener().Process(stock); err != nil {
		return nil, err
	}
	// Severity rules see the shortened text.
	if err := s.filter.grade(f, stock); err != nil {
		return nil, err
	}
	kept := make([]api.Issue, len(stock))
	for i, issue := range stock {
		kept[i] = *origins[issue]
		kept[i].Text, kept[i].Severity = issue.Text, issue.Severity
	}
	return s.findings(ctx, f, kept)
}

func isGoFile(path string) bool { return filepath.Ext(path) == ".go" }

// reportsOn reports whether the file is of a kind that has findings at all.
func (s *Setup) reportsOn(f File) bool {
	if filepath.Base(f.Path) == "go.mod" {
		return true
	}
	if !isGoFile(f.Path) || filepath.Base(f.Path) == "_cgo_gotypes.go" {
		return false
	}
	// The text goes as a string because the parser takes nil to mean the disk.
	// A header that does not parse is not a generated file's.
	generated, _ := processors.NewGeneratedFileMatcher(s.Config.Linters.Exclusions.Generated).IsGeneratedFile(f.Path, string(f.Text))
	return !generated
}

func (s *Setup) stockIssue(path string, issue *api.Issue) *result.Issue {
	relative, err := filepath.Rel(s.Config.GetBasePath(), path)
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

// applyNolint honours //nolint. A directive is called unused only if every
// wanted linter that it could silence has finished.
func (s *Setup) applyNolint(f File, issues []*result.Issue, c *Choice, finished []string) ([]*result.Issue, error) {
	path, err := f.OnDisk()
	if err != nil {
		return nil, err
	}
	heard := map[string]*linter.Config{api.Typecheck: s.Linter(api.Typecheck)}
	allHeard := true
	for _, name := range c.Wanted {
		if slices.Contains(finished, name) || s.doesNothing(name) {
			heard[name] = s.Linter(name)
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
	issues, err = processors.NewNolintFilter(Log{}, s.manager, heard).Process(issues)
	for _, issue := range issues {
		issue.Pos.Filename = f.Path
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

func newRuleFilter(cfg *config.Config) (*ruleFilter, error) {
	paths, err := processors.NewExclusionPaths(Log{}, &cfg.Linters.Exclusions)
	if err != nil {
		return nil, err
	}
	lines := fsutils.NewLineCache(fsutils.NewFileCache())
	return &ruleFilter{
		lines:    lines,
		paths:    paths,
		rules:    processors.NewExclusionRules(Log{}, lines, &cfg.Linters.Exclusions),
		severity: processors.NewSeverity(Log{}, lines, &cfg.Severity),
	}, nil
}

// apply drops the issues that the config excludes.
func (r *ruleFilter) apply(f File, issues []*result.Issue) ([]*result.Issue, error) {
	return r.process(f, issues, r.paths, r.rules)
}

// grade sets each issue's severity.
func (r *ruleFilter) grade(f File, issues []*result.Issue) error {
	_, err := r.process(f, issues, r.severity)
	return err
}

func (r *ruleFilter) process(f File, issues []*result.Issue, chain ...processors.Processor) (_ []*result.Issue, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	serveOnly(r.lines, f.Path, f.Text)
	for _, processor := range chain {
		if issues, err = processor.Process(issues); err != nil {
			return nil, err
		}
	}
	return issues, nil
}
