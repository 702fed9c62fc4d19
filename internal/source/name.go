package source

import (
	"path/filepath"
	"strings"
)

// IsPackageFile reports whether the go command may build a file of this name into
// the package of its directory.
func IsPackageFile(name string) bool {
	if strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") {
		return false
	}
	switch filepath.Ext(name) {
	case ".go", ".s", ".S", ".sx", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m", ".swig", ".swigcxx":
		return true
	}
	return false
}
