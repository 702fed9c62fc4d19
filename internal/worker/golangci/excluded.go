package golangci

import (
	"github.com/golangci/golangci-lint/v2/pkg/result"

	"github.com/hotlint/hotlint/internal/api"
)

// NotExcluded returns the files that linters.exclusions.paths and paths-except leave in.
func (s *Setup) NotExcluded(paths []string) ([]string, error) {
	probes := make([]*result.Issue, len(paths))
	for i, path := range paths {
		probes[i] = s.stockIssue(path, &api.Issue{Line: 1})
	}
	probes, err := s.filter.process(File{}, probes, s.filter.paths)
	kept := make([]string, len(probes))
	for i, probe := range probes {
		kept[i] = probe.Pos.Filename
	}
	return kept, err
}
