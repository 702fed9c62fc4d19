package filter

import (
	"github.com/golangci/golangci-lint/v2/pkg/result"

	"github.com/hotlint/hotlint/internal/api"
)

// NotExcluded returns the files that linters.exclusions.paths and paths-except leave in.
func (f *Filter) NotExcluded(paths []string) ([]string, error) {
	probes := make([]*result.Issue, len(paths))
	for i, path := range paths {
		probes[i] = f.stockIssue(path, &api.Issue{Line: 1})
	}
	probes, err := f.process(File{}, probes, f.paths)
	kept := make([]string, len(probes))
	for i, probe := range probes {
		kept[i] = probe.Pos.Filename
	}
	return kept, err
}

// Excludes reports whether the config would drop any issue with a linter's name
// and text in a file.
func (f *Filter) Excludes(file File, linter, text string) (bool, error) {
	if !f.reportsOn(file) {
		return true, nil
	}
	kept, err := f.process(file, []*result.Issue{f.stockIssue(file.Path, &api.Issue{Linter: linter, Line: 1, Text: text})}, f.paths, f.rules)
	return len(kept) == 0, err
}
