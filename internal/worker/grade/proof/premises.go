package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/api"
)

// maxFollowed bounds the work for one fix. Real types come through a few variables at most.
const maxFollowed = 32

// restsOn records the declarations from which the expressions get their types. It returns
// true, so that a guard can end with it. No guard may rely on a named constant's value,
// which can follow from the size of a word in ways that premises do not show.
func (s *site) restsOn(list ...ast.Expr) bool {
	for _, e := range list {
		if e != nil {
			ast.Inspect(e, s.visitPremise)
		}
	}
	return true
}

func (s *site) visitPremise(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		s.restOnObject(s.info.Uses[n], n)
	case *ast.SelectorExpr:
		// The type in which a member is looked up may be another package's than the member, and so may those in between.
		if selection := s.info.Selections[n]; selection != nil && len(selection.Index()) > 1 {
			s.restOnMember(selection.Recv(), n.Sel.Name, map[*types.Named]bool{})
		} else if selection != nil {
			if named := definedType(selection.Recv()); named != nil {
				s.addPremise(named.Obj().Pkg(), "."+n.Sel.Name)
			}
		}
	case *ast.CompositeLit:
		return !s.restsOn(n.Type)
	case *ast.FuncLit:
		return !s.restsOn(n.Type)
	case *ast.CallExpr:
		// Such a function's arguments have no say in the type. A conversion's decides whether it is a constant.
		if fn, ok := typeutil.Callee(s.info, n).(*types.Func); ok && fn.Signature().TypeParams() == nil {
			return !s.restsOn(n.Fun)
		}
	}
	return true
}

func (s *site) restOnObject(obj types.Object, use *ast.Ident) {
	switch {
	case obj == nil, is[*types.PkgName](obj):
	case obj.Parent() == types.Universe:
		s.addPremise(s.pass.Pkg, obj.Name())
	case obj.Pkg() != nil && obj.Pkg().Scope().Lookup(obj.Name()) == obj:
		s.addPremise(obj.Pkg(), obj.Name())
	case !isLocal(obj):
		s.addPremise(obj.Pkg(), "."+obj.Name())
	case slices.Contains(s.followed, obj):
	case len(s.followed) == maxFollowed:
		s.unfounded = true
	default:
		s.followed = append(s.followed, obj)
		s.restOnDeclaration(s.indexAt(use.Pos()).declaring[obj])
	}
}

func (s *site) restOnDeclaration(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		s.restsOn(n.Rhs...)
	case *ast.RangeStmt:
		s.restsOn(n.X)
	case *ast.Field:
		s.restsOn(n.Type)
	case *ast.TypeSpec:
		s.restsOn(n.Type)
	case *ast.ValueSpec:
		s.restsOn(n.Type)
		s.restsOn(n.Values...)
		s.unfounded = s.unfounded || n.Type == nil && n.Values == nil // a constant that repeats the one above
	case *ast.CaseClause:
		s.restsOn(n.List...)
		if len(n.List) != 1 {
			s.restOnDeclaration(enclosing[*ast.TypeSwitchStmt](s.indexAt(n.Pos()), n).Assign)
		}
	default:
		s.unfounded = true
	}
}

// restOnMember allows for another build giving a member of that name to a type, or
// to any that it embeds.
func (s *site) restOnMember(t types.Type, name string, seen map[*types.Named]bool) {
	if pointer, ok := underlying(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named := definedType(t); named != nil {
		if seen[named.Origin()] {
			return
		}
		seen[named.Origin()] = true
		s.addPremise(named.Obj().Pkg(), named.Obj().Name())
		s.addPremise(named.Obj().Pkg(), "."+name)
	}
	if fields, ok := underlying(t).(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Embedded() {
				s.restOnMember(field.Type(), name, seen)
			}
		}
	}
}

// whole returns the operation or parentheses that an expression is last part of, or the expression.
func (s *site) whole(e ast.Expr) ast.Expr {
	switch parent := s.parent(e).(type) {
	case *ast.ParenExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		return s.whole(parent.(ast.Expr))
	}
	return e
}

// mayBeConstant reports whether a string can become a constant where it stands. Elsewhere
// that can make a duplicate case or key, a shorter []byte, or a package's variable that is
// set before its turn, or by the linker's -X.
func (s *site) mayBeConstant(e ast.Expr) bool {
	if e = s.whole(e); enclosing[*ast.BlockStmt](s.indexAt(e.Pos()), e) == nil {
		return false
	}
	switch parent := s.parent(e).(type) {
	case *ast.KeyValueExpr:
		return parent.Value == e
	case *ast.CallExpr:
		// Vet judges a constant argument by the bodies behind the call, which any file may decide.
		signature, _ := underlying(s.info.TypeOf(parent.Fun)).(*types.Signature)
		if callee := typeutil.Callee(s.info, parent); callee != nil && signature != nil && signature.Variadic() {
			s.addPremise(callee.Pkg(), "")
		}
		return acts(s.info, parent) && !callsBuiltin(s.info, parent, "min", "max")
	case *ast.ValueSpec, *ast.AssignStmt, *ast.ReturnStmt, *ast.CompositeLit:
		return true
	}
	return false
}

// restsOnUse is for a comparison that becomes a bool, which a defined boolean type does not take.
func (s *site) restsOnUse(comparison ast.Expr) bool {
	e := s.whole(comparison)
	switch s.parent(e).(type) {
	case *ast.IfStmt, *ast.ForStmt:
	case *ast.ReturnStmt:
		s.restOnResults(e)
	default:
		s.addPremise(s.pass.Pkg, "")
	}
	return s.restsOn(e)
}

// restOnResults is for the result types of the function around a node.
func (s *site) restOnResults(n ast.Node) {
	x := s.indexAt(n.Pos())
	if closure := enclosing[*ast.FuncLit](x, n); closure != nil {
		s.restsOn(&ast.FuncType{Results: closure.Type.Results})
	} else {
		s.restsOn(&ast.FuncType{Results: enclosing[*ast.FuncDecl](x, n).Type.Results})
	}
}

func (s *site) addPremise(pkg *types.Package, name string) {
	if pkg == nil {
		return
	}
	premise := api.Premise{Name: name}
	if pkg != s.pass.Pkg {
		premise.Package = pkg.Path()
	}
	if !slices.Contains(s.premises, premise) {
		s.premises = append(s.premises, premise)
	}
}

// definedType returns the defined type that t is or points to, or nil.
func definedType(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
