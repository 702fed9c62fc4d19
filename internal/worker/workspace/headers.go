package workspace

import (
	"fmt"
	"go/build"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/worker/store"
)

// cSource is a C header, or a Go file with a preamble.
type cSource struct {
	file     *File
	includes []string
}

// includeLine may match too much, which only has a header watched in vain.
var includeLine = regexp.MustCompile(`#[ \t]*(?:include|import)[ \t]*["<]([^">\r\n]+)`)

func readCSource(path string) (*cSource, error) {
	c := &cSource{file: ReadFile(path)}
	for _, match := range includeLine.FindAllSubmatch(c.file.Text, -1) {
		c.includes = append(c.includes, string(match[1]))
	}
	return c, c.file.Err
}

// outsideHeaders returns the headers that a package's saved preambles include, directly or not,
// by a path or through the package's -I flags. It leaves out the files that the go command knows.
func (w *Workspace) outsideHeaders(dir string, selected *build.Package, known []*File) (headers []*File) {
	if len(selected.CgoFiles) == 0 {
		return nil
	}
	searched := append(includeDirs(slices.Concat(selected.CgoCPPFLAGS, selected.CgoCFLAGS)), dir)
	tried, seen := map[[2]string]bool{}, map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		c, err := w.cSources.Get(path, readCSource)
		if err != nil || seen[path] { // a missing one lies elsewhere, or the C compiler reports it
			return
		}
		seen[path] = true
		if !slices.ContainsFunc(known, func(f *File) bool { return f.Path == path }) {
			headers = append(headers, c.file)
		}
		for _, from := range append([]string{filepath.Dir(path)}, searched...) {
			for _, name := range c.includes {
				if try := [2]string{from, name}; !tried[try] {
					tried[try] = true
					visit(resolve(from, name))
				}
			}
		}
	}
	for _, name := range selected.CgoFiles {
		visit(filepath.Join(dir, name))
	}
	return headers
}

// includeDirs takes flags from go/build, which has made their paths absolute.
func includeDirs(flags []string) (dirs []string) {
	for i, flag := range flags {
		if dir, ok := strings.CutPrefix(flag, "-I"); ok && dir != "" {
			dirs = append(dirs, dir)
		} else if i > 0 && slices.Contains([]string{"-I", "-isystem"}, flags[i-1]) {
			dirs = append(dirs, flag)
		}
	}
	return dirs
}

// headerFlags keeps the go command from reusing what cgo made of earlier headers.
// Its cache knows none outside the package, but does know the compiler's flags.
func headerFlags(pkg *Package) []string {
	if len(pkg.outside) == 0 {
		return nil
	}
	key := new(store.Key)
	for _, f := range pkg.outside {
		key.Add(f.Path).AddHash(f.Hash)
	}
	return []string{fmt.Sprintf("-gcflags=-buildid=%x", key.Sum())}
}
