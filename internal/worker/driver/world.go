package driver

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// world is a package's dependencies, decoded.
type world struct {
	byPath  map[string]*types.Package // the direct imports, as written
	closure []*imported
	byTypes map[*types.Package]*imported
	files   []*token.File
}

func newWorld(n *node) (*world, error) {
	imports, err := importAll(n.imports)
	if err != nil {
		return nil, err
	}
	w := &world{byPath: map[string]*types.Package{}, closure: closure(imports)}
	for _, imp := range n.pkg.Imports {
		if imp.Package != nil {
			w.byPath[imp.Path], imports = imports[0].types, imports[1:]
		}
	}
	w.byTypes = make(map[*types.Package]*imported, len(w.closure))
	for _, dep := range w.closure {
		w.byTypes[dep.types] = dep
		w.files = append(w.files, dep.files...)
	}
	return w, nil
}

// fileSet returns a new FileSet with the dependencies' files and own.
func (w *world) fileSet(own []*token.File) *token.FileSet {
	fset := token.NewFileSet()
	fset.AddFile("", 1, workspace.FirstBase-2)
	fset.AddExistingFiles(slices.Concat(own, w.files)...)
	return fset
}
