package workspace

import (
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
)

// Importers returns the job's candidates whose packages or tests import, directly
// or not, a package that the job names as imported.
//
// It follows each directory that an import may lead to, and never asks go list,
// which could fail or download for a candidate that the change does not reach.
func (s *Snapshot) Importers() []string {
	candidates, changed := s.job.Candidates, slices.Clone(s.job.Imported)
	if len(changed) == 0 && !s.job.ChangedC {
		return nil
	}
	dirsOf := map[string][]string{} // by import path
	var fresh []string
	follow := func(paths []string) (dirs []string) {
		for _, path := range paths {
			if _, known := dirsOf[path]; !known {
				dirsOf[path] = s.w.editableDirs(path)
				fresh = append(fresh, dirsOf[path]...)
			}
			dirs = append(dirs, dirsOf[path]...)
		}
		return dirs
	}
	includesChange := func(dir string) bool { return s.job.ChangedC && len(s.selection(dir).CgoFiles) > 0 }

	s.scan(candidates)
	direct := map[string][]string{}
	for _, dir := range candidates {
		direct[dir] = follow(importsOf(s.selection(dir), s.tests))
	}
	importersOf := map[string][]string{}
	for len(fresh) > 0 {
		level := fresh
		fresh = nil
		s.scan(slices.DeleteFunc(slices.Clone(level), s.w.isVendored))
		for _, dir := range level {
			if !s.w.isVendored(dir) && includesChange(dir) {
				changed = append(changed, dir)
			}
			for _, needed := range follow(s.importsIn(dir)) {
				importersOf[needed] = append(importersOf[needed], dir)
			}
		}
	}

	reaches := map[string]bool{}
	for ; len(changed) > 0; changed = changed[1:] {
		if dir := changed[0]; !reaches[dir] {
			reaches[dir] = true
			changed = append(changed, importersOf[dir]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(dir string) bool {
		return !includesChange(dir) && !slices.ContainsFunc(direct[dir], func(needed string) bool { return reaches[needed] })
	})
}

// editableDirs returns where a main module, a replacement or vendor would keep a
// package. A directory need not exist, since a deleted package reaches its importers too.
func (w *Workspace) editableDirs(importPath string) (dirs []string) {
	for _, p := range placesIn(w.modules, importPath) {
		dirs = append(dirs, p.dir)
	}
	for _, p := range placesIn(w.replacements, importPath) {
		if !slices.Contains(dirs, p.dir) {
			dirs = append(dirs, resolve(p.dir, "."))
		}
	}
	if w.vendor != "" && filepath.IsLocal(importPath) {
		dirs = append(dirs, filepath.Join(w.vendor, importPath))
	}
	return dirs
}

func (w *Workspace) isVendored(dir string) bool { return w.vendor != "" && env.Within(w.vendor, dir) }

// importsIn returns what a directory's package imports. A vendor tree is large and
// changes with its pinned list, so only the heads of its files are read, and only once.
func (s *Snapshot) importsIn(dir string) []string {
	if !s.w.isVendored(dir) {
		return importsOf(s.selection(dir), false)
	}
	paths, known := s.w.vendoredImports.Load(dir)
	if !known {
		selected, _ := s.w.context.ImportDir(dir, 0) // Load reports what is wrong with a package that is needed
		paths, _ = s.w.vendoredImports.LoadOrStore(dir, selected.Imports)
	}
	return paths.([]string)
}
