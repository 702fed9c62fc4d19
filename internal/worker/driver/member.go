package driver

import (
	"go/token"
	"go/types"
	"path/filepath"
)

// member identifies a field, a parameter or an interface's method within its package.
// In source one such object can lie in several types, as after `type T S` or
// `var f = g`. Export data makes a copy for each, and all must have its facts.
type member struct {
	Name, File string
	Line       int
	Type       string // of a variable: an instance's differs, and is another object in source too
}

// memberOf returns the zero member for any other object.
func memberOf(fset *token.FileSet, object types.Object) member {
	var m member
	switch object := object.(type) {
	case *types.Var:
		if object.Parent() == object.Pkg().Scope() {
			return m
		}
		m.Type = object.Type().String()
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver == nil || !types.IsInterface(receiver.Type()) {
			return m
		}
	default:
		return m
	}
	at := fset.Position(object.Pos())
	m.Name, m.File, m.Line = object.Name(), filepath.Base(at.Filename), at.Line
	return m
}

// eachMember calls found with those that a package's export data spells out.
func eachMember(pkg *types.Package, found func(types.Object)) {
	var visit func(types.Type) // looks into a type as far as it has no name
	add := func(object types.Object) {
		found(object)
		visit(object.Type())
	}
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Struct:
			for field := range t.Fields() {
				add(field)
			}
		case *types.Interface:
			for method := range t.ExplicitMethods() {
				add(method)
			}
			for embedded := range t.EmbeddedTypes() {
				visit(embedded)
			}
		case *types.Signature:
			for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
				for v := range tuple.Variables() {
					add(v)
				}
			}
		case *types.Named:
			for argument := range t.TypeArgs().Types() {
				visit(argument)
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for _, name := range pkg.Scope().Names() {
		t := types.Unalias(pkg.Scope().Lookup(name).Type())
		visit(t)
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() == pkg {
			visit(t.Underlying())
		}
	}
}
