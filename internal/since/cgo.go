package since

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/source"
)

// cgo reads what a preamble includes from the disk, so the base's version of a C file cannot be shown to it.

// The extensions of C, C++ and Objective-C files.
var (
	compiledC = []string{".c", ".cc", ".cpp", ".cxx", ".m"}
	headers   = []string{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".def"}
)

// IsC reports whether cgo code in any directory may include a file.
func IsC(path string) bool { return isHeader(path) || slices.Contains(compiledC, filepath.Ext(path)) }

func isHeader(path string) bool { return slices.Contains(headers, filepath.Ext(path)) }

// includesChange reports whether a directory has cgo code that may include a changed
// file: any header, or another C file that the code names.
func (b *Base) includesChange(dir string) bool {
	if includes, known := b.includers[dir]; known {
		return includes
	}
	changed := slices.DeleteFunc(slices.Clone(b.Changed), func(path string) bool { return !IsC(path) })
	var entries []os.DirEntry
	if len(changed) > 0 {
		entries, _ = os.ReadDir(dir) // a directory that cannot be read has no findings
	}
	b.includers[dir] = slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !source.IsGoFile(entry.Name()) {
			return false
		}
		text, _ := b.now.Text(filepath.Join(dir, entry.Name()))
		return usesCgo(text) && slices.ContainsFunc(changed, func(path string) bool {
			return isHeader(path) || bytes.Contains(text, []byte(filepath.Base(path)))
		})
	})
	return b.includers[dir]
}

func usesCgo(text []byte) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", string(text), parser.ImportsOnly|parser.SkipObjectResolution)
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
