package driver

import (
	"go/ast"
	"go/types"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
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

// isGeneric also looks for a generic type in a body.
func (u *unit) isGeneric(decl ast.Decl) bool {
	if fn, ok := decl.(*ast.FuncDecl); ok && isGenericFunction(u.info.Defs[fn.Name]) {
		return true
	}
	for node := range ast.Preorder(decl) {
		if spec, ok := node.(*ast.TypeSpec); ok && spec.TypeParams != nil {
			return true
		}
	}
	return false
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
			touched = touched || r.generics != a.edit.records[i].generics || a.edit.changed.Among(a.parsed.syntax[i].Identifiers())
		}
	}
	return grows && touched
}
