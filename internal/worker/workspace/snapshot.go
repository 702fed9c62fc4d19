package workspace

import (
	"context"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// Snapshot is one request's view of the files: each directory is read at most
// once. It is not safe for concurrent use, but the packages that it returns are.
type Snapshot struct {
	w           *Workspace
	job         *api.Job
	tests       bool
	overlay     map[string]map[string]*File // by directory and name; nil if absent
	named       map[string][]string         // the job's files, by directory
	directories map[string]*directory
	apart       map[string][]*directory // what separateGuests took out of each
	places      map[string]*place       // by import path
	doubted     map[string]bool         // import paths whose listings the disk no longer bears out
	packages    map[string]*Package
}

// place is where an import path leads. Either failure, listing or dir is set.
type place struct {
	failure string
	listing *listedPackage // for an immutable package
	dir     string
	module  *Module
}

// Snapshot starts a view of the disk for a job, with or without test files.
func (w *Workspace) Snapshot(job *api.Job, tests bool) *Snapshot {
	s := &Snapshot{
		w:           w,
		job:         job,
		tests:       tests,
		overlay:     map[string]map[string]*File{},
		named:       job.FilesByDir(),
		apart:       map[string][]*directory{},
		directories: map[string]*directory{},
		places:      map[string]*place{},
		doubted:     map[string]bool{},
		packages:    map[string]*Package{},
	}
	lay := func(path string, file *File) {
		dir, name := filepath.Dir(path), filepath.Base(path)
		if !source.IsPackageFile(name) {
			return
		}
		if s.overlay[dir] == nil {
			s.overlay[dir] = map[string]*File{}
		}
		s.overlay[dir][name] = file
	}
	for _, path := range job.Query.Overlay.Absent {
		lay(path, nil)
	}
	for path, raw := range job.Query.Overlay.Files {
		file := newFile(path, raw)
		file.Unsaved = true
		lay(path, file)
	}
	return s
}

// scan reads the directories that the snapshot has not seen yet.
func (s *Snapshot) scan(dirs []string) {
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return s.directories[dir] != nil })
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	scanned := make([]*directory, len(dirs))
	var group sync.WaitGroup
	for first, stride := 0, runtime.GOMAXPROCS(0); first < min(stride, len(dirs)); first++ {
		group.Go(func() {
			for i := first; i < len(dirs); i += stride {
				scanned[i] = s.w.scan(dirs[i]).with(s.overlay[dirs[i]])
				scanned[i].selectFiles(s.w.context)
			}
		})
	}
	group.Wait()
	for i, dir := range dirs {
		s.directories[dir] = scanned[i]
		if s.job.Script != "" || len(s.w.ChosenTags) > 0 {
			s.directories[dir], s.apart[dir] = s.separateGuests(scanned[i])
		}
	}
}

func (s *Snapshot) selection(dir string) *build.Package {
	return s.directories[dir].selectFiles(s.w.context)
}

// importsOf returns the paths that a directory's package needs.
func importsOf(selected *build.Package, tests bool) []string {
	paths := slices.Clone(selected.Imports)
	if len(selected.CgoFiles) > 0 {
		paths = append(paths, cgoImports...)
	}
	if usesSwig(selected) {
		paths = append(paths, swigImports...)
	}
	if tests {
		paths = slices.Concat(paths, selected.TestImports, selected.XTestImports)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "C" })
}

// locate finds the places of import paths and of all that they import.
func (s *Snapshot) locate(ctx context.Context, paths []string) error {
	var unknown []string
	for len(paths) > 0 {
		var guesses []string
		for _, path := range paths {
			if s.places[path] == nil {
				for _, p := range placesIn(s.w.modules, path) {
					guesses = append(guesses, p.dir)
				}
			}
		}
		s.scan(guesses)
		var next []string
		for _, path := range paths {
			if s.places[path] != nil {
				continue
			}
			if p := s.find(path); p != nil {
				s.places[path] = p
				next = append(next, s.needs(path, p)...)
			} else {
				unknown = append(unknown, path)
			}
		}
		if paths = next; len(paths) == 0 && len(unknown) > 0 {
			slices.Sort(unknown)
			paths, unknown = slices.Compact(unknown), nil
			failures, err := s.w.list(ctx, paths, len(s.doubted) > 0)
			if err != nil {
				return err
			}
			for path, failure := range failures {
				if s.find(path) == nil {
					s.places[path] = &place{failure: failure}
				}
			}
		}
	}
	return nil
}

// needs returns the import paths that must be located along with a place.
func (s *Snapshot) needs(importPath string, p *place) []string {
	switch {
	case p.listing != nil:
		if _, known := s.w.immutable.Load(importPath); known {
			return nil
		}
		return slices.Collect(maps.Values(p.listing.imports()))
	case p.dir != "":
		s.scan([]string{p.dir})
		return importsOf(s.selection(p.dir), false)
	}
	return nil
}

// find returns the place of an import path, or nil if go list must be asked.
func (s *Snapshot) find(importPath string) *place {
	for _, p := range placesIn(s.w.modules, importPath) {
		if s.holds(p, importPath) {
			if err := module.CheckImportPath(importPath); err != nil {
				return &place{failure: err.Error()}
			}
			return p
		}
	}
	l := s.w.listing(importPath)
	switch {
	case l != nil:
		p := &place{listing: l}
		if !s.w.isImmutable(l) {
			p = &place{dir: resolve(l.Dir, "."), module: l.Module}
		}
		isRival := func(other *place) bool {
			return l.Module != nil && other.module.Path != l.Module.Path && s.holds(other, importPath)
		}
		if s.doubted[importPath] || (p.listing != nil || s.holds(p, importPath)) && !slices.ContainsFunc(placesIn(s.w.replacements, importPath), isRival) {
			return p
		}
		s.doubted[importPath] = true
		s.w.listed.CompareAndDelete(importPath, l)
		return nil
	case build.IsLocalImport(importPath):
		return &place{failure: "relative import paths are not supported in module mode"}
	case slices.Contains([]string{"all", "cmd", "std", "tool", "work"}, importPath) || strings.Contains(importPath, "..."):
		return &place{failure: "it is a pattern, not the path of a package"}
	}
	if err := module.CheckImportPath(importPath); err != nil {
		return &place{failure: err.Error()}
	}
	return nil
}

// placesIn returns where some modules would keep a package.
func placesIn(modules []*Module, importPath string) []*place {
	var places []*place
	for _, m := range modules {
		rest, ok := strings.CutPrefix(importPath, m.Path)
		if ok && (rest == "" || rest[0] == '/' && path.Clean(rest) == rest) {
			places = append(places, &place{dir: filepath.Join(m.Dir, rest), module: m})
		}
	}
	return places
}

// holds reports whether a directory has Go files that belong to its place's module.
func (s *Snapshot) holds(p *place, importPath string) bool {
	s.scan([]string{p.dir})
	return s.directories[p.dir].hasGoFiles() && (p.module == nil || !s.inNestedModule(p.dir, strings.TrimPrefix(importPath, p.module.Path)))
}

// inNestedModule looks for a go.mod on the way up from dir, whose path within
// its module is rest.
func (s *Snapshot) inNestedModule(dir, rest string) bool {
	for depth := strings.Count(rest, "/"); depth > 0; depth, dir = depth-1, filepath.Dir(dir) {
		if d := s.directories[dir]; d != nil {
			if d.hasGoMod {
				return true
			}
		} else if _, err := os.Lstat(filepath.Join(dir, "go.mod")); err == nil {
			return true
		}
	}
	return false
}

// home returns the import path and the module of a directory.
func (w *Workspace) home(dir string) (importPath string, m *Module) {
	for _, candidate := range w.modules {
		if env.Within(candidate.Dir, dir) && (m == nil || len(candidate.Dir) > len(m.Dir)) {
			m = candidate
		}
	}
	if m == nil {
		return "command-line-arguments", nil
	}
	return m.Path + filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)), m
}

// FirstPackageDir returns a directory of the module at root that has a package,
// or "". Linters of go.mod need one to run on.
func (s *Snapshot) FirstPackageDir(root string) (found string) {
	_ = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // another directory will do
		}
		s.scan([]string{dir})
		if dir != root && (s.directories[dir].hasGoMod || !source.IsWalked(entry.Name())) {
			return fs.SkipDir
		}
		if hasBuildableFiles(s.selection(dir)) {
			found = dir
			return fs.SkipAll
		}
		return nil
	})
	return found
}
