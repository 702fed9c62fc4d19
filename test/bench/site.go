package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
)

// A site is a subject's copy while one trial runs on it, with a daemon of its own.
type site struct {
	*lab
	subject
	root string
	// whole makes the tools look at the whole module, and not at the edited package.
	whole bool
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
	if s.root, err = sub.install(ctx, l); err != nil {
		return err
	}
	s.environ = append(os.Environ(), "GOWORK=off", "HOTLINT_DAEMON=1")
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
	return f(s)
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

// scope is the directory to look at.
func (s *site) scope() string {
	if s.whole {
		return "."
	}
	return "./" + path.Dir(s.file)
}
