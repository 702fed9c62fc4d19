package driver

import (
	"slices"

	"golang.org/x/tools/go/analysis"
)

// An analyzer finds a function's facts by descending into its callees, and
// assumes the least of one that it is still working on. In a cycle of calls the
// facts therefore depend on where it comes in, which any function that leads
// there can change. A cycle in which no function has a fact is exempt: the first
// to get one, in any order, would have got it without help from the others.

// callGraph is a package's functions by their keys.
type callGraph map[string]*function

func graphOf(records []*record) callGraph {
	g := callGraph{}
	for _, r := range records {
		for _, fn := range r.functions {
			g[fn.key] = fn
		}
	}
	return g
}

// descent is what a walk down from some functions comes upon.
type descent struct {
	// cycles are the sets of two or more functions that all lead to each other, and
	// for which the walk's test holds.
	cycles [][]*function
	// leads holds the functions that are in one of the cycles or lead to one.
	leads map[*function]bool
}

// descend walks the graph as an analyzer would, or along all edges if that is nil.
// This is Tarjan's search for strongly connected components.
func (g callGraph) descend(roots []*function, analyzer *analysis.Analyzer, matters func(*function) bool) descent {
	const finished = int(^uint(0) >> 1)
	d := descent{leads: map[*function]bool{}}
	var stack []*function
	lowest := map[*function]int{} // the lowest place on the stack that each leads to
	var visit func(*function)
	visit = func(fn *function) {
		place := len(stack)
		stack, lowest[fn] = append(stack, fn), place
		for i := 0; i < len(fn.uses) && !slices.Contains(fn.leafFor, analyzer); i++ {
			if callee := g[fn.uses[i]]; callee != nil {
				if _, seen := lowest[callee]; !seen {
					visit(callee)
				}
				lowest[fn] = min(lowest[fn], lowest[callee])
				if d.leads[callee] {
					d.leads[fn] = true
				}
			}
		}
		if lowest[fn] < place {
			return
		}
		component := stack[place:]
		if len(component) > 1 && slices.ContainsFunc(component, matters) {
			d.cycles, d.leads[fn] = append(d.cycles, slices.Clone(component)), true
		}
		leads := slices.ContainsFunc(component, func(member *function) bool { return d.leads[member] })
		for _, member := range component {
			if lowest[member] = finished; leads {
				d.leads[member] = true
			}
		}
		stack = stack[:place]
	}
	for _, root := range roots {
		if _, seen := lowest[root]; !seen {
			visit(root)
		}
	}
	return d
}

func (d descent) hasOnCycle(test func(*function) bool) bool {
	return slices.ContainsFunc(d.cycles, func(cycle []*function) bool { return slices.ContainsFunc(cycle, test) })
}

// editedGraph is the call graph of one version of a package.
type editedGraph struct {
	graph  callGraph
	edited []*function // those of the edited files, in order
}

func newEditedGraph(records []*record, edited []bool) editedGraph {
	v := editedGraph{graph: graphOf(records)}
	for i, r := range records {
		if edited[i] {
			v.edited = append(v.edited, r.functions...)
		}
	}
	return v
}

// hasInitialisationCycle reports whether the edited files lead to a variable that
// refers to itself: an error which only all bodies together reveal.
func (v editedGraph) hasInitialisationCycle() bool {
	return len(v.graph.descend(v.edited, nil, func(fn *function) bool { return fn.variable }).cycles) > 0
}

// entries returns the edited functions that lead an analyzer into a cycle in which
// it has facts, and whether one of them is part of such a cycle.
func (v editedGraph) entries(analyzer *analysis.Analyzer) (entries []*function, inside bool) {
	d := v.graph.descend(v.edited, analyzer, func(fn *function) bool { return hasFactOf(analyzer, fn.facts) })
	entries = slices.DeleteFunc(slices.Clone(v.edited), func(fn *function) bool { return !d.leads[fn] })
	return entries, d.hasOnCycle(func(fn *function) bool { return slices.Contains(entries, fn) })
}

// disturbsCycle reports whether an edit may have changed the facts in a cycle of
// calls, or needs the other bodies of one to find its own.
func disturbsCycle(before, now editedGraph, analyzers []*analysis.Analyzer) bool {
	hasFacts := func(fn *function) bool { return len(fn.facts) > 0 }
	suspects := descent{cycles: slices.Concat(
		before.graph.descend(before.edited, nil, hasFacts).cycles,
		now.graph.descend(now.edited, nil, hasFacts).cycles,
	)}
	return slices.ContainsFunc(analyzers, func(analyzer *analysis.Analyzer) bool {
		if !suspects.hasOnCycle(func(fn *function) bool { return hasFactOf(analyzer, fn.facts) }) {
			return false // as for most edits, which so cost no more walks
		}
		old, wasInside := before.entries(analyzer)
		fresh, isInside := now.entries(analyzer)
		return wasInside || isInside ||
			!slices.EqualFunc(old, fresh, func(a, b *function) bool { return a.text == b.text && slices.Equal(a.uses, b.uses) })
	})
}
