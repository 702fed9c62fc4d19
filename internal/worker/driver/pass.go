package driver

import (
	"fmt"
	"slices"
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
	p := &Pass{Package: pkg, Syntax: u.parsed.syntax, Edited: v.reported, Redeclared: u.edit.redeclared, Again: u.base != nil, unit: u, view: v}
	p.Pass = &analysis.Pass{
		Analyzer:   analyzer,
		Fset:       u.parsed.fset,
		Files:      v.files,
		Pkg:        u.pkg,
		TypesInfo:  u.info,
		TypesSizes: u.config.Workspace.Sizes,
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
	if f := u.parsed.sources[path]; f != nil {
		return slices.Clone(f.Text), nil
	}
	for _, s := range u.parsed.syntax {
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

// LacksPackages reports whether the Edited files seem to use a package that they do not import.
func (p *Pass) LacksPackages() bool { return p.unit.lacksPackages() }

// ResultOfHelper returns the result of an analyzer that one of the required ones requires.
func (p *Pass) ResultOfHelper(analyzer *analysis.Analyzer) any {
	return p.unit.do(analyzer, p.view).value
}

// endedPasses collects the passes whose analyzers have returned.
type endedPasses struct {
	mu     sync.Mutex
	passes []*Pass
}

func (e *endedPasses) add(pass *Pass) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.passes = append(e.passes, pass)
}

// release empties the passes. Some linters hold on to theirs, which would keep
// all the syntax, types and SSA of every edit alive.
func (e *endedPasses) release() {
	for _, pass := range e.passes {
		*pass.Pass = analysis.Pass{}
		*pass = Pass{}
	}
}
