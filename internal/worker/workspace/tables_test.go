package workspace

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestOnlyDataLeavesATable(t *testing.T) {
	for _, c := range []struct {
		kind, element string
		emptied       bool
	}{
		{"[]int", "-1", true},
		{"[9][2]string", `{"a", "b"}`, true},
		{"map[int]int", "1: 2", true},
		{"[...]int", "1", false},
		{"named", "1", false},
		{"[]int", "dep.Gone", false},
		{"[]pair", "{Gone: 1}", false},
		{"[]func()", "func() {}", false},
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; var x = "+c.kind+"{"+strings.Repeat(c.element+",", longTable)+"}", 0)
		testenv.Check(t, err)
		emptyTables(file)
		if left := file.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.CompositeLit).Elts; (left == nil) != c.emptied {
			t.Errorf("%s of %s keeps %d elements", c.kind, c.element, len(left))
		}
	}
}
