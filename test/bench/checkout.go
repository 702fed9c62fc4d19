package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
)

// A checkout is a directory of the user's to measure, with the places in it that some trials need.
type checkout struct {
	dir, config               string
	editIn, exportIn, goModIn string
}

// subject drops any copy from an earlier run, since the checkout may have changed.
func (c *checkout) subject(l *lab) (subject, error) {
	dir, err := filepath.Abs(c.dir)
	if err != nil {
		return subject{}, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return subject{}, err
	}
	s := subject{name: filepath.Base(dir), module: "checkout/" + filepath.Base(dir), config: ownLinters}
	if inside(dir, l.dir) || inside(l.dir, dir) {
		return subject{}, fmt.Errorf("the checkout and the work directory %s must lie apart", l.dir)
	}
	s.create = func(_ context.Context, copied string) error {
		if err := copyTree(copied, dir); err != nil || c.config == "" {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, c.config))
		if err != nil {
			return err
		}
		others, _ := fs.Glob(os.DirFS(copied), ".golangci.*") // the pattern is valid
		for _, name := range others {
			if err := os.Remove(filepath.Join(copied, name)); err != nil {
				return err
			}
		}
		return writeFile(filepath.Join(copied, ".golangci"+filepath.Ext(c.config)), string(text))
	}
	return s, os.RemoveAll(s.home(l))
}

func inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// copyTree leaves out whatever could lead a write back to the original: git's
// own files, and links to the outside.
func copyTree(to, from string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source, copied := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git":
			return nil
		case entry.IsDir():
			return os.MkdirAll(copied, 0o777)
		case entry.Type().IsRegular():
			text, err := os.ReadFile(source)
			if err != nil {
				return err
			}
			return os.WriteFile(copied, text, 0o666)
		}
		if target, err := os.Readlink(source); err == nil && !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
			return os.Symlink(target, copied)
		}
		log.Printf("the copy leaves out %s", source)
		return nil
	})
}
