package setup

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/hotlint/hotlint/internal/env"
)

// LinkName is the name under which hotlint acts as golangci-lint.
const LinkName = "golangci-lint"

// Link is the symbolic link that gives hotlint that name.
type Link struct {
	Path, Target string
	// Exists says that a link to some hotlint is at Path, and Current that it leads to Target.
	Exists, Current bool
}

// FindLink looks at the link's place in a directory, or beside this program if dir
// is empty. It is an error if anything else is there.
func FindLink(e *env.Env, dir string) (*Link, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The name on the PATH outlasts an upgrade that moves the file behind it.
	if installed := LookPath(e, "hotlint"); installed != "" && e.Resolve(installed) == e.Resolve(self) {
		self = installed
	}
	if dir == "" {
		dir = filepath.Dir(self)
	}
	link := &Link{Path: filepath.Join(e.Resolve(dir), LinkName), Target: self}
	if runtime.GOOS == "windows" {
		link.Path += ".exe"
	}
	if _, err := os.Lstat(link.Path); errors.Is(err, fs.ErrNotExist) {
		return link, nil
	} else if err != nil {
		return nil, err
	}
	if !leadsToHotlint(link.Path) {
		return nil, fmt.Errorf("%s is not a link to hotlint, so it was left alone; remove it yourself, or choose another directory with --dir", link.Path)
	}
	link.Exists, link.Current = true, e.Resolve(link.Path) == e.Resolve(self)
	return link, nil
}

// leadsToHotlint reports whether a path is a link to a hotlint, or to where one was.
func leadsToHotlint(path string) bool {
	target, err := os.Readlink(path)
	if err != nil {
		return false
	}
	if !env.Exists(path) {
		return filepath.Base(target) == "hotlint"
	}
	theirs, err := buildinfo.ReadFile(path)
	ours, ok := debug.ReadBuildInfo()
	return err == nil && ok && theirs.Main.Path == ours.Main.Path
}

// Make makes the link, in place of one to another hotlint.
func (l *Link) Make() error {
	if l.Exists {
		if err := os.Remove(l.Path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o777); err != nil {
		return err
	}
	return os.Symlink(l.Target, l.Path)
}

// Obstacle says why callers would not find the link, or is empty if they would.
func (l *Link) Obstacle(e *env.Env) string {
	switch first := LookPath(e, LinkName); {
	case first == "":
		return filepath.Dir(l.Path) + " is not on your PATH; add it"
	case e.Resolve(first) != e.Resolve(l.Target):
		return fmt.Sprintf("%s comes first on your PATH; remove it, or put %s before it", first, filepath.Dir(l.Path))
	}
	return ""
}
