package driver

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/hotlint/hotlint/internal/runtime/store"
	"github.com/hotlint/hotlint/internal/runtime/workspace"
	"github.com/hotlint/hotlint/internal/source"
)

// instantiation says how code instantiates the package's own generics. A cycle of
// those in which a type grows is an error that go/types finds only with all bodies.
type instantiation int

const (
	instantiatesNothing instantiation = iota
	passesTypes                       // with type parameters as they are
	growsTypes                        // with types that may be built from them
)

// generics is about those of a file's generic declarations that instantiate any.
type generics struct {
	most instantiation
	text source.Hash
}

func (u *unit) genericsOf(s *workspace.Syntax) (g generics) {
	text := new(store.Key)
	for _, decl := range s.AST.Decls {
		if most := u.instantiationIn(decl); most != instantiatesNothing {
			g.most = max(g.most, most)
			text.AddHash(textOf(s, decl))
		}
	}
	g.text = text.Sum()
	return g
}

func (u *unit) instantiationIn(decl ast.Decl) (most instantiation) {
	if !u.isGeneric(decl) {
		return instantiatesNothing
	}
	for node := range ast.Preorder(decl) {
		id, _ := node.(*ast.Ident)
		if instance, ok := u.info.Instances[id]; ok && u.info.Uses[id] != nil && u.info.Uses[id].Pkg() == u.pkg {
			for argument := range instance.TypeArgs.Types() {
				most = max(most, instantiationBy(argument))
			}
		}
	}
	return most
}

func (u *unit) isGeneric(decl ast.Decl) bool {
	if decl, ok := decl.(*ast.FuncDecl); ok {
		return isGenericFunction(u.info.Defs[decl.Name])
	}
	declaration, ok := decl.(*ast.GenDecl)
	return ok && slices.ContainsFunc(declaration.Specs, func(spec ast.Spec) bool {
		typeSpec, ok := spec.(*ast.TypeSpec)
		return ok && typeSpec.TypeParams != nil
	})
}

func instantiationBy(argument types.Type) instantiation {
	switch t := types.Unalias(argument).(type) {
	case *types.TypeParam:
		return passesTypes
	case *types.Basic:
		return instantiatesNothing
	case *types.Named:
		if name := t.Obj(); t.TypeArgs().Len() == 0 && (name.Pkg() == nil || name.Parent() == name.Pkg().Scope()) {
			return instantiatesNothing
		}
	}
	return growsTypes
}

// mayHaveInstantiationCycle reports whether an edit may have closed one, or
// uncovered it: go/types does not look while there is any other error.
func (a *analysisState) mayHaveInstantiationCycle(records []*record) bool {
	grows, touched := false, len(a.base.checkErrors) > 0
	for i, r := range records {
		grows = grows || r.generics.most == growsTypes
		if a.partial.edited[i] && r.generics.most != instantiatesNothing {
			touched = touched || r.generics != a.base.surface.records[i].generics || a.changed.Among(a.syntax[i].Identifiers())
		}
	}
	return grows && touched
}
