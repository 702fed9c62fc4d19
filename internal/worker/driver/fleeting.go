package driver

import (
	"go/ast"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// fleeting marks a result that something outside its key can change: a header or a
// library if cgo failed, or what a linter finds that Searches. It answers only until
// somebody has been given it. Dropping it sooner would lose the work that outlasts a
// request's budget, again and again.
type fleeting struct{ delivered atomic.Bool }

func (f *fleeting) isOver() bool { return f != nil && f.delivered.Load() }

// Deliver notes that the outcome has gone into an answer.
func (o *Outcome) Deliver() {
	if o.fleeting != nil {
		o.fleeting.delivered.Store(true)
	}
}

// lacksPackages reports whether an edited file has a name before a dot that is neither
// declared nor imported. It goes by syntax, since a broken package may have no types.
func (u *unit) lacksPackages() bool {
	if u.info != nil && u.health == sound {
		return false
	}
	declared := workspace.Names{}
	for _, s := range u.parsed.syntax {
		for _, decl := range s.AST.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				continue
			}
			for _, name := range gofile.Names(decl) {
				declared[name] = true
			}
		}
	}
	for _, s := range u.views[File].reported {
		for node := range ast.Preorder(s.AST) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil && !declared[id.Name] && !u.importsAs(s.AST, id.Name) {
					return true
				}
			}
		}
	}
	return false
}

func (u *unit) importsAs(file *ast.File, name string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		imported := strings.Trim(spec.Path.Value, "\"`")
		pkg := u.parsed.world.byPath[imported]
		return spec.Name.String() == name || spec.Name == nil && (pkg != nil && pkg.Name() == name || pkg == nil && path.Base(imported) == name)
	})
}
