package golangci

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// MayRead returns nil if a repository may have the file read: once links are
// resolved it is a regular file inside the repository, a root, the module cache
// or GOROOT, and not one of git's own. A relative path starts at the module's root.
func (s *Setup) MayRead(path string) error {
	target := env.Resolve(s.spec.Dir, path)
	if !s.trusts(path, target) {
		return fmt.Errorf("%s leads outside the repository's files, so it was not read; move it inside", path)
	}
	return source.CheckFile(target)
}

// trusts reports whether a path may lead to its target.
func (s *Setup) trusts(path, target string) bool {
	holds := func(dir string) bool {
		inside, _ := filepath.Rel(dir, target)
		return dir != "" && env.Within(dir, target) && !slices.ContainsFunc(strings.Split(inside, string(filepath.Separator)), isGitDir)
	}
	repository := s.repository()
	trusted := append([]string{repository}, s.spec.Roots...)
	// A config outside the repository is the user's own, and may name the files
	// beside it. No link inside the repository gains from that.
	if named := filepath.Clean(path); s.spec.Config != "" && filepath.IsAbs(named) &&
		!env.Within(repository, s.spec.Config) && !env.Within(repository, named) {
		trusted = append(trusted, filepath.Dir(s.spec.Config))
	}
	return slices.ContainsFunc(trusted, holds) || slices.ContainsFunc(s.goDirs(), holds)
}

func isGitDir(name string) bool { return strings.EqualFold(name, ".git") }

// repository is the root of the work tree, or of the module if there is none.
func (s *Setup) repository() string {
	return cmp.Or(env.Repository(os.Environ(), s.spec.Dir), s.spec.Dir)
}

func findGoDirs() []string { return env.GoDirs(context.Background(), os.Environ()) }

// readNamed returns the normalised text of a file that the config names.
func (s *Setup) readNamed(path string) ([]byte, error) {
	if err := s.MayRead(path); err != nil {
		return nil, err
	}
	return readRegular(env.Resolve(s.spec.Dir, path))
}

// readRegular returns the normalised text of a regular file of bounded size.
func readRegular(path string) ([]byte, error) {
	raw, err := source.ReadFile(path)
	return source.Normalize(raw), err
}
