package fix

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
)

// barIgnored bars those of the files that git ignores, unless the request names
// them or an ignored directory that holds them. It runs git only for files that
// are not named and that it has not asked about.
func (s *session) barIgnored(ctx context.Context, files []string) {
	named := s.req.Named
	if named == nil {
		named = s.req.Inspect.Paths
	}
	repositories := make(map[string][]string)
	for _, path := range files {
		f := s.file(path)
		if f.barred != "" || f.askedGit || f.unsaved || slices.Contains(named, path) {
			continue
		}
		f.askedGit = true
		if root := env.Repository(s.req.Inspect.Options.Env, filepath.Dir(path)); root != "" {
			repositories[root] = append(repositories[root], path)
		}
	}
	for root, paths := range repositories {
		dirs := slices.DeleteFunc(slices.Clone(named), func(dir string) bool {
			return dir == root || !env.Within(root, dir) || !slices.ContainsFunc(paths, func(path string) bool { return env.Within(dir, path) })
		})
		ignored := ignoredByGit(ctx, root, s.req.Inspect.Options.Env, slices.Concat(paths, dirs))
		for _, path := range paths {
			if ignored[path] && !slices.ContainsFunc(dirs, func(dir string) bool { return ignored[dir] && env.Within(dir, path) }) {
				s.file(path).bar(path, "ignored by git; name it to have it fixed")
			}
		}
	}
}

// wantedFiles lists the files that the wanted fixes would change, with repeats.
func (s *session) wantedFiles() (paths []string) {
	for i := range s.result.Findings {
		f := &s.result.Findings[i]
		if fix, wanted := s.req.alternative(f); wanted {
			paths = append(paths, f.Path)
			for _, e := range fix.Edits {
				paths = append(paths, e.Path)
			}
		}
	}
	return paths
}

// ignoredByGit returns the paths that git ignores. One that it tracks is not
// among them. Where git does not run, it ignores nothing.
func ignoredByGit(ctx context.Context, root string, environ, paths []string) map[string]bool {
	git, err := git.Open(ctx, root, environ)
	if err != nil {
		return nil
	}
	out, _ := git.Run(ctx, strings.NewReader(strings.Join(paths, "\x00")), "check-ignore", "--stdin", "-z") // it also fails if there are none
	ignored := make(map[string]bool)
	for path := range strings.SplitSeq(string(out), "\x00") {
		ignored[path] = true
	}
	return ignored
}
