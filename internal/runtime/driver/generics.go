package driver

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/hotlint/hotlint/internal/runtime/workspace"
)

// instantiation says how a file's generic code instantiates the package's own
// generics. A cycle of those in which a type grows is an error that go/types
// finds only with all of the bodies.
type instantiation int

const (
	instantiatesNothing instantiation = iota
	passesTypes                       // with type parameters as they are
	growsTypes                        // with types that may be built from them
)

func (u *unit) instantiationOf(s *workspace.Syntax) (most instantiation) {
	for _, decl := range s.AST.Decls {
		if !u.isGeneric(decl) {
			continue
		}
		for node := range ast.Preorder(decl) {
			id, _ := node.(*ast.Ident)
			if instance, ok := u.info.Instances[id]; ok && u.info.Uses[id] != nil && u.info.Uses[id].Pkg() == u.pkg {
				for argument := range instance.TypeArgs.Types() {
					most = max(most, instantiationBy(argument))
				}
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
		grows = grows || r.instantiation == growsTypes
		touched = touched || a.partial.edited[i] && r.instantiation != instantiatesNothing
	}
	return grows && touched
}
