package driver

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Some analyzers do not descend through a wrapper, such as a generic function's
// instance or a method value: see Traits.SkipsWrappers. They use the callee's facts
// only if they happen to have them by then. They start from each function in the
// order of the source, and nothing leads them into a generic one before its turn.

func isGenericFunction(object types.Object) bool {
	fn, ok := object.(*types.Func)
	return ok && fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}

// comesLater reports whether a function is a generic one of a file after all the
// edited ones, whose facts such an analyzer would not have yet.
func (u *unit) comesLater(object types.Object) bool {
	return isGenericFunction(object) && !slices.Contains(u.edited[workspace.IndexAt(u.parsed.syntax, object.Pos()):], true)
}

// undecided returns the callers through a wrapper of which the graph cannot tell
// whether the analyzer has their callee's facts in time, and those callees.
func (g editedGraph) undecided(analyzer *analysis.Analyzer, from edges) (found []*function) {
	var place, reached map[*function]int
	for _, caller := range g.all {
		for _, key := range from(caller) {
			callee := g.graph[key]
			if callee == nil || callee == caller || !callee.generic && !slices.Contains(caller.values, callee.key) || !hasFactOf(analyzer, callee.facts) {
				continue
			}
			if reached == nil {
				place, reached = g.places(from)
			}
			at := place[callee]
			inTime := at < reached[caller]
			tooLate := callee.generic && at > place[caller] && (!g.isEdited[caller] || g.isEdited[callee] || at >= g.later)
			if !inTime && !tooLate {
				found = append(found, caller, callee)
			}
		}
	}
	return found
}

// places gives each function its own place in the order of the source, and that of
// the first that may lead the analyzer to it.
func (g editedGraph) places(from edges) (own, reached map[*function]int) {
	own, reached = make(map[*function]int, len(g.all)), make(map[*function]int, len(g.all))
	var visit func(fn *function, root int)
	visit = func(fn *function, root int) {
		if _, seen := reached[fn]; seen {
			return
		}
		reached[fn] = root
		for _, key := range from(fn) {
			if callee := g.graph[key]; callee != nil && !callee.generic {
				visit(callee, root)
			}
		}
	}
	for root, fn := range g.all {
		own[fn] = root
		visit(fn, root)
	}
	return own, reached
}

// keptFacts returns the functions of the edited files whose facts may depend on such
// an analyzer's order, with the facts that they had. Those hold unless disturbsOrder
// says otherwise, and the analyzer could not find them again without the other bodies.
func (u *unit) keptFacts(analyzer *analysis.Analyzer) map[types.Object][]functionFact {
	if u.whole || !u.config.Traits(analyzer).SkipsWrappers {
		return nil
	}
	entries, _ := u.before().entries(u.run.driver, analyzer)
	if len(entries) == 0 {
		return nil
	}
	byText := map[source.Hash]*function{}
	for _, fn := range entries {
		byText[fn.text] = fn
	}
	kept := map[types.Object][]functionFact{}
	for _, s := range u.views[File].reported {
		for _, decl := range s.AST.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn := byText[textOf(s, decl)]; fn != nil {
					kept[u.info.Defs[decl.Name]] = fn.facts
				}
			}
		}
	}
	return kept
}
