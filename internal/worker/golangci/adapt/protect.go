package adapt

import (
	"go/ast"
	"slices"
)

// Each protector notes the nodes of a file that an analyzer may write to, and
// returns a function that undoes the writes, or nil if nothing is at risk.

// protectSwitchVariables is for errorlint, which renames the variable of a type
// switch in the clauses' bodies.
var protectSwitchVariables = protect(func(node ast.Node) (undos []func()) {
	if statement, ok := node.(*ast.TypeSwitchStmt); ok {
		if assign, ok := statement.Assign.(*ast.AssignStmt); ok {
			name := nameOf(assign.Lhs[0])
			for node := range ast.Preorder(statement.Body) {
				if id, ok := node.(*ast.Ident); ok && id.Name == name {
					undos = append(undos, func() { id.Name = name })
				}
			}
		}
	}
	return undos
})

// protectBounds is for prealloc, which adds a loop's other bounds to the arguments
// of min and max.
var protectBounds = protect(func(node ast.Node) []func() {
	if call, ok := node.(*ast.CallExpr); ok && (nameOf(call.Fun) == "min" || nameOf(call.Fun) == "max") {
		args := slices.Clone(call.Args)
		return []func(){func() { call.Args = args }}
	}
	return nil
})

// protectTypeArguments is for staticcheck's CopyExpr, which puts the copies of
// type arguments into the original.
var protectTypeArguments = protect(func(node ast.Node) []func() {
	if instance, ok := node.(*ast.IndexListExpr); ok {
		indices := slices.Clone(instance.Indices)
		return []func(){func() { copy(instance.Indices, indices) }}
	}
	return nil
})

func protect(note func(ast.Node) []func()) func(*ast.File) func() {
	return func(file *ast.File) func() {
		var undos []func()
		for node := range ast.Preorder(file) {
			undos = append(undos, note(node)...)
		}
		if len(undos) == 0 {
			return nil
		}
		return func() {
			for _, undo := range undos {
				undo()
			}
		}
	}
}

func nameOf(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
