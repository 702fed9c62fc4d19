package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// index is what one walk of a top-level declaration tells. The findings in the
// declaration share it, so that none needs a walk of its own.
type index struct {
	parents  map[ast.Node]ast.Node
	starting map[token.Pos]ast.Node // the innermost node that starts there
	// lastCall is where each statement's or specification's last call or receive starts, or its send ends.
	lastCall map[ast.Node]token.Pos
	// hazards counts the nodes in each for which isHazard holds.
	hazards map[ast.Node]int

	locals    map[string][]types.Object // by name
	declaring map[types.Object]ast.Node // a local's statement, specification, field or clause
	usage     map[types.Object]usage
}

// usage is what becomes of a variable after its declaration.
type usage struct {
	writes     int
	redeclared bool // a := assigns to it
	shared     bool // its address may be taken, or another function writes to it
}

// indexes is the key under which a pass's results keep them, so that they are freed with it.
var indexes = new(analysis.Analyzer)

// indexAt returns the index of the declaration at a position. Between declarations it is empty.
func (s *site) indexAt(pos token.Pos) *index {
	decl := gofile.DeclarationFrom(s.file.AST, pos)
	if decl == nil || decl.Pos() > pos {
		return new(index)
	}
	all, _ := s.pass.ResultOf[indexes].(map[ast.Decl]*index)
	if all == nil {
		all = map[ast.Decl]*index{}
		s.pass.ResultOf[indexes] = all
	}
	if all[decl] == nil {
		all[decl] = newIndex(decl, s.info)
	}
	return all[decl]
}

func newIndex(decl ast.Decl, info *types.Info) *index {
	x := &index{
		parents: map[ast.Node]ast.Node{}, starting: map[token.Pos]ast.Node{}, lastCall: map[ast.Node]token.Pos{}, hazards: map[ast.Node]int{},
		locals: map[string][]types.Object{}, declaring: map[types.Object]ast.Node{}, usage: map[types.Object]usage{},
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			x.parents[n] = stack[len(stack)-1]
		}
		x.starting[n.Pos()] = n
		if info != nil {
			x.note(n, info)
		}
		return true
	})
	return x
}

func (x *index) note(n ast.Node, info *types.Info) {
	declare := func(obj types.Object, by ast.Node) {
		if isLocal(obj) {
			x.locals[obj.Name()], x.declaring[obj] = append(x.locals[obj.Name()], obj), by
		}
	}
	if acts(info, n) {
		stmt := x.statement(n)
		x.lastCall[stmt] = max(x.lastCall[stmt], n.Pos())
	}
	if isHazard(info, n) {
		x.hazards[x.statement(n)]++
	}
	switch n := n.(type) {
	case *ast.SendStmt: // one that waits may read its variable only when that ends
		x.lastCall[n] = n.End()
	case *ast.CaseClause:
		declare(info.Implicits[n], n)
	case *ast.Ident:
		declare(info.Defs[n], x.parents[n])
		if v, ok := info.Uses[n].(*types.Var); ok && isLocal(v) {
			x.noteUse(n, v, info)
		}
	}
}

func isLocal(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope()
}

func (x *index) noteUse(id *ast.Ident, v *types.Var, info *types.Info) {
	u, written := x.usage[v], false
	// Whatever is done to a field or to an array's element is done to the variable.
	for part := ast.Expr(id); part != nil; {
		e, t := part, underlying(info.TypeOf(part))
		part = nil
		inline := !is[*types.Slice](t) && !is[*types.Map](t) && !is[*types.Pointer](t) && !is[*types.Basic](t)
		switch parent := x.parents[e].(type) {
		case *ast.ParenExpr:
			part = parent
		case *ast.IndexExpr:
			if parent.X == e && inline {
				part = parent
			}
		case *ast.SliceExpr:
			u.shared = u.shared || parent.X == e && inline
		case *ast.SelectorExpr:
			switch {
			case is[*types.Pointer](t):
			case is[*types.Func](info.Uses[parent.Sel]): // in some build, the method may take a pointer
				u.shared = true
			default:
				part = parent
			}
		case *ast.UnaryExpr:
			u.shared = u.shared || parent.Op == token.AND
		case *ast.AssignStmt:
			written = slices.Contains(parent.Lhs, e)
			u.redeclared = u.redeclared || written && parent.Tok == token.DEFINE
		case *ast.RangeStmt:
			written = parent.X != e
		case *ast.IncDecStmt:
			written = true
		}
	}
	if written {
		u.writes++
		closure := enclosing[*ast.FuncLit](x, id)
		u.shared = u.shared || closure != nil && v.Pos() < closure.Pos()
	}
	x.usage[v] = u
}

// statement returns the statement or specification that a node is part of.
func (x *index) statement(n ast.Node) ast.Node {
	for n != nil && !is[ast.Stmt](n) && !is[ast.Spec](n) {
		n = x.parents[n]
	}
	return n
}

// enclosing returns the nearest node of a type, starting with n, or nil.
func enclosing[T ast.Node](x *index, n ast.Node) (found T) {
	for ; n != nil; n = x.parents[n] {
		if found, ok := n.(T); ok {
			return found
		}
	}
	return found
}

// reported returns the nearest node of a type around the start of the issue, or nil.
func reported[T ast.Node](s *site) T { return around[T](s, s.issue.Offset) }

// around returns the nearest node of a type around what starts at an offset, or nil.
func around[T ast.Node](s *site, offset int) T {
	pos := s.file.Token.Pos(offset)
	x := s.indexAt(pos)
	return enclosing[T](x, x.starting[pos])
}

// replaced returns the node of a type whose text an edit replaces exactly, or nil.
func replaced[T ast.Node](s *site, e api.Edit) (found T) {
	pos, end := s.file.Token.Pos(e.Start), s.file.Token.Pos(e.End)
	x := s.indexAt(pos)
	for n := x.starting[pos]; n != nil && n.Pos() == pos; n = x.parents[n] {
		if found, ok := n.(T); ok && n.End() == end {
			return found
		}
	}
	return found
}

func (s *site) parent(n ast.Node) ast.Node { return s.indexAt(n.Pos()).parents[n] }

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// underlying allows for the missing types of code that does not compile.
func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}
