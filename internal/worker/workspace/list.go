package workspace

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// listedPackage is what `go list` says about a package.
type listedPackage struct {
	ImportPath, Dir, Name              string
	Standard                           bool
	GoFiles, CgoFiles, CompiledGoFiles []string
	Imports                            []string
	ImportMap                          map[string]string
	Module                             *Module
	Error                              *struct{ Err string }
}

// cgoImports are the imports of the code that cgo generates.
var cgoImports = []string{"runtime/cgo", "syscall", "unsafe"}

// swigImports are those of the code that SWIG generates.
var swigImports = append([]string{"sync"}, cgoImports...)

// imports maps the import paths written in a listed package to those of the
// packages that they mean.
func (l *listedPackage) imports() map[string]string {
	imports := map[string]string{}
	for _, path := range l.Imports {
		imports[path] = path
	}
	for written, path := range l.ImportMap {
		delete(imports, path)
		imports[written] = path
	}
	if len(l.CgoFiles) > 0 {
		delete(imports, "C")
		for _, path := range cgoImports {
			if path != l.ImportPath {
				imports[path] = path
			}
		}
	}
	return imports
}

// isImmutable reports whether a listed package lies where nothing is edited.
func (w *Workspace) isImmutable(l *listedPackage) bool {
	return l.Standard || env.Within(w.Go.Env.GOMODCACHE, l.Dir) && l.Module != nil && !l.Module.Main
}

func (w *Workspace) listing(importPath string) *listedPackage {
	if l, ok := w.listed.Load(importPath); ok {
		return l.(*listedPackage)
	}
	return nil
}

// list looks up import paths with their dependencies, and returns why some
// cannot be had. Failures are not remembered, since a download may cure them.
// Afresh, it takes no answer from the disk cache.
func (w *Workspace) list(ctx context.Context, paths []string, afresh bool) (failures map[string]string, err error) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool { return w.listing(path) != nil })
	if len(paths) == 0 {
		return nil, nil
	}
	key := new(store.Key).AddHash(w.listKey).Add(paths...).Sum()
	listings, stored := w.storedListings(key)
	if stored = stored && !afresh; !stored {
		const fields = "-json=ImportPath,Dir,Name,Standard,GoFiles,CgoFiles,Imports,ImportMap,Module,Error"
		if listings, err = w.goList(ctx, append([]string{"-deps", fields, "--"}, paths...)); err != nil {
			return nil, err
		}
	}
	failures = map[string]string{}
	storable := !stored
	for _, l := range listings {
		storable = storable && l.Error == nil && w.isImmutable(l)
		if l.Error != nil && (l.Dir == "" || w.isImmutable(l) && len(l.GoFiles)+len(l.CgoFiles) == 0) {
			failures[l.ImportPath] = l.Error.Err
		} else {
			w.listed.LoadOrStore(l.ImportPath, l)
		}
	}
	for _, path := range paths {
		if w.listing(path) == nil && failures[path] == "" {
			failures[path] = "it is not the path of a package"
		}
	}
	var encoded bytes.Buffer
	if storable && gob.NewEncoder(&encoded).Encode(listings) == nil {
		w.Store.Put(key, encoded.Bytes())
	}
	return failures, nil
}

// storedListings returns an earlier answer of go list, unless a module that it
// names has left the module cache.
func (w *Workspace) storedListings(key source.Hash) ([]*listedPackage, bool) {
	data, ok := w.Store.Get(key)
	var listings []*listedPackage
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&listings) != nil {
		return nil, false
	}
	seen := map[string]bool{}
	for _, l := range listings {
		if l.Module != nil && !seen[l.Module.Dir] {
			seen[l.Module.Dir] = true
			if !env.Exists(l.Dir) {
				return nil, false
			}
		}
	}
	return listings, true
}

func (w *Workspace) goList(ctx context.Context, args []string) ([]*listedPackage, error) {
	out, err := w.Go.run(ctx, slices.Concat([]string{"list", "-e"}, w.buildFlags(), args)...)
	if err != nil {
		return nil, err
	}
	var listings []*listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		l := new(listedPackage)
		if err := decoder.Decode(l); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		listings = append(listings, l)
	}
	return listings, nil
}
