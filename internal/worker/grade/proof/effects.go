package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"
)

// This file answers what evaluating an expression can do, and what can change its value.

func contains(root ast.Node, match func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if match(n) {
			return true
		}
	}
	return false
}

// has reports whether there is a node of a type in root.
func has[T ast.Node](root ast.Node) bool {
	return contains(root, func(n ast.Node) bool { return is[T](n) })
}

// acts reports whether a node is a receive or a call. Conversions, len and cap do not count.
func acts(info *types.Info, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.CallExpr:
		return !info.Types[n.Fun].IsType() && !callsBuiltin(info, n, "len", "cap")
	}
	return false
}

func callsBuiltin(info *types.Info, call *ast.CallExpr, names ...string) bool {
	builtin, ok := typeutil.Callee(info, call).(*types.Builtin)
	return ok && slices.Contains(names, builtin.Name())
}

// callee returns the full name of the declared function or method that an expression calls, or "".
func (s *site) callee(e ast.Expr) string {
	if call, ok := e.(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(s.info, call); fn != nil {
			return fn.FullName()
		}
	}
	return ""
}

// callFree reports whether the expressions change nothing. They may still panic.
func (s *site) callFree(list ...ast.Expr) bool {
	return !slices.ContainsFunc(list, func(e ast.Expr) bool {
		return contains(e, func(n ast.Node) bool { return acts(s.info, n) })
	})
}

// local returns the local variable that an expression names, or nil, and its usage.
func (s *site) local(e ast.Expr) (*types.Var, usage) {
	if id, ok := e.(*ast.Ident); ok {
		if v, ok := s.info.ObjectOf(id).(*types.Var); ok && isLocal(v) {
			return v, s.indexAt(id.Pos()).usage[v]
		}
	}
	return nil, usage{}
}

func (s *site) constant(e ast.Expr) bool { return s.info.Types[e].Value != nil }

// private reports whether an expression cannot panic, and no call can change its value.
func (s *site) private(e ast.Expr) bool {
	if s.constant(e) || s.info.Types[e].IsNil() {
		return true
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.private(e.X)
	case *ast.SelectorExpr:
		selection := s.info.Selections[e]
		return selection != nil && selection.Kind() == types.FieldVal && !selection.Indirect() && s.private(e.X)
	case *ast.BinaryExpr:
		return (e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL) && s.private(e.X) && s.private(e.Y)
	case *ast.CallExpr:
		if !callsBuiltin(s.info, e, "len") {
			return false
		}
		t := underlying(s.info.TypeOf(e.Args[0]))
		return (is[*types.Slice](t) || is[*types.Basic](t)) && s.private(e.Args[0])
	}
	v, used := s.local(e)
	if v == nil || used.shared {
		return false
	}
	// The function that declares a variable may write to it while a closure waits in a call,
	// if only by a return or by the next iteration of a range.
	closure := enclosing[*ast.FuncLit](s.indexAt(e.Pos()), e)
	return closure == nil || closure.Pos() < v.Pos()
}

// keepsOrder reports whether it makes no difference where in its statement the operand of
// a rewritten expression is evaluated. The language orders calls, but not the reading of
// a variable relative to a call that follows it, nor one panic relative to another.
func (s *site) keepsOrder(e, operand ast.Expr) bool {
	return s.private(operand) || s.precedesNoCall(e) && (s.hazards(operand) == 0 || s.panicsAlone(e))
}

func (s *site) precedesNoCall(e ast.Expr) bool {
	x := s.indexAt(e.Pos())
	return x.lastCall[x.statement(e)] < e.End()
}

// panicsAlone reports whether the rest of an expression's statement can neither panic
// nor be half done, as a composite literal that is built in place can.
func (s *site) panicsAlone(e ast.Expr) bool {
	x := s.indexAt(e.Pos())
	return x.hazards[x.statement(e)] == s.hazards(e)
}

func (s *site) hazards(e ast.Expr) (count int) {
	for n := range ast.Preorder(e) {
		if isHazard(s.info, n) {
			count++
		}
	}
	return count
}

// isHazard reports whether a node may panic outside a call, or is a composite literal.
// It goes by little but syntax, so that it holds in every build.
func isHazard(info *types.Info, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr, *ast.CompositeLit:
		return true
	case *ast.SelectorExpr:
		return info.Selections[n] != nil
	case *ast.CallExpr:
		return info.Types[n.Fun].IsType()
	case *ast.BinaryExpr:
		return slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR, token.EQL, token.NEQ}, n.Op) && !literal(n.Y)
	}
	return false
}

// slicesSameValue reports whether it makes no difference when and how often a slice expression's operand is read.
func (s *site) slicesSameValue(e *ast.SliceExpr) bool {
	return s.callFree(e) && s.keepsOrder(e, e.X) && s.restsOn(e.X)
}

// measured reports whether an expression is a part of an operand of range, len or cap,
// outside any call. If that is an array, only a call in it gets it evaluated.
func (s *site) measured(e ast.Expr) bool {
	operand, ok := s.parent(e).(ast.Expr)
	if !ok || acts(s.info, operand) {
		return false
	}
	call, ok := s.parent(operand).(*ast.CallExpr)
	return ok && callsBuiltin(s.info, call, "len", "cap") || is[*ast.RangeStmt](s.parent(operand)) || s.measured(operand)
}

// basic reports whether an expression has a basic type of one of the kinds. A type parameter has none.
func (s *site) basic(e ast.Expr, kinds types.BasicInfo) bool {
	t, ok := underlying(s.info.TypeOf(e)).(*types.Basic)
	return ok && t.Info()&kinds != 0
}

// totallyOrdered are the kinds without NaN, whose equal values cannot be told apart.
const totallyOrdered = types.IsInteger | types.IsString

// hasType reports whether an expression's type is spelt so, with full package paths.
func (s *site) hasType(e ast.Expr, spellings ...string) bool {
	t := s.info.TypeOf(e)
	return t != nil && slices.Contains(spellings, types.Unalias(t).String())
}

// literal reports whether an expression is a literal, perhaps negated.
func literal(e ast.Expr) bool {
	if negated, ok := e.(*ast.UnaryExpr); ok {
		e = negated.X
	}
	return is[*ast.BasicLit](e)
}

// shifts reports whether an expression has a shift, whose type can depend on its context.
func shifts(e ast.Expr) bool {
	return contains(e, func(n ast.Node) bool {
		binary, ok := n.(*ast.BinaryExpr)
		return ok && (binary.Op == token.SHL || binary.Op == token.SHR)
	})
}

// mentions reports whether an expression has an identifier with a name.
func mentions(e ast.Expr, name string) bool {
	return contains(e, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == name
	})
}

// stringLiteral returns the value of an expression that is one.
func stringLiteral(e ast.Expr) (value string, ok bool) {
	lit, ok := e.(*ast.BasicLit)
	if !ok || lit.Kind != token.STRING {
		return "", false
	}
	value, err := strconv.Unquote(lit.Value)
	return value, err == nil
}

// leavesTrace reports whether dropping an expression could take a package out of the program,
// or change the order of initialisation. A defined type's package stays, for its values' sake.
// But a type keeps nothing of the names in an array's length, an embedded interface or, if an alias, its type arguments.
func (s *site) leavesTrace(e ast.Expr) bool {
	return contains(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ArrayType:
			return n.Len != nil && !literal(n.Len)
		case *ast.InterfaceType:
			return n.Methods.NumFields() > 0
		case *ast.IndexExpr, *ast.IndexListExpr:
			return true
		}
		id, _ := n.(*ast.Ident)
		object := s.info.Uses[id]
		name, isType := object.(*types.TypeName)
		return object != nil && object.Pkg() != nil && object.Pkg() != s.pass.Pkg && (!isType || name.IsAlias())
	})
}
