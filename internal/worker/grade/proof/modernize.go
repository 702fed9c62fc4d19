package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

var modernize = map[string]guard{
	"any":              always,
	"forvar":           dropsLoopCopy,
	"minmax":           choosesSameOperand,
	"rangeint":         countsToFixedLimit,
	"reflecttypefor":   spellsSameType,
	"slicesclip":       clips,
	"slicescontains":   searchesForFixedValue,
	"slicessort":       sortsTotally,
	"stringscut":       cutsElsewhere,
	"stringscutprefix": trimsSameString,
	"stringsseq":       splitsUnobserved,
}

func dropsLoopCopy(s *site) bool {
	copying := reported[*ast.AssignStmt](s)
	return copying != nil && !slices.ContainsFunc(copying.Lhs, func(e ast.Expr) bool {
		v, used := s.local(e)
		return v == nil || used.redeclared
	})
}

func choosesSameOperand(s *site) bool {
	stmt := reported[*ast.IfStmt](s)
	if stmt == nil { // the deletion of a function, which other builds may use
		return false
	}
	comparison, assign := stmt.Cond.(*ast.BinaryExpr), stmt.Body.List[0].(*ast.AssignStmt)
	target, operands := assign.Lhs[0], []ast.Expr{comparison.X, comparison.Y}
	if stmt.Else == nil && !s.foldsFirstValue(target, operands) {
		return false
	}
	return assign.Tok == token.ASSIGN && s.text(comparison.X) != s.text(comparison.Y) && isPath(target) && s.basic(target, totallyOrdered) && s.callFree(operands...) && !shifts(comparison) &&
		!slices.ContainsFunc(operands, func(e ast.Expr) bool { return !types.Identical(s.info.TypeOf(e), s.info.TypeOf(target)) }) &&
		s.restsOn(target, comparison)
}

// foldsFirstValue reports whether the assignment before an if can wait until the
// operands of the comparison have been read.
func (s *site) foldsFirstValue(target ast.Expr, operands []ast.Expr) bool {
	first := around[*ast.AssignStmt](s, s.Fix.Edits[0].Start)
	isTarget := func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && isPath(e) && types.ExprString(e) == types.ExprString(target)
	}
	others := slices.DeleteFunc(slices.Clone(operands), func(e ast.Expr) bool { return isTarget(e) })
	if first == nil || len(others) == 0 {
		return false
	}
	value := first.Rhs[0]
	for _, other := range others {
		// In a selector, the name may be a field's.
		if contains(other, isTarget) && !has[*ast.SelectorExpr](other) {
			return s.Flawed("it would read " + types.ExprString(target) + " before its assignment")
		}
		// Nothing but its name leads to a new variable, and a panic leaves no trace of it. Two panics could change places.
		fresh := first.Tok == token.DEFINE && s.private(value)
		if mentions(other, lastName(target)) || !fresh && !s.private(other) || s.constant(other) && s.constant(value) {
			return false
		}
	}
	return (is[*ast.Ident](target) || s.callFree(value)) && !shifts(value) && s.restsOn(value)
}

// lastName returns the name that a selector ends with, or the whole of any other expression.
func lastName(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return types.ExprString(e)
}

func countsToFixedLimit(s *site) bool {
	loop := reported[*ast.ForStmt](s)
	if loop == nil {
		return false
	}
	start, limit := loop.Init.(*ast.AssignStmt), loop.Cond.(*ast.BinaryExpr).Y
	if counter, used := s.local(start.Lhs[0]); start.Tok != token.DEFINE || counter == nil || used.writes != 1 || used.shared || s.leavesTrace(start.Rhs[0]) {
		return false
	}
	// A named 0 or 1 may have another value where int has another size.
	first := start.Rhs[0]
	if conversion, ok := first.(*ast.CallExpr); ok && s.info.Types[conversion.Fun].IsType() {
		first = conversion.Args[0]
	}
	if step, ok := loop.Post.(*ast.AssignStmt); ok && !literal(step.Rhs[0]) || !literal(first) || mentions(limit, types.ExprString(start.Lhs[0])) {
		return false
	}
	s.restsOn(start.Rhs[0], limit)
	if s.constant(limit) {
		return true
	}
	if length, ok := limit.(*ast.CallExpr); ok && callsBuiltin(s.info, length, "len") {
		limit = length.Args[0]
	}
	v, used := s.local(limit)
	return v != nil && v.Kind() != types.ResultVar && used.writes == 0 && !used.shared
}

func spellsSameType(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	operand, spelt := s.text(call.Args[0]), strings.TrimSuffix(strings.TrimPrefix(s.Fix.Edits[0].Text, "TypeFor["), "]")
	// In another build the type may be an interface, for which the two differ.
	s.restsOn(call.Args[0])
	if len(s.Fix.Edits) > 2 { // .Elem() goes too. Any other type may be incomplete, as C's are, and so no type argument.
		pointer, ok := s.info.TypeOf(call.Args[0]).(*types.Pointer)
		return ok && types.IsInterface(pointer.Elem()) && operand == "(*"+spelt+")(nil)"
	}
	return operand == spelt+"{}" || operand == "("+spelt+")(nil)"
}

func clips(s *site) bool {
	slice := replaced[*ast.SliceExpr](s, s.Fix.Edits[len(s.Fix.Edits)-1])
	if slice == nil {
		return false
	}
	list, ok := underlying(s.info.TypeOf(slice)).(*types.Slice)
	return ok && !isIncomplete(list.Elem()) && s.slicesSameValue(slice)
}

// isIncomplete reports whether the compiler may refuse a type as a type argument, as it does C's opaque ones.
func isIncomplete(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Name() == "NotInHeap" {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return isIncomplete(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return isIncomplete(field.Type()) })
	}
	return false
}

func searchesForFixedValue(s *site) bool {
	loop := reported[*ast.RangeStmt](s)
	if loop == nil {
		return false
	}
	comparison, ok := loop.Body.List[0].(*ast.IfStmt).Cond.(*ast.BinaryExpr)
	if !ok || !s.callFree(comparison) {
		return false
	}
	ofLoop := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && s.indexAt(id.Pos()).declaring[s.info.Uses[id]] == loop
	}
	element, needle := comparison.X, comparison.Y
	if contains(needle, ofLoop) {
		element, needle = needle, element
	}
	// The rule knows the slice in rows[i][i] only by its spelling.
	if index, ok := element.(*ast.IndexExpr); ok && contains(index.X, ofLoop) {
		return s.Flawed("it would search another slice, since a variable of the loop hides a name")
	}
	s.restOnResults(loop) // one form returns a bool in place of true and false
	// One form moves the search into the assignment of a flag before the loop.
	if start := s.Fix.Edits[0].Start; s.file.Token.Pos(start) < loop.Pos() {
		flag := around[*ast.AssignStmt](s, start)
		if flag == nil || flag.Tok != token.DEFINE || mentions(loop.X, types.ExprString(flag.Lhs[0])) || mentions(needle, types.ExprString(flag.Lhs[0])) {
			return false
		}
	}
	return s.private(needle) && s.restsOn(loop.X, needle)
}

func sortsTotally(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	slice, ok := underlying(s.info.TypeOf(call.Args[0])).(*types.Slice)
	if !ok {
		return false
	}
	element, ok := slice.Elem().Underlying().(*types.Basic)
	// In an index, a name could mean a parameter of the comparison.
	return ok && element.Info()&totallyOrdered != 0 && isPath(call.Args[0]) &&
		!s.leavesTrace(call.Args[1].(*ast.FuncLit).Type) && s.restsOn(call.Args[0])
}

// cutsElsewhere admits nothing. The rule takes s[i-1:] for s[i+1:].
func cutsElsewhere(s *site) bool {
	return slices.ContainsFunc(s.Fix.Edits, func(e api.Edit) bool {
		slice := replaced[*ast.SliceExpr](s, e)
		if slice == nil {
			return false
		}
		low, ok := slice.Low.(*ast.BinaryExpr)
		return ok && low.Op != token.ADD
	}) && s.Flawed("it would cut the string at another place")
}

func trimsSameString(s *site) bool {
	stmt := reported[*ast.IfStmt](s)
	if stmt == nil || stmt.Init != nil || !strings.HasPrefix(s.callee(stmt.Cond), "strings.") {
		return false
	}
	switch first := stmt.Body.List[0]; first.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt:
		args, trim := stmt.Cond.(*ast.CallExpr).Args, replaced[*ast.CallExpr](s, s.Fix.Edits[len(s.Fix.Edits)-1])
		intervenes := func(n ast.Node) bool { return is[*ast.FuncLit](n) || acts(s.info, n) && n.End() < trim.Pos() }
		return trim != nil && !s.measured(trim) && !contains(first, intervenes) && s.callFree(args...) && s.restsOn(args...)
	}
	return false
}

// blindToStack matches the functions that neither look at their callers nor recover.
var blindToStack = regexp.MustCompile(`^(?:\(\*strings\.Builder\)|strings|strconv|unicode|unicode/utf8)\.\w+$`)

// splitsUnobserved allows for the loop's body becoming a function that the iterator calls,
// and for the string being read meanwhile: it may lie on bytes that the body writes to.
func splitsUnobserved(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil || !strings.HasPrefix(s.callee(call), "strings.") {
		return false
	}
	loop, ok := s.parent(call).(*ast.RangeStmt)
	return ok && loop.Tok != token.ASSIGN && !s.storesSeen(loop) && !contains(loop.Body, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && holdsBytes(s.info.TypeOf(e)) {
			return true
		}
		inner, ok := n.(*ast.CallExpr)
		return ok && acts(s.info, inner) && !blindToStack.MatchString(s.callee(inner)) &&
			!callsBuiltin(s.info, inner, "append", "copy", "delete", "make", "max", "min", "new")
	})
}

// storesSeen reports whether others may see how a loop's body stores. As a function, it
// assigns variables and results one by one, before a later operand can panic.
func (s *site) storesSeen(loop *ast.RangeStmt) bool {
	fn, returns := enclosing[*ast.FuncDecl](s.indexAt(loop.Pos()), loop), contains(loop.Body, func(n ast.Node) bool { return is[*ast.ReturnStmt](n) })
	return fn == nil || contains(fn, func(n ast.Node) bool {
		signature, ok := n.(*ast.FuncType)
		return is[*ast.DeferStmt](n) || returns && ok && signature.Results.NumFields() > 0 && signature.Results.List[0].Names != nil
	})
}

// holdsBytes reports whether a type is a slice or an array of bytes, or points to such an array or a byte.
func holdsBytes(t types.Type) bool {
	if pointer, ok := underlying(t).(*types.Pointer); ok && is[*types.Array](pointer.Elem().Underlying()) {
		t = pointer.Elem()
	}
	container, ok := underlying(t).(interface{ Elem() types.Type })
	return ok && types.Identical(container.Elem().Underlying(), types.Typ[types.Byte])
}
