package runtime

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// layout reads what decides which module, config and go command a directory belongs to.
// Each answer is as fresh as the disk, at the price of one stat.
type layout struct {
	listings   stamp.Cache[*listing]
	modules    stamp.Cache[*module]
	workspaces stamp.Cache[[]string]
	headers    stamp.Cache[header]
	shims      stamp.Cache[bool]
	plugins    custom.Finder
}

// listing is what matters of a directory's entries, by name.
type listing struct {
	goFiles []string
	subdirs []string // those that "./..." would enter
	markers []string // go.mod and configs
}

func (l *layout) listing(dir string) (*listing, error) {
	return l.listings.Get(dir, func(dir string) (*listing, error) {
		entries, err := os.ReadDir(dir)
		found := &listing{}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case entry.IsDir():
				if source.IsWalked(name) {
					found.subdirs = append(found.subdirs, name)
				}
			case source.IsGoFile(name):
				found.goFiles = append(found.goFiles, name)
			case name == "go.mod" || slices.Contains(api.ConfigNames, name):
				found.markers = append(found.markers, name)
			}
		}
		return found, err
	})
}

// module is what the runtime needs of a go.mod file.
type module struct {
	goVersion string   // "1.24", or empty
	ignored   []string // the paths of its ignore directives
	replaces  bool     // it may take a module from a directory
}

// module never fails: the go command explains a broken go.mod better, in the worker.
func (l *layout) module(root string) *module {
	found, err := l.modules.Get(filepath.Join(root, "go.mod"), func(path string) (*module, error) {
		text, readErr := source.ReadFile(path)
		file, err := modfile.ParseLax(path, text, nil)
		if err = cmp.Or(readErr, err); err != nil {
			return nil, err
		}
		found := &module{replaces: bytes.Contains(text, []byte("=>"))} // ParseLax drops them
		if file.Go != nil {
			found.goVersion = file.Go.Version
		}
		for _, ignore := range file.Ignore {
			found.ignored = append(found.ignored, ignore.Path)
		}
		return found, nil
	})
	if err != nil {
		return &module{}
	}
	return found
}

// ignores reports whether an ignore directive covers a directory, given from
// the module's root: "./x" means that one, and "x" any of that name.
func (m *module) ignores(relative string) bool {
	return slices.ContainsFunc(m.ignored, func(pattern string) bool {
		pattern, anchored := strings.CutPrefix(pattern, "./")
		dir, pattern := filepath.ToSlash(relative), "/"+strings.Trim(pattern, "/")
		return dir == pattern || !anchored && strings.HasSuffix(dir, pattern)
	})
}

// members returns the roots of the modules that a go.work file uses.
func (l *layout) members(goWork string) ([]string, error) {
	return l.workspaces.Get(goWork, func(path string) ([]string, error) {
		text, err := source.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := modfile.ParseWork(path, text, nil)
		if err != nil {
			return nil, err
		}
		var roots []string
		for _, use := range file.Use {
			roots = append(roots, env.Resolve(filepath.Dir(path), use.Path))
		}
		return roots, nil
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
