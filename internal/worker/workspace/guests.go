package workspace

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// A guest is a file that is in the build only because hotlint chose its tags, or
// because it is the job's script. Nobody may ever build it with its directory:
// it may be a program for `go run FILE`, or only pin tools. This file keeps
// such files from getting errors that nobody can mend.

// isGuest reports whether the caller's own tags leave out a file that the build has.
func (s *Snapshot) isGuest(f *File) bool {
	if len(s.w.ChosenTags) == 0 {
		return f.Path == s.job.Script
	}
	own := s.w.context
	own.BuildTags = own.BuildTags[:len(own.BuildTags)-len(s.w.ChosenTags)]
	return leavesOut(own, f.Path, f.Text)
}

// leavesOut reports whether a file's name or constraints keep it out of a build.
func leavesOut(target build.Context, path string, text []byte) bool {
	matches, err := gofile.Suits(target, path, text)
	return err == nil && !matches
}

var constraintStart = regexp.MustCompile(`(?m)^[ \t]*//(go:|[ \t]*\+)build`)

// unconstrained returns a text for go/build, with the same offsets and no constraints.
func unconstrained(text []byte) []byte {
	return constraintStart.ReplaceAllFunc(text, func(start []byte) []byte {
		return bytes.Replace(start, []byte("build"), []byte("guest"), 1)
	})
}

// separateGuests takes out of a directory the guests that are not of its package,
// and returns a directory for each package that those make up. A script that is
// a program is always one by itself.
func (s *Snapshot) separateGuests(d *directory) (rest *directory, apart []*directory) {
	if script, ok := d.files[filepath.Base(s.job.Script)]; ok && script.file.Path == s.job.Script {
		if packageName(script.file) == "main" {
			d, apart = d.without(script.file), []*directory{d.only(s.job.Script, script.file)}
		} else {
			d = d.only(s.job.Script, d.pick(d.names)...)
		}
	}
	selected := d.selectFiles(s.w.context)
	if len(selected.InvalidGoFiles) == 0 { // which has those of a second package
		return d, apart
	}
	host, guests := "", map[string][]*File{}
	for _, f := range d.pick(selected.GoFiles, selected.CgoFiles, selected.TestGoFiles, selected.XTestGoFiles) {
		if name := packageName(f); s.isGuest(f) && name != "" {
			guests[name] = append(guests[name], f)
		} else if host == "" {
			host = strings.TrimSuffix(name, "_test")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(guests)) {
		if host == "" {
			host = name
		}
		if name != host && name != host+"_test" {
			d, apart = d.without(guests[name]...), append(apart, d.only(s.job.Script, guests[name]...))
		}
	}
	return d, apart
}

func packageName(f *File) string { return gofile.Head(f.Text).Name.Name }

// only returns a directory with just some files. It holds the script, if that
// is one of them, to no constraints.
func (d *directory) only(script string, files ...*File) *directory {
	part := &directory{path: d.path, objects: d.objects, hasGoMod: d.hasGoMod, script: script, files: map[string]diskFile{}, selection: new(selection)}
	for _, f := range files {
		part.files[filepath.Base(f.Path)] = diskFile{file: f}
	}
	part.names = slices.Sorted(maps.Keys(part.files))
	return part
}

func (d *directory) without(files ...*File) *directory {
	return d.only(d.script, slices.DeleteFunc(d.pick(d.names), func(f *File) bool { return slices.Contains(files, f) })...)
}

// namedPrograms returns a directory for each named file, if every one of several
// files in a directory has its own func main.
func (s *Snapshot) namedPrograms(dir string) (programs []*directory) {
	selected := s.selection(dir)
	if selected.Name != "main" || len(s.named[dir]) == 0 {
		return nil
	}
	d := s.directories[dir]
	files := d.pick(selected.GoFiles, selected.CgoFiles)
	if len(files) < 2 ||
		slices.ContainsFunc(files, func(f *File) bool { return !bytes.Contains(f.Text, []byte("func main(")) }) || // spares the parse
		slices.ContainsFunc(files, func(f *File) bool { return !declaresMain(f) }) {
		return nil
	}
	for _, f := range files {
		if slices.Contains(s.named[dir], f.Path) {
			programs = append(programs, d.only("", f))
		}
	}
	return programs
}

func declaresMain(f *File) bool {
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.SkipObjectResolution) // the driver reports errors
	return slices.ContainsFunc(syntax.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv == nil && fn.Name.Name == "main"
	})
}

// rootsApart returns the packages that some files of a directory make up by
// themselves. Each has a path of its own, since it may import the directory's.
func (s *Snapshot) rootsApart(parts []*directory) (roots []*Package) {
	for _, d := range parts {
		path, module := s.w.home(d.path)
		selected := d.selectFiles(s.w.context)
		names := slices.Concat(selected.GoFiles, selected.CgoFiles)
		if s.tests {
			names = slices.Concat(names, selected.TestGoFiles, selected.XTestGoFiles)
		}
		if len(names) == 0 {
			continue
		}
		// The driver keeps one copy of unsaved text for all of a directory's variants
		// whose ID is not their path, and lets only those with the same ID take turns.
		pkg := s.newPackage(testID(path), path+"/"+names[0], d, module, names)
		pkg.Name, pkg.byFiles = packageName(pkg.Files[0]), true
		s.linkLocal(pkg, d, importsOf(selected, s.tests), nil)
		roots = append(roots, pkg)
	}
	return roots
}

var blankName = regexp.MustCompile(`^_\W`)

// pinsTool reports whether a problem is a guest's blank import of a program.
func (s *Snapshot) pinsTool(d *directory, problem Problem, dep *Package) bool {
	f := d.files[filepath.Base(problem.At.Filename)].file
	return dep.Name == "main" && blankName.Match(f.Text[problem.At.Offset:]) && s.isGuest(f)
}
