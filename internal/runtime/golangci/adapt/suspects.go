package adapt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"honnef.co/go/tools/analysis/facts/nilness"

	"github.com/hotlint/hotlint/internal/runtime/driver"
)

// A suspect is a function that returns an interface which is never nil but may
// hold a nil. When that result is compared with nil, SA4023 reads the suspect's
// body, and those of its callees.

type isSuspect struct{}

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
				if fn := pass.TypesInfo.Defs[decl.Name].(*types.Func); hasSuspectResult(pass.Pass, fn) {
					pass.ExportObjectFact(fn, new(isSuspect))
				}
			}
		}
	}
	return nil, nil
}

func hasSuspectResult(pass *analysis.Pass, fn *types.Func) bool {
	results := fn.Signature().Results()
	for i := range results.Len() {
		if types.IsInterface(results.At(i).Type()) {
			n := pass.ResultOf[nilness.Analysis].(*nilness.Result).Nilness(fn, i)
			if n.Outer == nilness.NeverNil && (n.Inner == nilness.MaybeNil || n.Inner == nilness.AlwaysNil) {
				return true
			}
		}
	}
	return false
}

// suspectLink finds a declaration that may compare the result of one of the
// package's suspects with nil. SA4023 spares tests.
func suspectLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: !strings.HasSuffix(f.File.Path, "_test.go") && has(f.Root, func(at inspector.Cursor, id *ast.Ident) bool {
		fn, ok := f.Info.Uses[id].(*types.Func)
		return ok && fn.Pkg() == f.Types && f.HasFact(fn) && mayReachComparison(f.Info, at, map[types.Object]bool{})
	})}
}

// mayReachComparison follows a value, or the result of calling it, up through the
// expressions around it and through local variables. It has been through those seen.
func mayReachComparison(info *types.Info, value inspector.Cursor, seen map[types.Object]bool) bool {
	var targets []ast.Expr
	switch parent := value.Parent().Node().(type) {
	case *ast.BinaryExpr:
		return parent.Op == token.EQL || parent.Op == token.NEQ
	case *ast.SwitchStmt:
		return true
	case *ast.CallExpr:
		if parent.Fun == value.Node() || info.Types[parent.Fun].IsType() {
			return mayReachComparison(info, value.Parent(), seen)
		}
	case *ast.ParenExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		return mayReachComparison(info, value.Parent(), seen)
	case *ast.AssignStmt:
		if !slices.ContainsFunc(parent.Lhs, func(target ast.Expr) bool { return target == value.Node() }) {
			targets = parent.Lhs
		}
	case *ast.ValueSpec:
		for _, name := range parent.Names {
			targets = append(targets, name)
		}
	}
	return slices.ContainsFunc(targets, func(target ast.Expr) bool {
		holder := objectOf(info, target)
		if holder == nil || seen[holder] {
			return false
		}
		seen[holder] = true
		return has(enclosingDeclaration(value), func(at inspector.Cursor, id *ast.Ident) bool {
			return info.Uses[id] == holder && mayReachComparison(info, at, seen)
		})
	})
}
