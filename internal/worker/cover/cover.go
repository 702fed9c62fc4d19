// Package cover turns the point at which a linter reports into the range of code
// that it means.
package cover

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotlint/hotlint/internal/api"
)

// Operand returns the range from at up to end or, if end is zero, that of the
// token or operand at that place. The range always includes at.
func (t *Text) Operand(at, end api.Position) api.Range { return t.cover(at, end, oneOperand) }

// Expression is like Operand, but takes in the largest expression or simple
// statement that starts there.
func (t *Text) Expression(at, end api.Position) api.Range { return t.cover(at, end, wholeExpression) }

// extent says how much of the code at a point a report is about.
type extent int

const (
	wholeExpression extent = iota // the largest expression or simple statement that starts there
	oneOperand                    // the name or literal there
	oneWord                       // the word there, even inside a comment, a string or a name
	wholeLine
)

// extents lists the linters whose points are not about a whole expression.
var extents = map[string]extent{
	"asciicheck": oneOperand, "goconst": oneOperand, "gosmopolitan": oneOperand, "ineffassign": oneOperand,
	"mnd": oneOperand, "predeclared": oneOperand, "varnamelen": oneOperand, "wastedassign": oneOperand,
	"bidichk": oneWord, "misspell": oneWord,
	"gomoddirectives": wholeLine, "lll": wholeLine, "goheader": wholeLine,
	"gci": wholeLine, "gofmt": wholeLine, "gofumpt": wholeLine, "goimports": wholeLine, "golines": wholeLine, "swaggo": wholeLine,
}

// Issue returns the range that an issue of its linter is about.
func (t *Text) Issue(issue *api.Issue) api.Range {
	at := api.Position{Line: issue.Line, Column: issue.Column}
	end := api.Position{Line: issue.EndLine, Column: issue.EndColumn}
	if issue.Column == 0 && issue.LineTo > issue.Line && issue.LineTo <= t.lines.LineCount() {
		_, last := t.lines.Bounds(issue.LineTo)
		end = t.lines.Position(last)
	}
	return t.cover(at, end, extents[issue.Linter])
}

func (t *Text) cover(at, end api.Position, how extent) api.Range {
	if at.Column == 0 {
		how = wholeLine
	}
	at = api.Position{Line: max(at.Line, 1), Column: max(at.Column, 1)}
	if at.Line > t.lines.LineCount() { // a //line directive can point anywhere
		return api.Range{Start: at, End: at}
	}
	point := t.lines.Offset(at)
	from, to := point, point
	if end.Line > 0 {
		to = t.lines.Offset(end)
	}
	if to <= point {
		from, to = t.around(point, at.Line, how)
	}
	r := api.Range{Start: t.lines.Position(from), End: t.lines.Position(to)}
	r.StartLine, r.StartCut = t.quote(from)
	r.EndLine, r.EndCut = t.quote(to)
	if r.End.Line == at.Line && r.End.Column < at.Column { // some linters count past the line's end
		r.End = at
	}
	return r
}

// around finds the code that a point stands for, within the point's line.
func (t *Text) around(point, line int, how extent) (from, to int) {
	start, end := t.lines.Bounds(line)
	indent := end - len(strings.TrimLeft(t.text[start:end], " \t"))
	if how == wholeLine || point == end || point < indent {
		return min(point, indent), end
	}
	from, to = t.word(point)
	if how == oneWord {
		return point, to
	}
	if node := t.nodeAt(token.Pos(base+point), how); node.pos.IsValid() {
		from, to = int(node.pos)-base, int(node.end)-base
	}
	return min(max(from, indent), point), min(max(to, point+1), end)
}

// word returns the run of letters and digits at a point, or else one character.
func (t *Text) word(point int) (from, to int) {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	if first, size := utf8.DecodeRuneInString(t.text[point:]); apart(first) {
		return point, point + size
	}
	before := strings.TrimRightFunc(t.text[:point], func(r rune) bool { return !apart(r) })
	after := strings.TrimLeftFunc(t.text[point:], func(r rune) bool { return !apart(r) })
	return len(before), len(t.text) - len(after)
}

// nodeAt returns the syntax that a point stands for, or zero if only the word
// there can be told.
func (t *Text) nodeAt(point token.Pos, how extent) span {
	if t.syntax == nil {
		t.syntax = parseSyntax(t.text)
	}
	if comment := t.syntax.commentAt(point); comment != nil {
		return spanOf(comment)
	}
	node := t.syntax.innermost(point)
	if node == nil {
		return span{}
	}
	for how != oneOperand && node.parent != nil && node.parent.pos == point && continues(node.parent.Node) {
		node = node.parent
	}
	return head(node, point)
}

// continues reports whether a node is the rest of the expression it starts with.
func continues(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		return false
	case *ast.AssignStmt: // a report on a new name is about that name
		return node.Tok != token.DEFINE
	case ast.Expr, *ast.IncDecStmt, *ast.SendStmt, *ast.ImportSpec, *ast.FuncDecl:
		return true
	}
	return false
}

// head returns a node without its body.
func head(whole *syntaxNode, point token.Pos) span {
	switch node := whole.Node.(type) {
	case *ast.File:
		if point < node.Name.End() {
			return span{node.Package, node.Name.End()}
		}
		return span{}
	case *ast.BlockStmt, *ast.BadDecl, *ast.BadStmt, *ast.BadExpr:
		return span{}
	case *ast.FuncDecl:
		return span{node.Pos(), node.Type.End()}
	case *ast.FuncLit:
		return span{node.Pos(), node.Type.End()}
	}
	return whole.span
}
