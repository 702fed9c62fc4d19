package proof

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"regexp"
	"strings"
)

// This file has the flaws that a fix of any rule can have. Each function returns the reason, or "".

const losesParentheses = "it would lose parentheses that the expression needs"

// regrouping finds an expression that is replaced by one that binds too loosely for its place.
func (s *site) regrouping() string {
	for _, e := range s.Fix.Edits {
		if e.Start == e.End || !strings.ContainsAny(e.Text, "+-*/%&|^<>=!") || strings.HasPrefix(e.Text, "/") {
			continue
		}
		with, err := parser.ParseExpr(e.Text)
		if err != nil || precedence(with) == token.HighestPrec {
			continue
		}
		old := replaced[ast.Expr](s, e)
		if old == nil {
			continue
		}
		joinsStrings := s.info != nil && s.basic(old, types.IsString) && is[*ast.BinaryExpr](s.parent(old))
		if !joinsStrings && !fits(with, old, s.parent(old)) {
			return losesParentheses
		}
	}
	return ""
}

func precedence(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return e.Op.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr:
		return token.UnaryPrec
	}
	return token.HighestPrec
}

// fits reports whether an expression can take another's place in a parent without parentheses.
func fits(with, old ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		if binary, ok := with.(*ast.BinaryExpr); ok && binary.Op == parent.Op && associates(binary) {
			return true
		}
		return precedence(with) > precedence(parent) || precedence(with) == precedence(parent) && parent.X == old
	case *ast.UnaryExpr, *ast.StarExpr:
		return precedence(with) >= token.UnaryPrec
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr, *ast.CallExpr:
		return parent.Pos() != old.Pos()
	}
	return true
}

// associates reports whether grouping makes no difference to an operator: it is logical, or joins strings.
func associates(e *ast.BinaryExpr) bool {
	text := func(operand ast.Expr) bool {
		if inner, ok := operand.(*ast.BinaryExpr); ok {
			return associates(inner)
		}
		lit, ok := operand.(*ast.BasicLit)
		return ok && lit.Kind == token.STRING
	}
	return e.Op == token.LAND || e.Op == token.LOR || e.Op == token.ADD && (text(e.X) || text(e.Y))
}

// spread matches the end of a last argument that is spread.
var spread = regexp.MustCompile(`([\pL\d_]*[\pL\d_)\]}])\s*\.\.\.,?\s*\)`)

// lostSpread finds a slice that was spread over a call's parameters and is now passed as one value.
func (s *site) lostSpread() string {
	for _, e := range s.Fix.Edits {
		old := s.Old(e)
		if strings.Count(old, "...") <= strings.Count(e.Text, "...") || strings.Contains(old, "append(") {
			continue
		}
		for _, match := range spread.FindAllStringSubmatch(old, -1) {
			if strings.Contains(e.Text, match[1]+")") || strings.Contains(e.Text, match[1]+",") {
				return "it would lose the `...` after the last argument"
			}
		}
	}
	return ""
}

var builtinSince = map[string]string{"any": "go1.18", "min": "go1.21", "max": "go1.21"}

// newerBuiltin finds a name that an allowed release lacks. The type checker and the
// rules take a file with any //go:build go1.N line for Go 1.21 at least.
func (s *site) newerBuiltin() string {
	if s.info == nil || s.file.AST.GoVersion == "" {
		return ""
	}
	for _, e := range s.Fix.Edits {
		for _, name := range s.newBuiltins(e) {
			if since := builtinSince[name]; version.Compare(s.file.AST.GoVersion, since) < 0 && version.Compare(s.pass.Pkg.GoVersion(), since) < 0 {
				return "it needs a newer Go than go.mod declares: " + name + " requires " + since
			}
		}
	}
	return ""
}
