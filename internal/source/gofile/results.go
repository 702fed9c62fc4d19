package gofile

import (
	"go/ast"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// HidesResult reports whether a local name hides one of its function's results where
// an edit lies. A bare return does not compile there.
func (f *File) HidesResult(e api.Edit) bool {
	around := f.Around(e)
	function := slices.IndexFunc(around, func(n ast.Node) bool { return signatureOf(n) != nil })
	if function < 1 || signatureOf(around[function]).Results == nil {
		return false
	}
	var results []string
	for _, field := range signatureOf(around[function]).Results.List {
		for _, name := range field.Names {
			results = append(results, name.Name)
		}
	}
	hidden := false
	ast.Inspect(around[function-1], func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			hidden = hidden || n.Obj != nil && n.Obj.Pos() == n.Pos() && n.Name != "_" && slices.Contains(results, n.Name)
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt,
			*ast.CaseClause, *ast.CommClause, *ast.FuncLit:
			return slices.Contains(around, n)
		}
		return n != nil && f.Span(n).Start < e.Start
	})
	return hidden
}

// InRange reports whether an edit lies in a range loop of its own function. Over an iterator,
// a return that lists the results writes to them, and may race with a goroutine that shares them.
func (f *File) InRange(e api.Edit) bool {
	for _, n := range f.Around(e) {
		if _, ok := n.(*ast.RangeStmt); ok || signatureOf(n) != nil {
			return ok
		}
	}
	return false
}

// signatureOf returns nil for a node that is no function.
func signatureOf(n ast.Node) *ast.FuncType {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type
	case *ast.FuncLit:
		return n.Type
	}
	return nil
}
