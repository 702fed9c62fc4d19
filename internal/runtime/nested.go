package runtime

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
)

// nesting is the part of a share that only recursion from an outer directory
// reached. golangci-lint never enters a nested module, so what the config
// excludes there is not even compiled.
type nesting struct {
	// judge applies the config's exclusions, as they read from the outer directory.
	judge *target
	files map[string][]string // by directory; none if it was also asked for otherwise
}

// noteDir records how the walk from a named directory came to one that own checks.
func (n *nesting) noteDir(v *view, own *target, named, dir string, within owner, storeDir string) {
	outer := v.ownerOf(named)
	if n.files == nil {
		n.files = map[string][]string{}
	}
	_, again := n.files[dir]
	n.files[dir] = nil
	if again || within.module == outer.module {
		return
	}
	if config := v.configOf(within); config == "" || config != v.configOf(outer) {
		return
	}
	if n.judge == nil {
		n.judge = own
		if outer.module != "" {
			n.judge, _ = v.targetOf(named, outer, storeDir) // without one, nothing is excluded
		}
	}
	if entries, err := v.list(dir); err == nil {
		for _, name := range entries.goFiles {
			n.files[dir] = append(n.files[dir], filepath.Join(dir, name))
		}
	}
}

// withoutExcluded returns a job less the directories in which the config excludes
// every file, or nil if that is all of it. Those files count like any that a config
// excludes: as looked at, and without findings.
func (n *nesting) withoutExcluded(ctx context.Context, workers *pool, job api.Job) (rest *api.Job, files []string) {
	if n.judge == nil {
		return &job, nil
	}
	answer, err := askWorker(ctx, workers, n.judge, rpc.Check, &api.Job{Probes: slices.Concat(slices.Collect(maps.Values(n.files))...)})
	if err != nil {
		return &job, nil // the outer module's own share reports it
	}
	excluded := maps.Clone(n.files)
	for _, kept := range answer.Files {
		delete(excluded, filepath.Dir(kept))
	}
	job.Dirs = slices.DeleteFunc(slices.Clone(job.Dirs), func(dir string) bool { return excluded[dir] != nil })
	files = slices.Concat(slices.Collect(maps.Values(excluded))...)
	if len(job.Dirs)+len(job.Files)+len(job.Candidates) == 0 {
		return nil, files
	}
	return &job, files
}
