package driver

import (
	"go/ast"
	"go/types"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// go/types keeps one instance of a generic for identical type arguments. If those are
// literals, the instance has the parameters and fields of the first body that asked
// for it: messages spell those, and unused tracks them. With that body left out, they
// would be another's.

// literal is a function, a struct or an interface type in a type argument.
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
			found = literal{withoutNames(t), t.String()}
			add(t.Params())
			add(t.Results())
		case *types.Tuple:
			for v := range t.Variables() {
				add(v.Type())
			}
		case *types.Struct:
			if t.NumFields() > 0 {
				found = literal{"struct " + t.Field(0).Name() + typesOf(t.Fields()), u.parsed.position(t.Field(0).Pos()).Filename}
			}
		case *types.Interface:
			if t.NumMethods() > 0 {
				found = literal{"interface " + t.Method(0).Name(), t.String()}
			}
			for method := range t.ExplicitMethods() {
				add(method.Type())
			}
		case *types.Map:
			add(t.Key())
			add(t.Elem())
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

// withoutNames spells a type without the parameters' names of a function.
func withoutNames(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return "func" + typesOf(signature.Params().Variables()) + typesOf(signature.Results().Variables())
	}
	return t.String()
}

func typesOf(variables iter.Seq[*types.Var]) (text string) {
	for v := range variables {
		text += " " + withoutNames(v.Type())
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

var instanceOfFunction = regexp.MustCompile(`\w\[.*func\(`)

// spellsInstance reports whether an issue has a function type as a type argument. That
// also catches the instances that no file spells out, since a generic's body has them.
func spellsInstance(issue api.Issue) bool {
	return spellsFunction(issue) && instanceOfFunction.MatchString(issue.Text)
}

// spellsFunction is the wider test for compile errors, which may have taken the type
// out of an instance. Broken code is quick to analyse whole.
func spellsFunction(issue api.Issue) bool { return strings.Contains(issue.Text, "func(") }
