package adapt

import (
	"go/ast"
	"slices"
)

// Each protector is a driver.Traits.Protect: it notes what a node holds now.

// protectSwitchVariables is for errorlint, which renames the variable of a type
// switch in the clauses' bodies.
func protectSwitchVariables(node ast.Node) (undos []func()) {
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
}

// protectBounds is for prealloc, which adds a loop's other bounds to the arguments
// of min and max.
func protectBounds(node ast.Node) []func() {
	if call, ok := node.(*ast.CallExpr); ok && (nameOf(call.Fun) == "min" || nameOf(call.Fun) == "max") {
		args := slices.Clone(call.Args)
		return []func(){func() { call.Args = args }}
	}
	return nil
}

// protectTypeArguments is for staticcheck's CopyExpr, which puts the copies of
// type arguments into the original.
func protectTypeArguments(node ast.Node) []func() {
	if instance, ok := node.(*ast.IndexListExpr); ok {
		indices := slices.Clone(instance.Indices)
		return []func(){func() { copy(instance.Indices, indices) }}
	}
	return nil
}

func nameOf(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
