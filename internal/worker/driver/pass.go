package driver

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Notes are what an analyzer of Carried scope keeps from run to run. They are
// never modified.
type Notes interface{ AreNotes() }

// Pass is an analysis.Pass, with what it takes to run an analyzer that does not
// keep the rules.
type Pass struct {
	*analysis.Pass
	Package *workspace.Package
	// Syntax is all of the package's files, and Edited those that are shown in
	// full and whose issues count.
	Syntax, Edited []*workspace.Syntax

	// Carried holds the last run's notes, and is replaced by the analyzer with
	// this one's. If it is nil, all files are Edited. The analyzer reports on the
	// whole package in either case.
	Carried Notes
	// Redeclared says that a declaration, here or in an import, is not as it was
	// when Carried was made.
	Redeclared bool
	// Again says that the package is being edited, so notes are worth making.
	Again bool
	// NeedsWhole, if the analyzer sets it, has it run again on the whole package.
	NeedsWhole bool
	// Amend, if the analyzer sets it, is applied to each of its issues.
	Amend func(*api.Issue)

	unit        *unit
	view        *shown
	mu          sync.Mutex // guards the rest
	diagnostics []analysis.Diagnostic
	emitted     []api.Issue
}

func (u *unit) newPass(analyzer *analysis.Analyzer, v *shown) *Pass {
	pkg := u.node.pkg
	p := &Pass{Package: pkg, Syntax: u.syntax, Edited: v.reported, Redeclared: u.redeclared, Again: u.base != nil, unit: u, view: v}
	p.Pass = &analysis.Pass{
		Analyzer:   analyzer,
		Fset:       u.fset,
		Files:      v.files,
		Pkg:        u.pkg,
		TypesInfo:  u.info,
		TypesSizes: u.Workspace.Sizes,
		Module:     new(analysis.Module),
		ResultOf:   map[*analysis.Analyzer]any{},
		ReadFile:   u.readFile,
		Report: func(d analysis.Diagnostic) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.diagnostics = append(p.diagnostics, d)
		},
	}
	if m := pkg.Module; m != nil {
		*p.Module = analysis.Module{Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoMod: m.GoMod, GoVersion: m.GoVersion}
	}
	if !u.whole {
		p.Carried = u.base.carried[analyzer]
	} else {
		// Issues in assembly and C are never reported, so OtherFiles stays empty.
		for _, f := range pkg.Ignored {
			p.IgnoredFiles = append(p.IgnoredFiles, f.Path)
		}
	}
	return p
}

func (u *unit) readFile(path string) ([]byte, error) {
	if f := u.sources[path]; f != nil {
		return slices.Clone(f.Text), nil
	}
	for _, s := range u.syntax {
		if s.File.Path == path {
			return slices.Clone(s.File.Text), nil
		}
	}
	return nil, fmt.Errorf("%s is not a file of the package", path)
}

// Emit reports an issue that has its position and its text already.
func (p *Pass) Emit(issue api.Issue) {
	issue.Analyzer = p.Analyzer.Name
	p.mu.Lock()
	defer p.mu.Unlock()
	p.emitted = append(p.emitted, issue)
}

// Disk is where an analyzer that opens files by name finds the analysed text.
type Disk struct {
	// Fset has the pass's positions, under the names to open.
	Fset *token.FileSet
	// Dir is the package's directory, or else a private copy of it.
	Dir string
}

// ResultOfHelper returns the result of an analyzer that one of the required ones requires.
func (p *Pass) ResultOfHelper(analyzer *analysis.Analyzer) any {
	return p.unit.do(analyzer, p.view).value
}

// VetLineDirectives returns an error if a //line directive could lead an
// analyzer to read, and quote, a file outside the project.
func (p *Pass) VetLineDirectives() error { return p.unit.vetted() }

// OnDisk calls run with a Disk on which the files hold the analysed text. That is
// the real one if they do so throughout; otherwise what run has
// reported is dropped, and it is called on a copy.
func (p *Pass) OnDisk(files []*workspace.File, run func(Disk) error) error {
	u := p.unit
	// Some analyzers also look at the files beside those that they are given.
	if !slices.ContainsFunc(p.Package.Files, func(f *workspace.File) bool { return !f.Verbatim }) {
		var watches []func() bool
		for _, f := range files {
			watches = append(watches, f.Watch())
		}
		err := func() (err error) {
			defer recovered(&err)
			return run(Disk{Fset: u.fset, Dir: p.Package.Dir})
		}()
		if !slices.ContainsFunc(watches, func(held func() bool) bool { return !held() }) {
			return err
		}
		p.diagnostics, p.emitted = nil, nil
	}
	disk, err := u.shadow()
	if err != nil {
		return err
	}
	return run(disk)
}

// OnShownFiles is OnDisk for an analyzer that reads each file that it is shown.
// Where that is an outline it finds the outline, whose positions mean nothing.
func (p *Pass) OnShownFiles(run func(Disk) error) error {
	if p.Package.Cgo {
		return p.OnDisk(p.Package.Files, run)
	}
	if len(p.Edited) == len(p.Files) {
		var shown []*workspace.File
		for _, s := range p.Edited {
			shown = append(shown, s.File)
		}
		return p.OnDisk(shown, run)
	}
	var files []*workspace.File
	for _, s := range p.Syntax {
		if slices.Contains(p.Edited, s) {
			files = append(files, s.File)
		} else {
			files = append(files, s.Outline().File())
		}
	}
	disk, err := p.unit.makeShadow("outlines", files)
	if err != nil {
		return err
	}
	return run(disk)
}

func (a *analysisState) makeShadow(copyName string, contents []*workspace.File) (Disk, error) {
	pkg := a.node.pkg
	if pkg.ID != pkg.Path {
		copyName += "-of-tests"
	}
	if strings.HasSuffix(pkg.Path, "_test") {
		copyName += "-external"
	}
	if a.node.apart {
		copyName += "-apart"
	}
	dir, err := a.Workspace.Shadow(copyName, pkg.Dir, contents)
	return a.diskAt(dir), err
}

// Nowhere returns a Disk that has no files, for an analyzer that reads them only
// to decorate its issues.
func (p *Pass) Nowhere() Disk {
	return p.unit.diskAt(filepath.Join(p.unit.Workspace.Go.Scratch, "nowhere"))
}

// WithImportedText returns a FileSet like fset, for an analyzer that opens the
// files of other packages in search of a mark. An editable file that has the mark
// is found with the analysed text, and one without it is not found at all.
func (p *Pass) WithImportedText(fset *token.FileSet, mark string) (*token.FileSet, error) {
	ws := p.unit.Workspace
	places := map[string]string{}
	for _, dep := range p.unit.world.closure {
		for _, f := range dep.sources {
			dir := filepath.Join(ws.Go.Scratch, "nowhere", dep.types.Path())
			if bytes.Contains(f.Text, []byte(mark)) {
				var err error
				if dir, err = ws.Shadow(fmt.Sprintf("imported-%.8x-%s", f.Hash, baseName(f)), filepath.Dir(f.Path), []*workspace.File{f}); err != nil {
					return nil, err
				}
			}
			places[f.Path] = filepath.Join(dir, baseName(f))
		}
	}
	var files []*token.File
	for f := range fset.Iterate {
		if place, editable := places[f.Name()]; editable {
			f = workspace.Renamed(f, nil, func(string) string { return place })
		}
		files = append(files, f)
	}
	moved := token.NewFileSet()
	moved.AddExistingFiles(files...)
	return moved, nil
}

func (a *analysisState) diskAt(dir string) Disk {
	rename := func(name string) string {
		if a.sources[name] == nil {
			return name
		}
		return filepath.Join(dir, filepath.Base(name))
	}
	files := make([]*token.File, len(a.syntax))
	for i, s := range a.syntax {
		files[i] = workspace.Renamed(s.Token, s.LineDirectives(), rename)
	}
	return Disk{Fset: a.world.fileSet(files), Dir: dir}
}

func (a *analysisState) vetLineDirectives() error {
	for _, s := range a.syntax {
		for _, directive := range s.LineDirectives() {
			name := directive.Filename
			if a.sources[name] != nil || a.sources[s.File.Path] == nil && !strings.HasSuffix(name, ".go") {
				continue
			}
			if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := a.Workspace.MayRead(name); err != nil {
				return fmt.Errorf("a //line directive in %s names a file that hotlint will not read: %w", filepath.Base(s.File.Path), err)
			}
		}
	}
	return nil
}
