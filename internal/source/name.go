package source

import (
	"path/filepath"
	"strings"
)

// IsPackageFile reports whether the go command may build a file of this name into
// the package of its directory.
func IsPackageFile(name string) bool {
	switch filepath.Ext(name) {
	case ".go", ".s", ".S", ".sx", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m", ".swig", ".swigcxx":
		return !IsHidden(name)
	}
	return false
}

// IsGoFile reports whether the go command takes a file of this name for Go source.
func IsGoFile(name string) bool { return strings.HasSuffix(name, ".go") && !IsHidden(name) }

// IsWalked reports whether the go command's "./..." enters a directory of this name.
func IsWalked(name string) bool { return !IsHidden(name) && name != "vendor" && name != "testdata" }

// IsHidden reports whether the go command ignores a file or a directory of this name.
func IsHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }
