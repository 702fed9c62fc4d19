package workspace

import (
	"cmp"
	"context"
	"go/build"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// Package is a node of the import graph, which has no cycles. It is never
// modified once Load has returned it.
type Package struct {
	// ID tells a package's variants apart, as the go command does: "p" alone,
	// "p [p.test]" with its test files, and "p_test [p.test]".
	ID, Path, Name, Dir string
	Module              *Module  // nil for the standard library and outside modules
	Imports             []Import // by path

	// Immutable is set for a package in GOROOT or the module cache, and identifies
	// its source. Such a package's Files are not read until it is parsed.
	Immutable string
	// ImmutableDeps says that the package and all that it imports are immutable. Every
	// snapshot returns the same *Package for it.
	ImmutableDeps bool
	// Twin is set where a test needs a dependency to be linked against the test
	// variant of the package under test. The twin has the same source.
	Twin *Package

	Files    []*File // the Go files, with those that use cgo after the others
	Ignored  []*File // Go files that build constraints leave out
	Unbuilt  []*File // the same, but external tests have them too
	Other    []*File // assembly, C and SWIG, and the headers that cgo includes from elsewhere
	Cgo      bool
	Objects  bool // it has .syso files
	Embeds   []Embed
	Problems []Problem

	// UnbuiltTests are the package's own test files, if this variant lacks them.
	UnbuiltTests []*File

	listing *listedPackage
	outside []*File // those of Other that the go command does not know
	swig    bool
	// byFiles says that the go command would pick other files for its Path.
	byFiles bool
}

// Import is an edge of the graph. Either Package or Failure is set.
type Import struct {
	Path    string // as written
	Package *Package
	Failure string
}

// Problem is an error that the go command would report before compiling. It
// leaves the package's types whole.
type Problem struct {
	At      token.Position
	Message string
}

// Directory is what a requested directory holds.
type Directory struct {
	Path string
	// Packages are those to lint: the package, with its test files if tests are
	// on, and its external tests.
	Packages []*Package
	Skipped  []api.Skip
}

// Load returns the packages of directories, with all their dependencies.
func (s *Snapshot) Load(ctx context.Context, dirs []string) ([]Directory, error) {
	if err := s.w.Go.refusal(); err != nil {
		return nil, err
	}
	s.scan(dirs)
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, importsOf(s.selection(dir), s.tests)...)
		for _, d := range s.apart[dir] {
			paths = append(paths, importsOf(d.selectFiles(s.w.context), s.tests)...)
		}
	}
	if err := s.locate(ctx, paths); err != nil {
		return nil, err
	}
	loaded := make([]Directory, len(dirs))
	for i, dir := range dirs {
		loaded[i] = Directory{Path: dir, Skipped: s.w.skips(s.directories[dir], s.tests)}
		if s.changesPreamble(dir) {
			loaded[i].Skipped = append(loaded[i].Skipped, api.Skip{Path: dir, Extent: api.OwnFiles, Kind: api.Failed, Reason: errPreamble.Error()})
		} else {
			loaded[i].Packages = s.packagesOf(dir)
		}
	}
	return loaded, nil
}

// packagesOf leaves out a directory's own package if all that is asked of it are
// programs that stand by themselves.
func (s *Snapshot) packagesOf(dir string) []*Package {
	programs := s.namedPrograms(dir)
	apart := s.rootsApart(slices.Concat(s.apart[dir], programs))
	if len(programs) > 0 && len(programs) == len(s.named[dir]) && !slices.Contains(s.job.Dirs, dir) {
		return apart
	}
	return append(s.roots(dir), apart...)
}

func testID(path string) string { return path + " [" + path + ".test]" }

func (s *Snapshot) roots(dir string) []*Package {
	d, selected := s.directories[dir], s.selection(dir)
	path, module := s.w.home(dir)
	var roots []*Package
	var tested *Package
	if s.tests && len(selected.TestGoFiles) > 0 {
		tested = s.newPackage(testID(path), path, d, module, selected.GoFiles, selected.CgoFiles, selected.TestGoFiles)
		s.linkLocal(tested, d, slices.Concat(importsOf(selected, false), selected.TestImports), nil)
		tested.breakTestCycles()
		roots = append(roots, tested)
	} else if hasBuildableFiles(selected) {
		roots = append(roots, s.link(path, &place{dir: dir, module: module}, nil))
	}
	if s.tests && len(selected.XTestGoFiles) > 0 {
		external := s.newPackage(path+"_test ["+path+".test]", path+"_test", d, module, selected.XTestGoFiles)
		external.Name += "_test"
		external.Cgo, external.Ignored, external.Other = false, nil, nil
		s.linkLocal(external, d, selected.XTestImports, nil)
		if tested != nil {
			relinkForTest(external, map[string]*Package{path: tested}, path)
		}
		roots = append(roots, external)
	}
	return roots
}

// relinkForTest points an external test's imports at the test variant of the
// package under test, through twins of the packages in between.
func relinkForTest(pkg *Package, variants map[string]*Package, tested string) (changed bool) {
	for i, imp := range pkg.Imports {
		dep := imp.Package
		if imp.Path == tested && pkg.Twin == nil { // even if it has only test files
			pkg.Imports[i] = Import{Path: tested, Package: variants[tested]}
			continue
		}
		if dep == nil || dep.ImmutableDeps {
			continue
		}
		if variants[dep.Path] == nil {
			twin := *dep
			twin.ID, twin.Twin, twin.Imports = dep.Path+" ["+tested+".test]", dep, slices.Clone(dep.Imports)
			variants[dep.Path] = dep
			if relinkForTest(&twin, variants, tested) {
				variants[dep.Path] = &twin
			}
		}
		pkg.Imports[i].Package = variants[dep.Path]
		changed = changed || variants[dep.Path] != dep
	}
	return changed
}

func (s *Snapshot) newPackage(id, path string, d *directory, module *Module, goFiles ...[]string) *Package {
	selected := d.selectFiles(s.w.context)
	other := d.pick(selected.SFiles, selected.CFiles, selected.HFiles, selected.CXXFiles, selected.MFiles, selected.SwigFiles, selected.SwigCXXFiles)
	outside := s.w.outsideHeaders(d.path, selected, append(d.pick(selected.CgoFiles), other...))
	return &Package{
		ID: id, Path: path, Name: selected.Name, Dir: d.path, Module: module,
		Files:   d.pick(goFiles...),
		Ignored: d.pick(selected.IgnoredGoFiles),
		Unbuilt: d.pick(selected.IgnoredGoFiles),
		Other:   append(other, outside...),
		outside: outside,
		Cgo:     len(selected.CgoFiles) > 0 || usesSwig(selected),
		swig:    usesSwig(selected),
		byFiles: filepath.Dir(d.script) == d.path,
		Objects: slices.ContainsFunc(d.objects, s.w.buildsObject),
	}
}

// link returns the package at a place. The stack holds the paths of the
// packages that are waiting for it.
func (s *Snapshot) link(path string, p *place, stack []string) *Package {
	if pkg := s.packages[path]; pkg != nil {
		return pkg
	}
	if pkg, known := s.w.immutable.Load(path); known && p.listing != nil {
		return pkg.(*Package)
	}
	stack = append(stack, path)
	var pkg *Package
	if p.listing != nil {
		pkg = s.linkImmutable(p.listing, stack)
	} else {
		d, selected := s.directories[p.dir], s.selection(p.dir)
		pkg = s.newPackage(path, path, d, p.module, selected.GoFiles, selected.CgoFiles)
		pkg.UnbuiltTests = d.pick(selected.TestGoFiles)
		s.linkLocal(pkg, d, importsOf(selected, false), stack)
	}
	s.packages[path] = pkg
	return pkg
}

func (s *Snapshot) linkImmutable(l *listedPackage, stack []string) *Package {
	version := s.w.Go.Env.GOVERSION
	if m := l.Module; m != nil {
		m = cmp.Or(m.Replace, m)
		version = m.Path + "@" + m.Version
	}
	pkg := &Package{
		ID: l.ImportPath, Path: l.ImportPath, Name: l.Name, Dir: l.Dir, Module: l.Module,
		Immutable:     version + " " + strings.Join(slices.Concat(l.GoFiles, l.CgoFiles), " "),
		ImmutableDeps: true, Cgo: len(l.CgoFiles) > 0, listing: l,
	}
	imports := l.imports()
	for _, written := range slices.Sorted(maps.Keys(imports)) {
		imp := s.follow(imports[written], stack)
		imp.Path = written
		pkg.Imports = append(pkg.Imports, imp)
		pkg.ImmutableDeps = pkg.ImmutableDeps && imp.Package != nil && imp.Package.ImmutableDeps
	}
	if pkg.ImmutableDeps {
		first, _ := s.w.immutable.LoadOrStore(pkg.Path, pkg)
		return first.(*Package)
	}
	return pkg
}

func (s *Snapshot) linkLocal(pkg *Package, d *directory, paths, stack []string) {
	selected := d.selectFiles(s.w.context)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if path == "C" { // in a test file, which the type checker reports
			continue
		}
		imp := s.follow(path, stack)
		pkg.Imports = append(pkg.Imports, imp)
		if message := forbiddenImport(pkg, imp.Package); message != "" {
			problems := pkg.problemsAt(message, path, selected.ImportPos, selected.TestImportPos, selected.XTestImportPos)
			pkg.Problems = append(pkg.Problems, slices.DeleteFunc(problems, func(p Problem) bool { return s.pinsTool(d, p, imp.Package) })...)
		}
	}
	s.w.resolveEmbeds(pkg, selected)
	pkg.checkFiles(d, selected, s.w.context.CgoEnabled)
}

func (s *Snapshot) follow(path string, stack []string) Import {
	p := s.places[path]
	fail := func(reason string) Import { return Import{Path: path, Failure: reason} }
	if at := slices.Index(stack, path); at >= 0 {
		return fail(cycleMessage(stack[at:]))
	}
	switch {
	case p == nil: // the dependencies of those with ImmutableDeps are not located
		pkg, _ := s.w.immutable.Load(path)
		return Import{Path: path, Package: pkg.(*Package)}
	case p.failure != "":
		return fail(p.failure)
	case p.listing == nil && !hasBuildableFiles(s.selection(p.dir)):
		return fail("none of its Go files is part of this build")
	case p.listing == nil && s.changesPreamble(p.dir):
		return fail(errPreamble.Error())
	}
	return Import{Path: path, Package: s.link(path, p, stack)}
}

func hasBuildableFiles(selected *build.Package) bool {
	return len(selected.GoFiles)+len(selected.CgoFiles) > 0
}
