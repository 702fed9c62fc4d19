package adapt

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"honnef.co/go/tools/analysis/facts/nilness"

	"github.com/hotlint/hotlint/internal/worker/driver"
)

// A suspect is a function that returns an interface which is never nil but may
// hold a nil. When that result is compared with nil, SA4023 reads the suspect's
// body, and those of its callees.

type isSuspect struct{ Results []int } // the indexes of such results

func (*isSuspect) AFact() {}

var suspectsAnalyzer = &analysis.Analyzer{
	Name:      "suspects",
	Doc:       "marks the functions whose bodies SA4023 may read",
	Requires:  []*analysis.Analyzer{nilness.Analysis},
	FactTypes: []analysis.Fact{new(isSuspect)},
}

func findSuspects(pass *driver.Pass) (any, error) {
	for _, s := range pass.Edited {
		for _, decl := range s.AST.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				fn := pass.TypesInfo.Defs[decl.Name].(*types.Func)
				if results := suspectResults(pass.Pass, fn); len(results) > 0 {
					pass.ExportObjectFact(fn, &isSuspect{results})
				}
			}
		}
	}
	return nil, nil
}

func suspectResults(pass *analysis.Pass, fn *types.Func) (indexes []int) {
	results := fn.Signature().Results()
	for i := range results.Len() {
		if types.IsInterface(results.At(i).Type()) {
			n := pass.ResultOf[nilness.Analysis].(*nilness.Result).Nilness(fn, i)
			if n.Outer == nilness.NeverNil && (n.Inner == nilness.MaybeNil || n.Inner == nilness.AlwaysNil) {
				indexes = append(indexes, i)
			}
		}
	}
	return indexes
}

// suspectLink finds a declaration that may compare the result of one of the
// package's suspects with nil. SA4023 spares tests.
func suspectLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: !strings.HasSuffix(f.File.Path, "_test.go") && has(f.Root, func(at inspector.Cursor, id *ast.Ident) bool {
		fn, ok := f.Info.Uses[id].(*types.Func)
		if !ok || fn.Pkg() != f.Types {
			return false
		}
		suspect, ok := f.Fact(fn).(*isSuspect)
		return ok && (&flow{f.Info, suspect.Results, map[types.Object]bool{}}).mayReachComparison(at)
	})}
}

// flow follows a suspect, and its results, through one declaration.
type flow struct {
	info    *types.Info
	results []int
	seen    map[types.Object]bool // the variables that hold either
}

func (f *flow) mayReachComparison(value inspector.Cursor) bool {
	parent := value.Parent()
	switch kind, i := value.ParentEdge(); kind {
	case edge.BinaryExpr_X, edge.BinaryExpr_Y, edge.SwitchStmt_Tag, edge.CaseClause_List:
		return types.IsInterface(f.info.TypeOf(value.Node().(ast.Expr)))
	case edge.UnaryExpr_X: // SSA sees through a local pointer
		return true
	case edge.CallExpr_Fun, edge.ParenExpr_X, edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.IndexListExpr_X:
		return f.mayReachComparison(parent)
	case edge.CallExpr_Args:
		callee := parent.Node().(*ast.CallExpr).Fun
		return objectOf(f.info, ast.Unparen(callee)) == types.Universe.Lookup("new") || f.info.Types[callee].IsType() && f.mayReachComparison(parent)
	case edge.AssignStmt_Rhs:
		assign := parent.Node().(*ast.AssignStmt)
		return f.throughVariables(parent, len(assign.Lhs) > len(assign.Rhs), i, assign.Lhs)
	case edge.ValueSpec_Values:
		spec := parent.Node().(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
		}
		return f.throughVariables(parent, len(names) > len(spec.Values), i, names)
	}
	return false
}

// throughVariables follows an assignment of all of a call's results, or else of one value.
func (f *flow) throughVariables(assignment inspector.Cursor, allResults bool, value int, targets []ast.Expr) bool {
	indexes := []int{value}
	if allResults {
		indexes = f.results
	}
	return slices.ContainsFunc(indexes, func(i int) bool {
		target := ast.Unparen(targets[min(i, len(targets)-1)]) // a variable may come to hold another function
		if _, throughPointer := target.(*ast.StarExpr); throughPointer {
			return true
		}
		holder := objectOf(f.info, target)
		if holder == nil || f.seen[holder] {
			return false
		}
		f.seen[holder] = true
		return has(enclosingDeclaration(assignment), func(at inspector.Cursor, id *ast.Ident) bool {
			return f.info.Uses[id] == holder && f.mayReachComparison(at)
		})
	})
}
