package workspace

import (
	"path/filepath"
	"slices"
)

// Importers returns the candidate directories whose packages or tests import,
// directly or not, the package of one of the directories imported.
//
// It follows each directory that an import may lead to, and never asks go list,
// which could fail or download for a candidate that the change does not reach.
func (s *Snapshot) Importers(candidates, imported []string) []string {
	if len(imported) == 0 {
		return nil
	}
	dirsOf := map[string][]string{} // by import path
	var fresh []string
	needs := func(dir string, tests bool) (dirs []string) {
		for _, path := range importsOf(s.selection(dir), tests) {
			if _, known := dirsOf[path]; !known {
				dirsOf[path] = s.w.editableDirs(path)
				fresh = append(fresh, dirsOf[path]...)
			}
			dirs = append(dirs, dirsOf[path]...)
		}
		return dirs
	}

	s.scan(candidates)
	direct := map[string][]string{}
	for _, dir := range candidates {
		direct[dir] = needs(dir, s.tests)
	}
	importersOf := map[string][]string{}
	for len(fresh) > 0 {
		level := fresh
		fresh = nil
		s.scan(level)
		for _, dir := range level {
			for _, needed := range needs(dir, false) {
				importersOf[needed] = append(importersOf[needed], dir)
			}
		}
	}

	reaches := map[string]bool{}
	for queue := slices.Clone(imported); len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; !reaches[dir] {
			reaches[dir] = true
			queue = append(queue, importersOf[dir]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(dir string) bool {
		return !slices.ContainsFunc(direct[dir], func(needed string) bool { return reaches[needed] })
	})
}

// editableDirs returns where a main module, a replacement or vendor would keep a
// package. A directory need not exist, since a deleted package reaches its importers too.
func (w *Workspace) editableDirs(importPath string) (dirs []string) {
	for _, p := range slices.Concat(placesIn(w.modules, importPath), placesIn(w.replacements, importPath)) {
		dirs = append(dirs, p.dir)
	}
	if w.vendor != "" && filepath.IsLocal(importPath) {
		dirs = append(dirs, filepath.Join(w.vendor, importPath))
	}
	return dirs
}
