package workspace

import (
	"go/ast"
	"go/token"
	"slices"
)

// longTable is the least number of elements that is worth leaving out.
const longTable = 8

// emptyTables takes the data out of the long literals in a dependency's variables. It
// is costly to type-check, and says nothing to importers.
func emptyTables(file *ast.File) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			for node := range ast.Preorder(decl) {
				if literal, ok := node.(*ast.CompositeLit); ok && len(literal.Elts) >= longTable && isTable(literal) {
					literal.Elts = nil
				}
			}
		}
	}
}

// isTable reports whether a literal names nothing, and its type does not depend on its elements.
func isTable(literal *ast.CompositeLit) bool {
	switch t := literal.Type.(type) {
	case *ast.ArrayType:
		_, counted := t.Len.(*ast.Ellipsis)
		return !counted && allData(literal.Elts)
	case *ast.MapType:
		return allData(literal.Elts)
	}
	return false
}

func allData(elements []ast.Expr) bool {
	return !slices.ContainsFunc(elements, func(e ast.Expr) bool { return !isData(e) })
}

func isData(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		return isData(e.X)
	case *ast.KeyValueExpr:
		return isData(e.Key) && isData(e.Value)
	case *ast.CompositeLit:
		return e.Type == nil && allData(e.Elts)
	}
	return false
}
