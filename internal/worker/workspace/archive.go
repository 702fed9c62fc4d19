package workspace

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Archive returns a file, named *.a, with the compiler's export data for a package of
// the standard library, or "". The disk cache remembers where GOCACHE has each. If the
// go command must be asked, it is also asked for the imports of a package, which may be nil.
func (w *Workspace) Archive(ctx context.Context, path string, importer *Package) string {
	if !filepath.IsLocal(path) || !env.Exists(filepath.Join(w.Go.Env.GOROOT, "src", path)) {
		return ""
	}
	file := w.exportFile(path)
	if file == "" {
		paths := []string{path}
		if importer != nil {
			for _, imp := range importer.Imports {
				if l := w.listing(imp.Path); l != nil && l.Standard {
					paths = append(paths, imp.Path)
				}
			}
		}
		w.listExports(ctx, paths)
		file = w.exportFile(path)
	}
	link := filepath.Join(w.Go.Scratch, filepath.Base(file)+".a")
	if file == "" || os.Symlink(file, link) != nil && !env.Exists(link) {
		return ""
	}
	return link
}

func (w *Workspace) exportKey(path string) source.Hash {
	return new(store.Key).Add("export data", path).AddHash(w.standardKey).Sum()
}

// exportFile returns "" for a file that is unknown, or that has left GOCACHE.
func (w *Workspace) exportFile(path string) string {
	if file, ok := w.exports.Load(path); ok && env.Exists(file.(string)) {
		return file.(string)
	}
	if file, ok := w.Store.Get(w.exportKey(path)); ok && env.Exists(string(file)) {
		return string(file)
	}
	return ""
}

// listExports asks as go/importer would, outside the module and without its tags.
func (w *Workspace) listExports(ctx context.Context, paths []string) {
	root := w.Go.Env.GOROOT
	cmd := exec.CommandContext(ctx, filepath.Join(root, "bin", "go"), "list", "-e", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}")
	for _, path := range paths {
		cmd.Args = append(cmd.Args, filepath.Join(root, "src", path))
	}
	cmd.Dir = root
	out, _ := cmd.Output() // go/importer then asks for itself, and has the error
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if was, _ := w.exports.Swap(path, file); was != file {
			w.Store.Put(w.exportKey(path), []byte(file))
		}
	}
}
