package proof

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var staticcheck = map[string]guard{
	"QF1001": negatesExactly,
	"QF1002": tagsSwitch,
	"QF1004": always,
	"QF1008": shortensSelector,
	"QF1011": infersSameType,
	"S1002":  dropsBoolLiteral,
	"S1003":  comparesResult,
	"S1004":  comparesResult,
	"S1005":  dropsBlank,
	"S1010":  dropsLength,
	"S1012":  subtractsTimes,
	"S1021":  always,
	"S1024":  subtractsTimes,
	"S1028":  wrapsNothing,
	"S1035":  dropsCanonicalKey,
	"S1036":  storesOtherElements,
	"S1039":  formatsString,
	"ST1013": importsHTTP,
	"ST1017": always,
	"ST1018": always,
	"ST1023": infersSameType,
}

func negatesExactly(s *site) bool {
	not := replaced[*ast.UnaryExpr](s, s.Fix.Edits[0])
	if not == nil {
		return false
	}
	simplifies, exact := strings.HasSuffix(s.Fix.Message, "simplify"), true
	for n := range ast.Preorder(not) {
		switch n.(type) {
		case *ast.IndexListExpr, *ast.StructType, *ast.InterfaceType, *ast.FuncType:
			exact = false // the rule simplifies these in the tree itself, for all of its fixes
		}
		binary, ok := n.(*ast.BinaryExpr)
		if !ok {
			continue
		}
		// Simplifying turns a-(b-c) into a-b-c.
		if right, ok := ast.Unparen(binary.Y).(*ast.BinaryExpr); ok && simplifies && right.Op == binary.Op && !associates(binary) {
			return s.Flawed(losesParentheses)
		}
		switch binary.Op {
		case token.LSS, token.LEQ, token.GTR, token.GEQ:
			exact = exact && s.basic(binary.X, totallyOrdered) && s.basic(binary.Y, totallyOrdered)
		}
	}
	// What vet makes of the whole condition depends on which operands are constants.
	return exact && !simplifies && s.restsOn(s.whole(not))
}

// tagsSwitch minds that equal constants in a tagged switch do not compile, and that
// only a literal has the same value in every build.
func tagsSwitch(s *site) bool {
	stmt := reported[*ast.SwitchStmt](s)
	if stmt == nil {
		return false
	}
	var tag ast.Expr
	compared, constants, named := map[string]bool{}, 0, false
	for _, clause := range stmt.Body.List {
		for _, cond := range clause.(*ast.CaseClause).List {
			s.restsOn(cond)
			for n := range ast.Preorder(cond) {
				binary, ok := n.(*ast.BinaryExpr)
				if !ok || binary.Op != token.EQL {
					continue
				}
				value, left, right := s.text(binary.Y), s.info.TypeOf(binary.X), s.info.TypeOf(binary.Y)
				slip := compared[value] || value == s.text(binary.X) || is[*types.Signature](left) // reported only in this form
				// For one such case the compiler makes an interface of each, with its own type.
				if slip || (is[*types.Interface](underlying(right)) || is[*types.TypeParam](types.Unalias(left))) && !types.Identical(left, right) {
					return false
				}
				if s.hazards(binary.X) > 0 && s.hazards(binary.Y) > 0 { // two panics could change places
					return false
				}
				tag, compared[value] = cmp.Or(tag, binary.X), true
				if s.constant(binary.Y) {
					constants, named = constants+1, named || !literal(binary.Y)
				}
			}
		}
	}
	return (!named || constants == 1) && isPath(tag) && !s.constant(tag) && !s.info.Types[tag].IsNil()
}

// isPath reports whether an expression is a name with any number of selectors.
func isPath(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isPath(selector.X)
	}
	return is[*ast.Ident](e)
}

func shortensSelector(s *site) bool {
	embedded := reported[*ast.SelectorExpr](s)
	if embedded == nil {
		return false
	}
	whole, ok := s.parent(embedded).(*ast.SelectorExpr)
	if !ok {
		return false
	}
	if call := enclosing[*ast.CallExpr](s.indexAt(whole.Pos()), whole); call != nil && callsBuiltin(s.info, call, "Offsetof") {
		return false
	}
	// The fixes for two embedded fields in a row each assume that the other field stays.
	if before, ok := embedded.X.(*ast.SelectorExpr); ok {
		if field, ok := s.info.Uses[before.Sel].(*types.Var); ok && field.Embedded() {
			return false
		}
	}
	s.restOnMember(s.info.TypeOf(embedded.X), whole.Sel.Name, map[*types.Named]bool{})
	return s.restsOn(whole)
}

func infersSameType(s *site) bool {
	spec := reported[*ast.ValueSpec](s)
	// With a blank name, the declaration is there to assert the type.
	if spec == nil || slices.ContainsFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == "_" }) {
		return false
	}
	return !s.leavesTrace(spec.Type) && !slices.ContainsFunc(spec.Values, func(value ast.Expr) bool {
		return shifts(value) || s.basic(value, types.IsBoolean) && !s.hasType(value, "bool")
	}) && s.restsOn(spec.Type) && s.restsOn(spec.Values...)
}

func dropsBoolLiteral(s *site) bool {
	comparison := replaced[*ast.BinaryExpr](s, s.Fix.Edits[0])
	if comparison == nil {
		return false
	}
	dropped, kept := comparison.X, comparison.Y
	if !s.constant(dropped) {
		dropped, kept = kept, dropped
	}
	id, _ := dropped.(*ast.Ident)
	if obj := s.info.Uses[id]; obj == nil || obj.Parent() != types.Universe {
		return false
	}
	if is[*ast.BinaryExpr](kept) { // the rule puts its ! before the first operand
		return (comparison.Op == token.EQL) != (id.Name == "true") && s.Flawed(losesParentheses)
	}
	// A comparison is a plain bool whatever the type of its operands.
	parent := s.parent(comparison)
	if !s.hasType(kept, "bool") && !isBranch(parent) || s.constant(comparison) {
		return false
	}
	// Vet sees a slip in `a == true && a == false`, and none in `a && !a`.
	whole := s.whole(comparison)
	if contains(whole, func(n ast.Node) bool {
		other, ok := n.(*ast.BinaryExpr)
		return ok && other != comparison && other.Op == comparison.Op && (s.text(other.X) == s.text(kept) || s.text(other.Y) == s.text(kept))
	}) {
		return false
	}
	return (s.keepsOrder(comparison, kept) || isBranch(s.parent(whole)) && s.precedesNoCall(comparison)) && s.restsOnUse(comparison)
}

func isBranch(n ast.Node) bool {
	return is[*ast.IfStmt](n) || is[*ast.ForStmt](n)
}

var comparedFunction = regexp.MustCompile(`^(?:strings|bytes)\.(?:Index(?:Any|Rune)?|Compare)$`)

// comparesResult checks the function, which some rules know only by its spelling.
func comparesResult(s *site) bool {
	comparison := replaced[*ast.BinaryExpr](s, s.Fix.Edits[0])
	return comparison != nil && comparedFunction.MatchString(s.callee(comparison.X)) && literal(comparison.Y) && s.restsOnUse(comparison)
}

// dropsBlank minds that a range over an array is evaluated only for a second
// variable. Without one, `range rows[5]` would no longer panic.
func dropsBlank(s *site) bool {
	loop := reported[*ast.RangeStmt](s)
	if loop == nil || loop.Value == nil || s.file.Token.Pos(s.issue.Offset) > loop.Value.Pos() || is[*ast.Ident](loop.X) {
		return true
	}
	operand := underlying(s.info.TypeOf(loop.X))
	return operand != nil && !is[*types.Array](operand) && !is[*types.Pointer](operand) && s.restsOn(loop.X)
}

func dropsLength(s *site) bool {
	length := replaced[*ast.CallExpr](s, s.Fix.Edits[0])
	if length == nil {
		return false
	}
	slice, ok := s.parent(length).(*ast.SliceExpr)
	return ok && s.slicesSameValue(slice) && !s.measured(slice)
}

func subtractsTimes(s *site) bool {
	call := replaced[*ast.CallExpr](s, s.Fix.Edits[0])
	if call == nil || len(call.Args) != 1 {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	other := call.Args[0]
	if s.issue.Analyzer == "S1024" {
		other = method.X
	}
	return s.hasType(other, "time.Time") && s.callFree(other) && s.restsOn(other)
}

var wrapVerb = regexp.MustCompile(`%[^\pL%]*w`)

func wrapsNothing(s *site) bool {
	outer := replaced[*ast.CallExpr](s, s.Fix.Edits[0])
	if outer == nil || len(outer.Args) != 1 {
		return false
	}
	inner, ok := outer.Args[0].(*ast.CallExpr)
	if !ok || inner.Ellipsis.IsValid() || len(inner.Args) == 0 {
		return false
	}
	format, ok := stringLiteral(inner.Args[0])
	return ok && !wrapVerb.MatchString(format)
}

func dropsCanonicalKey(s *site) bool {
	call := replaced[*ast.CallExpr](s, s.Fix.Edits[0])
	if call == nil {
		return false
	}
	method, ok := s.parent(call).(*ast.CallExpr)
	return ok && s.callFree(call.Args...) && (s.constant(call.Args[0]) || s.precedesNoCall(call)) && s.keepsOrder(call, call.Args[0]) && s.restsOn(method.Fun)
}

// storesOtherElements admits nothing. The rule takes append(list, v...) for the same as a list of v.
func storesOtherElements(s *site) bool {
	return strings.HasSuffix(s.Fix.Edits[0].Text, "...)") && s.Flawed("one branch spreads the slice and the other stores it as one element")
}

// importsHTTP keeps a constant from adding a large package, with its initialisation, to a program.
func importsHTTP(s *site) bool {
	return slices.ContainsFunc(s.file.AST.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"net/http"` })
}
