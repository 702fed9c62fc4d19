package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// This file finds what the go command would object to, or leave out.

func cycleMessage(cycle []string) string {
	return "import cycle not allowed: " + strings.Join(cycle, " imports ") + " imports " + cycle[0]
}

// breakTestCycles fails the imports through which a package's own test files
// would import the package.
func (p *Package) breakTestCycles() {
	seen := map[*Package]bool{}
	var reaches func(Import) bool
	reaches = func(imp Import) bool {
		dep := imp.Package
		if dep == nil || dep.ImmutableDeps {
			return false
		}
		found, ok := seen[dep]
		if !ok {
			found = dep.Path == p.Path || slices.ContainsFunc(dep.Imports, reaches)
			seen[dep] = found
		}
		return found
	}
	for i, imp := range p.Imports {
		if reaches(imp) {
			p.Imports[i] = Import{Path: imp.Path, Failure: cycleMessage(slices.Compact([]string{p.Path, imp.Path}))}
		}
	}
}

// forbiddenImport says why importer may not import dep, if it may not.
func forbiddenImport(importer, dep *Package) string {
	if dep == nil {
		return ""
	}
	if dep.Module == nil && strings.HasPrefix(dep.Path, "vendor/") {
		return "use of vendored package not allowed"
	}
	path := strings.TrimSuffix(importer.Path, "_test")
	if dep.Name == "main" && dep.Path != path {
		return fmt.Sprintf("import %q is a program, not an importable package", dep.Path)
	}
	if at := strings.LastIndex("/"+dep.Path+"/", "/internal/"); at >= 0 {
		parent := dep.Path[:at]
		if at == 0 && dep.Module == nil || !strings.HasPrefix(path+"/", parent) && !strings.HasPrefix(importer.Path+"/", parent) {
			return fmt.Sprintf("use of internal package %s not allowed", dep.Path)
		}
	}
	return ""
}

// problemsAt returns a problem wherever the package's files mention key.
func (p *Package) problemsAt(message, key string, mentions ...map[string][]token.Position) (problems []Problem) {
	for _, positions := range mentions {
		for _, at := range positions[key] {
			if slices.ContainsFunc(p.Files, func(f *File) bool { return f.Path == at.Filename }) {
				problems = append(problems, Problem{At: at, Message: message})
			}
		}
	}
	return problems
}

// checkFiles objects to the set of files, at the start of the first.
func (p *Package) checkFiles(d *directory, selected *build.Package, cgoEnabled bool) {
	if len(p.Files) == 0 {
		return
	}
	object := func(message string) {
		p.Problems = append(p.Problems, Problem{At: token.Position{Filename: p.Files[0].Path, Line: 1, Column: 1}, Message: message})
	}
	if cgoEnabled && !p.Cgo && len(p.Other) > 0 {
		for i, names := range [][]string{selected.CFiles, selected.CXXFiles, selected.MFiles} {
			if len(names) > 0 {
				object([]string{"C", "C++", "Objective-C"}[i] + " source files not allowed when not using cgo or SWIG: " + strings.Join(names, " "))
			}
		}
	}
	folded := make(map[string]string, len(d.names))
	for _, name := range d.names {
		if twin, taken := folded[strings.ToLower(name)]; taken {
			object(fmt.Sprintf("case-insensitive file name collision: %q and %q", twin, name))
		}
		folded[strings.ToLower(name)] = name
	}
}

// skips lists the Go files of a directory that are in none of its packages.
func (w *Workspace) skips(d *directory, tests bool) []api.Skip {
	var skips []api.Skip
	if d.err != nil {
		skips = append(skips, api.Skip{Path: d.path, Kind: api.Failed, Reason: d.err.Error()})
	}
	selected := d.selectFiles(w.context)
	for _, f := range d.pick(d.names) {
		if f.Err != nil && !errors.Is(f.Err, fs.ErrNotExist) {
			skips = append(skips, api.Skip{Path: f.Path, Kind: api.Failed, Reason: f.Err.Error()})
		}
	}
	placed := slices.Concat(selected.GoFiles, selected.CgoFiles, selected.TestGoFiles, selected.XTestGoFiles, selected.IgnoredGoFiles)
	for _, name := range selected.InvalidGoFiles {
		if !slices.Contains(placed, name) {
			reason := cmp.Or(d.selection.err, errors.New("its header is not valid Go")).Error()
			skips = append(skips, api.Skip{Path: filepath.Join(d.path, name), Kind: api.Failed, Reason: reason})
		}
	}
	for _, f := range d.pick(selected.IgnoredGoFiles) {
		if tests || !strings.HasSuffix(f.Path, "_test.go") {
			skips = append(skips, api.Skip{Path: f.Path, Kind: api.Excluded, Reason: w.exclusion(f)})
		}
	}
	return skips
}

// exclusion says why build constraints leave a file out.
func (w *Workspace) exclusion(f *File) string {
	target := w.context.GOOS + "/" + w.context.GOARCH
	header, _, _ := strings.Cut(string(f.Text), "\npackage ")
	var line string
	for candidate := range strings.Lines(header) {
		if candidate = strings.TrimSpace(candidate); constraint.IsGoBuild(candidate) || line == "" && constraint.IsPlusBuild(candidate) {
			line = candidate
		}
	}
	switch {
	case leavesOut(w.context, f.Path, []byte("package p")):
		return fmt.Sprintf("its name, %s, keeps it out of a build for %s", filepath.Base(f.Path), target)
	case !w.context.CgoEnabled && preamble(f) != nil:
		return "it needs cgo, which is off; set CGO_ENABLED=1 and install a C compiler"
	case line == "":
		return "the go command ignores package documentation"
	}
	return fmt.Sprintf("its constraint, %s, is not met by this build for %s", line, target)
}
