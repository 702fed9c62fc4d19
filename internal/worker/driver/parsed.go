package driver

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// parsed is one version of a package as syntax, among the types of its dependencies.
type parsed struct {
	pkg       *workspace.Package
	workspace *workspace.Workspace
	apart     bool // as the node is

	sources  map[string]*workspace.File // the Go files as people see them, by path
	syntax   []*workspace.Syntax
	unparsed []string // the paths of those with syntax errors
	// trees is held for writing by an analyzer that modifies syntax, and for
	// reading by everything else that runs beside it.
	trees *sync.RWMutex
	// cgoError is what cgo had against the files, which are then parsed as they are.
	cgoError *workspace.CgoError
	// indivisible says that nothing is reused file by file, from an earlier version or by a later one.
	indivisible bool

	importsHealth health
	world         *world
	fset          *token.FileSet

	shadow func() (Disk, error)
	vetted func() error

	takesImportedVariable func() bool
}

func (r *run) parse(n *node) (_ *parsed, err error) {
	pkg := n.pkg
	p := &parsed{pkg: pkg, workspace: r.config.Workspace, apart: n.apart, sources: map[string]*workspace.File{}, trees: r.config.Turns.syntax(pkg.Dir), world: new(world)}
	if n.apart {
		p.trees = new(sync.RWMutex)
	}
	for _, f := range slices.Concat(pkg.Files, pkg.Ignored) {
		p.sources[f.Path] = f
	}
	for _, dep := range n.imports {
		p.importsHealth = max(p.importsHealth, dep.result.health)
	}
	p.syntax, err = p.workspace.Parse(r.ctx, pkg, !n.apart)
	if errors.As(err, &p.cgoError) {
		plain := *pkg
		plain.Cgo = false
		p.syntax, err = p.workspace.Parse(r.ctx, &plain, !n.apart)
	}
	if err = cmp.Or(err, r.ctx.Err()); err != nil {
		return nil, err
	}
	if p.importsHealth != unsound {
		if p.world, err = newWorld(n); err != nil {
			return nil, err
		}
	}
	p.indivisible = pkg.Immutable != "" || pkg.Cgo || p.sharesNames() || slices.ContainsFunc(p.syntax, hasStrayNotice)
	files := make([]*token.File, len(p.syntax))
	for i, s := range p.syntax {
		files[i] = s.Token
		if len(s.Errors) > 0 {
			p.unparsed = append(p.unparsed, s.File.Path)
		}
	}
	p.fset = p.world.fileSet(files)
	p.shadow = sync.OnceValues(func() (Disk, error) { return p.makeShadow("unsaved", slices.Concat(pkg.Files, pkg.Unbuilt)) })
	p.vetted = sync.OnceValue(p.vetLineDirectives)
	p.takesImportedVariable = sync.OnceValue(p.findImportedVariable)
	return p, nil
}

func (p *parsed) contains(text string) bool {
	return slices.ContainsFunc(p.syntax, func(s *workspace.Syntax) bool { return bytes.Contains(s.File.Text, []byte(text)) })
}

// sharesNames reports whether //line directives give two of the package's files one
// name, so that linters take the issues of one for the other's.
func (p *parsed) sharesNames() bool {
	bearers := map[string]*workspace.Syntax{}
	for _, s := range p.syntax {
		for _, d := range s.LineDirectives() {
			if d.Filename != s.File.Path && p.sources[d.Filename] != nil || cmp.Or(bearers[d.Filename], s) != s {
				return true
			}
			bearers[d.Filename] = s
		}
	}
	return false
}

// hasStrayNotice reports whether a deprecation notice has no declaration of its own.
// staticcheck gives that to the next one, wherever it lies.
func hasStrayNotice(s *workspace.Syntax) bool {
	return slices.ContainsFunc(s.AST.Decls, func(decl ast.Decl) bool {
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
