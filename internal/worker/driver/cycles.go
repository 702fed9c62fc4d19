package driver

import (
	"math"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// An analyzer finds a function's facts by descending into its callees, and
// assumes the least of one that it is still working on. In a cycle of calls the
// facts therefore depend on where it comes in, which any function that leads
// there can change. A cycle in which no function has a fact is exempt: the first
// to get one, in any order, would have got it without help from the others.

// callGraph is a package's functions by their keys.
type callGraph map[string]*function

// edges says where an analyzer may go from a function.
type edges func(*function) []string

func allUses(fn *function) []string { return fn.uses }

func (d *Driver) edgesOf(analyzer *analysis.Analyzer) edges {
	onlyCalls := d.config.Traits(analyzer).SkipsWrappers
	return func(fn *function) []string {
		switch {
		case slices.Contains(fn.leafFor, analyzer):
			return nil
		case onlyCalls:
			return fn.calls
		}
		return fn.uses
	}
}

// descent is what a walk down from some functions comes upon.
type descent struct {
	// cycles are the sets of two or more functions that all lead to each other, and
	// for which the walk's test holds.
	cycles [][]*function
	// leads holds the functions that are in one of the cycles or among the targets,
	// or lead there.
	leads map[*function]bool
}

// descend is Tarjan's search for strongly connected components.
func (g callGraph) descend(roots []*function, from edges, matters func(*function) bool, targets ...*function) descent {
	const finished = math.MaxInt
	d := descent{leads: map[*function]bool{}}
	for _, fn := range targets {
		d.leads[fn] = true
	}
	var stack []*function
	lowest := map[*function]int{} // the lowest place on the stack that each leads to
	var visit func(*function)
	visit = func(fn *function) {
		place := len(stack)
		stack, lowest[fn] = append(stack, fn), place
		for _, key := range from(fn) {
			if callee := g[key]; callee != nil {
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
	graph       callGraph
	all, edited []*function // in order; the latter are those of the edited files
	isEdited    map[*function]bool
	later       int // the first place in all after all the edited files
}

func newEditedGraph(records []*record, edited []bool) editedGraph {
	g := editedGraph{graph: callGraph{}, isEdited: map[*function]bool{}}
	for i, r := range records {
		for _, fn := range r.functions {
			g.graph[fn.key], g.all = fn, append(g.all, fn)
			if edited[i] {
				g.isEdited[fn], g.edited = true, append(g.edited, fn)
			}
		}
		if edited[i] {
			g.later = len(g.all)
		}
	}
	return g
}

// hasInitialisationCycle reports whether the edited files lead to a variable or a
// constant that refers to itself: an error which only all bodies together reveal.
func (g editedGraph) hasInitialisationCycle() bool {
	return len(g.graph.descend(g.edited, allUses, func(fn *function) bool { return fn.initialiser }).cycles) > 0
}

// entries returns the edited functions that lead an analyzer to where its order
// matters, and whether one of them is part of a cycle.
func (g editedGraph) entries(driver *Driver, analyzer *analysis.Analyzer) (entries []*function, inside bool) {
	from := driver.edgesOf(analyzer)
	var undecided []*function
	if driver.config.Traits(analyzer).SkipsWrappers {
		undecided = g.undecided(analyzer, from)
	}
	d := g.graph.descend(g.edited, from, func(fn *function) bool { return hasFactOf(analyzer, fn.facts) }, undecided...)
	entries = slices.DeleteFunc(slices.Clone(g.edited), func(fn *function) bool { return !d.leads[fn] })
	return entries, d.hasOnCycle(func(fn *function) bool { return g.isEdited[fn] })
}

// disturbsOrder reports whether an edit may have changed facts that depend on an
// analyzer's order, or needs other files' bodies to find its own. The facts of the
// functions with the changed keys are not what they were.
func (d *Driver) disturbsOrder(before, now editedGraph, changed workspace.Names) bool {
	hasFacts := func(fn *function) bool { return len(fn.facts) > 0 }
	suspects := descent{cycles: slices.Concat(
		before.graph.descend(before.edited, allUses, hasFacts).cycles,
		now.graph.descend(now.edited, allUses, hasFacts).cycles,
	)}
	return slices.ContainsFunc(d.recordedAnalyzers, func(analyzer *analysis.Analyzer) bool {
		skipsWrappers := d.config.Traits(analyzer).SkipsWrappers
		if !skipsWrappers && !suspects.hasOnCycle(func(fn *function) bool { return hasFactOf(analyzer, fn.facts) }) {
			return false // as for most edits, which so cost no more walks
		}
		old, wasInside := before.entries(d, analyzer)
		fresh, isInside := now.entries(d, analyzer)
		// One that skips wrappers has been given the entries' facts: see keptFacts.
		return (wasInside || isInside) && !skipsWrappers || !slices.EqualFunc(old, fresh, func(was, is *function) bool {
			return was.file == is.file && was.text == is.text && slices.Equal(was.uses, is.uses) && !is.affected && !changed.Among(is.uses)
		})
	})
}
