package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// This file has the guards of the linters with few safe rules.

var gocritic = map[string]guard{
	"unslice":     dropsSlicing,
	"wrapperFunc": comparesResult,
}

func dropsSlicing(s *site) bool {
	slice := replaced[*ast.SliceExpr](s, s.Fix.Edits[0])
	if slice == nil || s.constant(slice.X) {
		return false
	}
	// args[:]... keeps vet from taking a function for a printf wrapper.
	if call, ok := s.parent(slice).(*ast.CallExpr); ok && call.Ellipsis.IsValid() && !is[*types.Builtin](typeutil.Callee(s.info, call)) {
		return false
	}
	return s.slicesSameValue(slice)
}

// onlyReads matches the functions that neither keep their argument nor write to
// memory that it may share. A Buffer can slide its bytes, or those under a string, before it copies them.
var onlyReads = regexp.MustCompile(`^(?:unicode/utf8|regexp|\(\*regexp\.Regexp\)|\(\*strings\.Builder\))\.\w+$`)

func readsSameBytes(s *site) bool {
	call := replaced[*ast.CallExpr](s, s.Fix.Edits[0])
	if call == nil || !onlyReads.MatchString(s.callee(call)) {
		return false
	}
	// A type that embeds the receiver may have its own method of the new name.
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && s.info.Selections[method] != nil && len(s.info.Selections[method].Index()) > 1 {
		return false
	}
	// The rule knows a conversion only by its spelling.
	text := func(e ast.Expr) bool { return s.hasType(e, "string", "[]byte", "[]uint8") && s.restsOn(e) }
	convertsOther := func(n ast.Node) bool {
		inner, ok := n.(*ast.CallExpr)
		return ok && s.info.Types[inner.Fun].IsType() && (!text(inner) || !text(inner.Args[0]))
	}
	return s.callFree(call.Args...) && !contains(call, convertsOther) && s.restsOn(call.Fun)
}

// keysFields rests on the type, whose fields another build may order differently.
func keysFields(s *site) bool {
	lit := reported[*ast.CompositeLit](s)
	if lit == nil {
		return false
	}
	named := definedType(s.info.TypeOf(lit))
	if named == nil {
		return false
	}
	s.addPremise(named.Obj().Pkg(), named.Obj().Name())
	for lit != nil && lit.Type == nil {
		lit = enclosing[*ast.CompositeLit](s.indexAt(lit.Pos()), s.parent(lit))
	}
	return lit != nil && s.restsOn(lit.Type)
}

// namesHTTPConstant checks a method's case, which the rule ignores.
func namesHTTPConstant(s *site) bool {
	e := s.Fix.Edits[0]
	lit := replaced[*ast.BasicLit](s, e)
	if lit == nil || !importsHTTP(s) {
		return false
	}
	if method, ok := strings.CutPrefix(e.Text, "http.Method"); ok {
		value, _ := stringLiteral(lit)
		return value == strings.ToUpper(method)
	}
	return strings.HasPrefix(e.Text, "http.Status") && lit.Kind == token.INT
}
