package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// A shape is the size of a generated module.
type shape struct {
	packages  int
	files     int // in each package
	functions int // in each file, of about ten lines
	findings  int // in each function
	// salt is in every function, so that no cache knows a module with a new one.
	salt int64
}

// editedPackage has the same imports in a module of any size, and a quarter of the others import it.
const editedPackage = 20

func generated(name string, size shape) subject {
	return subject{
		name:       name + "/" + string(defaultLinters),
		module:     name,
		create:     func(_ context.Context, dir string) error { return size.write(dir) },
		config:     defaultLinters,
		file:       fmt.Sprintf("p%d/f0.go", min(editedPackage, size.packages-1)),
		function:   "Join0x0",
		importsFmt: true,
	}
}

func (s shape) write(dir string) error {
	for pkg := range s.packages {
		for file := range s.files {
			if err := writeFile(filepath.Join(dir, fmt.Sprintf("p%d/f%d.go", pkg, file)), s.source(pkg, file)); err != nil {
				return err
			}
		}
	}
	return writeFile(filepath.Join(dir, "go.mod"), "module example.com/generated\n\ngo 1.24\n")
}

// parent is the one package of the module that another imports.
func parent(pkg int) int {
	if pkg > editedPackage && pkg%4 == 0 {
		return editedPackage
	}
	return pkg / 2
}

func (s shape) source(pkg, file int) string {
	var text strings.Builder
	imported, callee := "", "fmt.Sprint"
	if pkg > 0 {
		imported, callee = fmt.Sprintf("\n\t\"example.com/generated/p%d\"\n", parent(pkg)), fmt.Sprintf("p%d.Join0x0", parent(pkg))
	}
	fmt.Fprintf(&text, "package p%d\n\nimport (\n\t\"fmt\"\n\t\"strings\"\n%s)\n", pkg, imported)
	for function := range s.functions {
		fmt.Fprintf(&text, `
func Join%dx%d(words []string) string {
	var kept []string
	for i, word := range words {
		if strings.HasPrefix(word, "%d") {
			kept = append(kept, fmt.Sprintf("%%d: %%s", i, word))
		}
	}
%s	return %s(kept)
}
`, file, function, s.salt, strings.Repeat("\t_ = fmt.Sprintf(\"%d\", words)\n", s.findings), callee)
	}
	return text.String()
}

// generatedFinding is in the message of each finding that a shape asks for.
const generatedFinding = "has arg words of wrong type"
