package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// A site is a subject's copy while one trial runs on it, with a daemon of its own.
type site struct {
	*lab
	subject
	root string
	// whole makes the tools look at the whole module, and not at the edited package.
	whole bool
	// alsoLookAt adds directories for golangci-lint, while it fills its cache.
	alsoLookAt []string
	// modules are the directories of the build's modules.
	modules []string
	// packages stand for the whole build where hotlint would also look at modules outside it.
	packages []string
	luck     int // see place
	noDaemon bool
	goModIn  string // see checkout
	// environ is for every measured process. Of two values for a name, the later counts.
	environ []string
	latest  *change
	edits   int
	// cleanups end the servers and remove the temporary directories.
	cleanups []func() error
}

// visit runs f on a fresh site, and leaves no process behind.
func (l *lab) visit(ctx context.Context, sub subject, f func(*site) error) (err error) {
	s := &site{lab: l, subject: sub}
	if s.root, err = sub.copyTo(ctx, l); err != nil {
		return err
	}
	s.environ = append(os.Environ(), "GOWORK=off", "HOTLINT_DAEMON=1", api.CacheProgramVariable+"=")
	if _, err := os.Stat(filepath.Join(s.root, "go.work")); err == nil {
		s.environ = append(s.environ, "GOWORK=auto")
	}
	s.keepCachesIn(filepath.Join(l.dir, "caches"), "HOTLINT_CACHE", "GOLANGCI_LINT_CACHE", "GOPLSCACHE")
	s.cleanups = append(s.cleanups, s.command(context.WithoutCancel(ctx), l.hotlint, "stop").Run)
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			err = errors.Join(err, cleanup())
		}
	}()
	if err := s.reset(ctx); err != nil {
		return err
	}
	if err := s.survey(ctx); err != nil {
		return err
	}
	return f(s)
}

// survey finds the build's modules, and downloads their dependencies.
func (s *site) survey(ctx context.Context) (err error) {
	if s.modules, err = s.goList(ctx, "-m", "-f", "{{.Dir}}"); err != nil {
		return err
	}
	if _, err := s.goList(ctx, append([]string{"-e", "-deps", "-test", "-f", `{{""}}`}, s.patterns()...)...); err != nil {
		return err
	}
	goMods, err := output(ctx, s.root, "git", "ls-files", ":(glob)**/go.mod", ":(glob,exclude)**/testdata/**")
	if err == nil && strings.Count(goMods, "\n")+1 > len(s.modules) {
		s.packages, err = s.goList(ctx, append([]string{"-e", "-f", "{{.Dir}}"}, s.patterns()...)...)
	}
	return err
}

// goList returns, relative to the root, those of the paths that `go list` prints which lie in it.
func (s *site) goList(ctx context.Context, args ...string) (paths []string, err error) {
	out, err := outputOf(s.command(ctx, "go", append([]string{"list"}, args...)...))
	for line := range strings.SplitSeq(out, "\n") {
		if rel, err := filepath.Rel(s.root, line); err == nil && filepath.IsLocal(rel) {
			paths = append(paths, filepath.ToSlash(rel))
		}
	}
	return paths, err
}

func (s *site) stopUsingDaemon() {
	s.noDaemon, s.environ = true, append(s.environ, "HOTLINT_DAEMON=0")
}

func (s *site) keepCachesIn(dir string, variables ...string) {
	for _, name := range variables {
		s.environ = append(s.environ, name+"="+filepath.Join(dir, name))
	}
}

// reset undoes every edit and fix.
func (s *site) reset(ctx context.Context) error {
	if _, err := output(ctx, s.root, "git", "reset", "--hard"); err != nil {
		return err
	}
	_, err := output(ctx, s.root, "git", "clean", "-fdx")
	return err
}

func (s *site) tempDir() (string, error) {
	dir, err := os.MkdirTemp(s.dir, "temp-")
	s.cleanups = append(s.cleanups, func() error { return os.RemoveAll(dir) })
	return dir, err
}

func (s *site) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.root, s.environ
	return cmd
}

// path is that of the edited file.
func (s *site) path() string { return filepath.Join(s.root, s.file) }

func (s *site) packageDir() string { return "./" + path.Dir(s.file) }

// patterns name all the build's packages for the go command.
func (s *site) patterns() (patterns []string) {
	for _, dir := range s.modules {
		patterns = append(patterns, "./"+path.Join(dir, "..."))
	}
	return patterns
}

// scope is what hotlint is to look at.
func (s *site) scope() (dirs []string, recursive bool) {
	switch {
	case !s.whole:
		return []string{s.packageDir()}, false
	case s.packages != nil:
		return s.packages, false
	}
	return []string{"."}, true
}
