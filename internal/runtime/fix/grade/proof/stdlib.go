package proof

import (
	"fmt"
	"path"
	_ "unsafe" // for go:linkname

	_ "golang.org/x/tools/go/analysis/passes/stdversion" // links the table
)

// symbols is the table of the standard library's API, by import path, that x/tools
// keeps private. TestAdded fails when an upgrade changes its layout.
//
//go:linkname symbols golang.org/x/tools/internal/stdlib.PackageSymbols
var symbols map[string][]struct {
	name    string
	_       int8 // its kind
	release int8 // N for go1.N
	_       string
}

// added returns the version of Go that added a qualified name, or "" if it is not
// the standard library's. Without an import path, it is the first to have such a name.
func added(importPath string, n name) string {
	first := int8(-1)
	for candidate, list := range symbols {
		if candidate != importPath && (importPath != "" || path.Base(candidate) != n.qualifier) {
			continue
		}
		for _, symbol := range list {
			if symbol.name == n.name && (first < 0 || symbol.release < first) {
				first = symbol.release
			}
		}
	}
	if first < 0 {
		return ""
	}
	return fmt.Sprint("go1.", first)
}
