package runtime

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// nesting is the part of a share that only recursion from an outer directory
// reached. golangci-lint never enters a nested module, so what the config
// excludes there is not even compiled.
type nesting struct {
	// judge applies the config's exclusions, as they read from the outer directory.
	judge *target
	files map[string][]string // by directory; none if it was also asked for otherwise
}

// noteDir records how the walk from a named directory came to one of a share's.
func (p *plan) noteDir(s *share, named, dir string, within owner) {
	outer := p.view.ownerOf(named)
	if s.nesting.files == nil {
		s.nesting.files = map[string][]string{}
	}
	_, again := s.nesting.files[dir]
	s.nesting.files[dir] = nil
	if again || within.module == outer.module {
		return
	}
	if config := p.view.configOf(within); config == "" || config != p.view.configOf(outer) {
		return
	}
	if s.nesting.judge == nil {
		s.nesting.judge = s.target
		if outer.module != "" {
			s.nesting.judge, _ = p.view.targetOf(named, outer, p.storeDir) // without one, nothing is excluded
		}
	}
	if entries, err := p.view.list(dir); err == nil {
		for _, name := range entries.goFiles {
			s.nesting.files[dir] = append(s.nesting.files[dir], filepath.Join(dir, name))
		}
	}
}

// excludedFiles returns the files of each directory in which the config excludes them all.
func (n *nesting) excludedFiles(ctx context.Context, workers *pool) map[string][]string {
	if n.judge == nil {
		return nil
	}
	var job api.Job
	for _, files := range n.files {
		job.Probes = append(job.Probes, files...)
	}
	var answer *api.Result
	if err := workers.use(n.judge.throughShim(ctx), func(w *member) (err error) {
		answer, err = w.Check(ctx, &job, nil)
		return err
	}); err != nil {
		return nil // the outer module's own share reports it
	}
	kept := map[string]bool{}
	for _, file := range answer.Files {
		kept[filepath.Dir(file)] = true
	}
	excluded := map[string][]string{}
	for dir, files := range n.files {
		if len(files) > 0 && !kept[dir] {
			excluded[dir] = files
		}
	}
	return excluded
}

// withoutExcluded returns a share's job less the directories that its nesting
// excludes, or nil if that is all of it. Their files count like any that a config
// excludes: as looked at, and without findings.
func (s *share) withoutExcluded(ctx context.Context, workers *pool) (rest *api.Job, files []string) {
	excluded, job := s.nesting.excludedFiles(ctx, workers), s.job
	if len(excluded) == 0 {
		return &job, nil
	}
	job.Dirs = slices.DeleteFunc(slices.Clone(job.Dirs), func(dir string) bool { return excluded[dir] != nil })
	files = slices.Concat(slices.Collect(maps.Values(excluded))...)
	if len(job.Dirs)+len(job.Files)+len(job.Candidates) == 0 {
		return nil, files
	}
	return &job, files
}
