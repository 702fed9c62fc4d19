package since

import (
	"fmt"
	"go/version"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// The go command and the linters read go.mod and go.work themselves, so the base
// is analysed under today's. That is exact only for packages which the difference
// cannot affect.

func isModuleFile(path string) bool {
	name := filepath.Base(path)
	return name == "go.mod" || name == "go.work"
}

// compareModuleFile notes what a change to go.mod or go.work keeps from being
// compared. A requirement that came or went keeps nothing: code that needs a
// missing module does not compile.
func (b *Base) compareModuleFile(path string, before, now []byte) {
	b.gaps = append(b.gaps, gap{path, "it has changed, and is checked only as saved"})
	was, is := readModuleFile(path, before), readModuleFile(path, now)
	if !slices.Equal(was.frame, is.frame) {
		b.gaps = append(b.gaps, gap{filepath.Dir(path), filepath.Base(path) + " has changed in more than its requirements"})
	}
	for module, from := range was.versions {
		if to := is.versions[module]; to != "" && to != from {
			b.Moved = append(b.Moved, module)
		}
	}
}

// moduleFile is what a go.mod or go.work means to the code below it.
type moduleFile struct {
	frame    []string          // what bears on every package
	versions map[string]string // where each required module comes from
}

func readModuleFile(path string, text []byte) moduleFile {
	file, err := modfile.Parse(path, text, nil)
	if err != nil || file.Module == nil { // as for any go.work, whose every change then counts
		return moduleFile{frame: []string{string(text)}}
	}
	m := moduleFile{frame: []string{file.Module.Mod.Path}, versions: map[string]string{}}
	if file.Go != nil {
		m.frame = append(m.frame, version.Lang("go"+file.Go.Version))
	}
	for _, required := range file.Require {
		m.versions[required.Mod.Path] = required.Mod.Version
	}
	for _, replaced := range file.Replace {
		if module := replaced.Old.Path; m.versions[module] != "" {
			m.versions[module] += fmt.Sprint(replaced.Old, replaced.New)
		}
	}
	return m
}
