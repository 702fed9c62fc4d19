package adapt

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/hotlint/hotlint/internal/worker/driver"
)

// aroundExhaustive: it lists missing constants by their token.Pos. Those from export
// data have no columns, and their files come in no fixed order.
func aroundExhaustive(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	own := *pass
	own.Report = func(d analysis.Diagnostic) {
		if says, list, _ := strings.Cut(d.Message, ": "); says == "missing cases in expression switch" || says == "missing keys in map literal" {
			if pkg := enumAt(pass, d.Pos).Obj().Pkg(); pkg != pass.Pkg {
				d.Message = says + ": " + inSourceOrder(pass.Fset, pkg, list)
			}
		}
		pass.Report(d)
	}
	return run(p, &own)
}

// enumAt returns the type of the switch's tag, or of the map literal's keys, that
// exhaustive has reported at a position.
func enumAt(pass *analysis.Pass, pos token.Pos) *types.Named {
	at, _ := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().FindByPos(pos, pos+1)
	for ; ; at = at.Parent() {
		switch node := at.Node().(type) {
		case *ast.SwitchStmt:
			return types.Unalias(pass.TypesInfo.TypeOf(node.Tag)).(*types.Named)
		case *ast.CompositeLit:
			t := pass.TypesInfo.TypeOf(node).Underlying()
			if pointer, ok := t.(*types.Pointer); ok { // its & is implied
				t = pointer.Elem().Underlying()
			}
			return types.Unalias(t.(*types.Map).Key()).(*types.Named)
		}
	}
}

// inSourceOrder sorts a list of a package's constants, such as "p.A|p.B, p.C", where
// those with one value are a group.
func inSourceOrder(fset *token.FileSet, pkg *types.Package, list string) string {
	places := map[string]token.Position{}
	for name := range strings.SplitSeq(strings.ReplaceAll(list, "|", ", "), ", ") {
		places[name] = fset.Position(pkg.Scope().Lookup(strings.TrimPrefix(name, pkg.Name()+".")).Pos())
	}
	bySource := func(a, b string) int {
		a, _, _ = strings.Cut(a, "|")
		b, _, _ = strings.Cut(b, "|")
		return cmp.Or(cmp.Compare(places[a].Filename, places[b].Filename), cmp.Compare(places[a].Line, places[b].Line), cmp.Compare(a, b))
	}
	groups := strings.Split(list, ", ")
	for i, group := range groups {
		groups[i] = strings.Join(slices.SortedFunc(strings.SplitSeq(group, "|"), bySource), "|")
	}
	slices.SortFunc(groups, bySource)
	return strings.Join(groups, ", ")
}
