package driver

import (
	"go/types"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// anchor ties a result to the text of the dependencies in which its issues or its summary
// have a position. A body edit there can move that without changing the result's key.
// Most results have the zero anchor, which always holds.
type anchor struct {
	packages []string // their paths, sorted
	text     source.Hash
}

func (a anchor) holdsFor(n *node) bool { return n.anchorTo(a.packages).text == a.text }

func (n *node) anchorTo(packages []string) anchor {
	if len(packages) == 0 {
		return anchor{}
	}
	key, below := new(store.Key), n.editableDependencies()
	for _, path := range packages {
		if key.Add(path); below[path] != nil {
			for _, f := range below[path].pkg.Files {
				key.Add(baseName(f)).AddHash(f.Hash)
			}
		}
	}
	return anchor{packages, key.Sum()}
}

// dirs returns the directory of a node for which the anchor holds, and those of the anchor's packages.
func (a anchor) dirs(n *node) []string {
	dirs := []string{n.pkg.Dir}
	if len(a.packages) > 0 {
		below := n.editableDependencies()
		for _, path := range a.packages {
			if dep := below[path]; dep != nil {
				dirs = append(dirs, dep.pkg.Dir)
			}
		}
	}
	return dirs
}

// editableDependencies returns them by their paths.
func (n *node) editableDependencies() map[string]*node {
	return n.dependencies(func(dep *node) bool { return !dep.pkg.ImmutableDeps })
}

// dependencies returns, by path, those that a node reaches through only such as pass a test.
func (n *node) dependencies(test func(*node) bool) map[string]*node {
	found := map[string]*node{}
	var visit func(*node)
	visit = func(importer *node) {
		for _, dep := range importer.imports {
			if test(dep) && found[dep.pkg.Path] == nil {
				found[dep.pkg.Path] = dep
				visit(dep)
			}
		}
	}
	visit(n)
	return found
}

// addAnchor anchors a result whose issues are all there.
func (a *analysisState) addAnchor(res *result) {
	quotes := slices.ContainsFunc(res.errors, a.parsed.quotesDependency)
	for _, report := range res.reports {
		quotes = quotes || report.quotes
	}
	switch {
	case quotes:
		res.anchor = a.node.anchorTo(slices.Sorted(maps.Keys(a.node.editableDependencies())))
	case res.health != unsound && a.node.pkg.Immutable == "":
		res.anchor = a.node.anchorTo(a.partial.lenders())
	}
}

// lenders returns the paths of the editable dependencies whose members a declaration
// has, as in `type T dep.S`, and whose positions in the summary matter: linters look for
// comments at a field's, and any member's facts are found by it.
func (u *unit) lenders() (paths []string) {
	eachMember(u.pkg, func(object types.Object) {
		lender := u.parsed.world.byTypes[object.Pkg()]
		if lender == nil || len(lender.sources) == 0 {
			return
		}
		if v, ok := object.(*types.Var); ok && v.IsField() || lender.facts().ofCopy(u.parsed.fset, object) != nil {
			paths = append(paths, object.Pkg().Path())
		}
	})
	return sortedSet(paths)
}
