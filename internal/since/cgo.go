package since

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/source"
)

// cgo reads what a preamble includes from the disk, so the base's version of a C file cannot be shown to it.

// cExtensions are those of C, C++ and Objective-C files.
var cExtensions = []string{".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".def"}

// IsC reports whether cgo code in any directory may include a file.
func IsC(path string) bool { return slices.Contains(cExtensions, filepath.Ext(path)) }

// includesChange reports whether a directory has cgo code while a C file has changed.
// Includes are not followed: macros and flags can lead them anywhere.
func (b *Base) includesChange(dir string) bool {
	if includes, known := b.includers[dir]; known {
		return includes
	}
	var entries []os.DirEntry
	if slices.ContainsFunc(b.Changed, IsC) {
		entries, _ = os.ReadDir(dir) // a directory that cannot be read has no findings
	}
	b.includers[dir] = slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !source.IsGoFile(entry.Name()) {
			return false
		}
		text, _ := b.now.Text(filepath.Join(dir, entry.Name()))
		return usesCgo(text)
	})
	return b.includers[dir]
}

func usesCgo(text []byte) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", string(text), parser.ImportsOnly|parser.SkipObjectResolution)
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
