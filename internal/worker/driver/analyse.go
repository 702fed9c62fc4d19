package driver

import (
	"errors"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// analysisState is the work on one version of one package, which has the
// package's turn throughout.
type analysisState struct {
	*run
	node *node
	base *result // an earlier version's, or nil

	sources       map[string]*workspace.File // the Go files as people see them, by path
	files         map[string]source.Hash     // see hashes
	syntax        []*workspace.Syntax
	rewritten     []bool          // by file: its text is not the base's
	redeclared    bool            // a declaration differs from the base's
	reimported    bool            // a file's imports do
	changed       workspace.Names // the declarations that differ, and the imports' functions whose facts do
	indivisible   bool            // nothing is reused file by file, from the base or by the next version
	cgoFailed     bool
	importsHealth health
	world         *world
	fset          *token.FileSet

	// trees is held for writing by an analyzer that modifies syntax, and for
	// reading by everything else that runs beside it.
	trees *sync.RWMutex
	// partial is as small as the edit allows, and may be the whole unit itself.
	partial *unit
	whole   func() *unit
	// linked holds the analyzers that must see the whole package this time.
	linked map[*analysis.Analyzer]bool

	passesMu sync.Mutex // guards passes
	passes   []*Pass    // those that have ended

	shadow func() (Disk, error)
	vetted func() error
}

// analyse computes a package's result, starting from base. If the result is
// known but for some linters, it adds those.
func (r *run) analyse(n *node, base, known *result) (_ *result, err error) {
	defer recovered(&err)
	res := &result{key: n.key, proof: proof{n.key, n.exact}, surface: newSurface(n), files: hashes(n.pkg), reports: map[string]*LinterResult{}}
	if n.pkg.Path == "unsafe" {
		res.summary = &summary{encoded: func() (*encodedSummary, error) { return new(encodedSummary), nil }}
		return res, nil
	}
	a := &analysisState{run: r, node: n, base: base, files: res.files, trees: r.Turns.syntax(n.pkg.Dir)}
	if n.apart {
		a.trees = new(sync.RWMutex)
	}
	if err := a.prepare(res); err != nil {
		return nil, err
	}
	if slices.Contains(a.rewritten, false) || known != nil && known.proof != res.proof && known.proof != (proof{key: n.key}) ||
		r.Verify && base != nil { // an analyzer that keeps notes takes another path
		res.proof = proof{}
	}
	linters := n.linters
	if known != nil {
		maps.Copy(res.reports, known.reports)
		linters = slices.DeleteFunc(slices.Clone(linters), func(linter task) bool { return known.report(linter) != nil })
	}
	edited := a.firstEdited(res.surface)
	a.findLinked(linters, edited, nil)
	defer a.release()
	var early sync.WaitGroup
	defer early.Wait()
	if slices.Contains(edited, false) && slices.Contains(slices.Collect(maps.Values(a.linked)), true) {
		early.Go(func() { defer recovered(new(error)); a.whole() }) // a panic comes again to its next caller
	}
	for a.partial = a.unitOf(edited); !a.partial.whole; a.partial = a.unitOf(edited) {
		more := a.moreEdited(linters)
		if slices.Equal(more, edited) {
			break
		}
		edited = more
		a.findLinked(linters, edited, nil)
	}
	a.addErrors(res)
	a.addReports(res, linters)
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	a.addSummary(res, known)
	if !n.apart && (base != nil || len(n.linters) > 0) {
		r.Workspace.Keep(n.pkg, a.syntax)
	}
	return res, nil
}

// release empties the passes. Some linters hold on to theirs, which would keep
// all the syntax, types and SSA of every edit alive.
func (a *analysisState) release() {
	for _, pass := range a.passes {
		*pass.Pass = analysis.Pass{}
		*pass = Pass{}
	}
}

func (a *analysisState) prepare(res *result) (err error) {
	pkg := a.node.pkg
	a.sources = map[string]*workspace.File{}
	for _, f := range slices.Concat(pkg.Files, pkg.Ignored) {
		a.sources[f.Path] = f
	}
	for _, dep := range a.node.imports {
		a.importsHealth = max(a.importsHealth, dep.result.health)
	}
	a.syntax, err = a.Workspace.Parse(a.ctx, pkg, !a.node.apart)
	if rejected, ok := errors.AsType[*workspace.CgoError](err); ok {
		a.cgoFailed, res.fleeting = true, true
		plain := *pkg
		plain.Cgo = false
		a.syntax, err = a.Workspace.Parse(a.ctx, &plain, !a.node.apart)
		if !slices.ContainsFunc(a.syntax, func(s *workspace.Syntax) bool { return len(s.Errors) > 0 }) {
			res.errors = append(res.errors, a.compileError(cgoImport(a.syntax), rejected.Message))
		}
	}
	if err != nil {
		return err
	}
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.world = new(world)
	if a.importsHealth != unsound {
		if a.world, err = newWorld(a.node); err != nil {
			return err
		}
	}
	if a.indivisible = pkg.Immutable != "" || pkg.Cgo || slices.ContainsFunc(a.syntax, a.speaksForAnother); a.indivisible {
		res.files = nil
	}
	files := make([]*token.File, len(a.syntax))
	a.rewritten = make([]bool, len(a.syntax))
	for i, s := range a.syntax {
		files[i] = s.Token
		a.rewritten[i] = a.base == nil || a.indivisible || a.base.files[s.File.Path] != s.File.Hash
	}
	a.fset = a.world.fileSet(files)
	a.whole = sync.OnceValue(func() *unit { return a.newUnit(a.allFiles()) })
	a.shadow = sync.OnceValues(func() (Disk, error) { return a.makeShadow("unsaved", slices.Concat(pkg.Files, pkg.Unbuilt)) })
	a.vetted = sync.OnceValue(a.vetLineDirectives)
	return nil
}

// speaksForAnother reports whether a //line directive moves a file's issues to
// another of the package's, or a deprecation notice has no declaration of its own.
// staticcheck gives that to the next one, wherever it lies.
func (a *analysisState) speaksForAnother(s *workspace.Syntax) bool {
	return slices.ContainsFunc(s.LineDirectives(), func(d workspace.LineDirective) bool {
		return d.Filename != s.File.Path && a.sources[d.Filename] != nil
	}) || slices.ContainsFunc(s.AST.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		return ok && len(group.Specs) == 0 && strings.Contains(group.Doc.Text(), "Deprecated: ")
	})
}

func cgoImport(files []*workspace.Syntax) token.Position {
	for _, s := range files {
		for _, spec := range s.AST.Imports {
			if spec.Path.Value == `"C"` {
				return s.Token.PositionFor(spec.Pos(), false)
			}
		}
	}
	return token.Position{}
}

func (a *analysisState) allFiles() []bool { return slices.Repeat([]bool{true}, len(a.syntax)) }

func (a *analysisState) unitOf(edited []bool) *unit {
	if slices.Contains(edited, false) {
		return a.newUnit(edited)
	}
	return a.whole()
}

// unitFor returns the unit in which an analyzer gives the right answer.
func (a *analysisState) unitFor(analyzer *analysis.Analyzer) *unit {
	if a.linked[analyzer] {
		return a.whole()
	}
	return a.partial
}

func (a *analysisState) addErrors(res *result) {
	u := a.partial
	res.errors = append(res.errors, u.errors...)
	res.checkErrors = slices.Clip(res.errors)
	for _, problem := range a.node.pkg.Problems {
		res.errors = append(res.errors, a.compileError(problem.At, problem.Message))
	}
	res.health = u.health
	if a.cgoFailed {
		res.health = unsound
	}
	res.broken = res.health != sound
	res.health = max(res.health, a.importsHealth)
}

func (v *shown) reports(issue api.Issue) bool {
	return slices.ContainsFunc(v.reported, func(s *workspace.Syntax) bool { return s.File.Path == issue.Path })
}
