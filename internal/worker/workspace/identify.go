package workspace

import (
	"slices"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Identify returns a hash of the source of some packages and of all that they import.
func Identify(roots []*Package) source.Hash {
	key, seen := new(store.Key), map[*Package]bool{}
	var add func(*Package)
	add = func(pkg *Package) {
		if pkg == nil || seen[pkg] {
			return
		}
		seen[pkg] = true
		key.Add(pkg.ID, pkg.Immutable)
		for _, f := range slices.Concat(pkg.Files, pkg.Ignored, pkg.Other) {
			key.Add(f.Path).AddHash(f.Hash)
		}
		for _, imp := range pkg.Imports {
			add(imp.Package)
		}
	}
	for _, pkg := range roots {
		add(pkg)
	}
	return key.Sum()
}
