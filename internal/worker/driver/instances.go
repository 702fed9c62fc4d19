package driver

import (
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// go/types keeps one instance of a generic for identical type arguments. If those are
// literals, the instance has the parameters and fields of the first body that asked
// for it: messages spell those, and unused tracks them. With that body left out, they
// would be another's.

// literal is a function or a struct type in a type argument.
type literal struct {
	identity string // equal for identical types
	spelling string // what tells identical types apart
}

// literalsOf returns those of a file, each once.
func (u *unit) literalsOf(s *workspace.Syntax) (literals []literal) {
	if len(u.info.Instances) == 0 {
		return nil
	}
	var add func(types.Type)
	add = func(t types.Type) {
		var found literal
		switch t := t.(type) {
		case *types.Signature:
			found = literal{"func" + typesOf(t.Params().Variables()) + typesOf(t.Results().Variables()), t.String()}
		case *types.Struct:
			if t.NumFields() > 0 {
				found = literal{"struct " + t.Field(0).Name() + typesOf(t.Fields()), u.parsed.position(t.Field(0).Pos()).Filename}
			}
		case interface{ Elem() types.Type }:
			add(t.Elem())
		}
		if found != (literal{}) && !slices.Contains(literals, found) {
			literals = append(literals, found)
		}
	}
	for node := range ast.Preorder(s.AST) {
		if id, ok := node.(*ast.Ident); ok {
			for argument := range u.info.Instances[id].TypeArgs.Types() {
				add(argument)
			}
		}
	}
	return literals
}

func typesOf(variables iter.Seq[*types.Var]) (text string) {
	for v := range variables {
		text += " " + v.Type().String()
	}
	return text + ";"
}

// shareInstance reports whether one file may get an instance that another spells
// in its own way.
func shareInstance(records []*record) bool {
	earlier := map[string][]string{} // the spellings in the files so far
	for _, file := range records {
		for _, l := range file.literals {
			if slices.ContainsFunc(earlier[l.identity], func(spelling string) bool { return spelling != l.spelling }) {
				return true
			}
		}
		for _, l := range file.literals {
			earlier[l.identity] = append(earlier[l.identity], l.spelling)
		}
	}
	return false
}
