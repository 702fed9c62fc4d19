package config

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// MayRead returns nil if a repository may have the file read: once links are
// resolved it is a regular file inside the repository, a root, the module cache
// or GOROOT, and not one of git's own. A relative path starts at the module's root.
func (l *Loaded) MayRead(path string) error {
	target := env.Resolve(l.Spec.Dir, path)
	if !l.trusts(path, target) {
		return fmt.Errorf("%s leads outside the repository's files, so it was not read; move it inside", path)
	}
	return source.CheckFile(target)
}

// trusts reports whether a path may lead to its target.
func (l *Loaded) trusts(path, target string) bool {
	holds := func(dir string) bool { return env.Holds(dir, target) }
	repository := l.repository()
	trusted := append([]string{repository}, l.Spec.Roots...)
	// A config outside the repository is the user's own, and may name the files
	// beside it. No link inside the repository gains from that.
	if named := filepath.Clean(path); l.Spec.Config != "" && filepath.IsAbs(named) &&
		!env.Within(repository, l.Spec.Config) && !env.Within(repository, named) {
		trusted = append(trusted, filepath.Dir(l.Spec.Config))
	}
	return slices.ContainsFunc(trusted, holds) || slices.ContainsFunc(l.goDirs(), holds)
}

// repository is the root of the work tree, or of the module if there is none.
func (l *Loaded) repository() string {
	return cmp.Or(env.Repository(os.Environ(), l.Spec.Dir), l.Spec.Dir)
}

func findGoDirs() []string { return env.GoDirs(context.Background(), os.Environ()) }

// ReadNamed returns the normalised text of a file that the config names.
func (l *Loaded) ReadNamed(path string) ([]byte, error) {
	if err := l.MayRead(path); err != nil {
		return nil, err
	}
	return source.ReadText(env.Resolve(l.Spec.Dir, path))
}
