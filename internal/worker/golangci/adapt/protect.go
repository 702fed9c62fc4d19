package adapt

import (
	"go/ast"
	"reflect"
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

// protectCopied is for staticcheck's CopyExpr. It puts the copies of type arguments into
// the original, and shares the members of a type literal, which then lose their parentheses.
func protectCopied(node ast.Node) (undos []func()) {
	switch node.(type) {
	case *ast.IndexListExpr:
		return protectFields(node)
	case *ast.StructType, *ast.InterfaceType:
		below := slices.Collect(ast.Preorder(node))
		if slices.ContainsFunc(below, func(n ast.Node) bool { _, ok := n.(*ast.ParenExpr); return ok }) {
			for _, n := range below {
				undos = append(undos, protectFields(n)...)
			}
		}
	}
	return undos
}

// protectFields notes the expressions that a node holds.
func protectFields(node ast.Node) (undos []func()) {
	for _, field := range reflect.ValueOf(node).Elem().Fields() {
		switch place := field.Addr().Interface().(type) {
		case *ast.Expr:
			e := *place
			undos = append(undos, func() { *place = e })
		case *[]ast.Expr:
			list := slices.Clone(*place)
			undos = append(undos, func() { copy(*place, list) })
		}
	}
	return undos
}

func nameOf(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
