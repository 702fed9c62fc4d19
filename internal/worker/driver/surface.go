package driver

import (
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// surface is what it takes to compare two versions of a package, for its own
// sake or an importer's. It is never modified once its result is done.
type surface struct {
	// The package's documentation explains these hashes.
	frame, api source.Hash
	imports    map[string]*surface // by path

	// outward returns nil if versions do not compare. A stored one is decoded on first use.
	outward func() *outward
	// records are in the order of the files. They are never stored, and without them
	// the next version cannot be analysed file by file.
	records []*record
}

// outward is the part of a surface that is plain data, and is stored with the summary.
type outward struct {
	Own, Loose source.Hash // see the package's documentation
	// Listed names the objects about which an analyzer of Package scope has facts, in
	// the order of the source; "" is the package itself. Such an analyzer may go through
	// all the facts of an import, as exhaustive does to find an enum's members. So a
	// change to a listed object matters even to an importer that never mentions it.
	Listed []string
	Files  []*sketch
}

// sketch is what a file declares for importers, and what it takes from imports.
type sketch struct {
	Name  string
	Shape *workspace.Shape
	// Facts describes those of each function that has any, by its objectKey.
	Facts map[string]string
	// Exported are all of its names that could be another package's, with those that
	// the Linking analyzers imply.
	Exported, Linking []string
	MindsAll          bool // any declaration may matter to it, as under a dot import
}

func newSurface(n *node) *surface {
	s := &surface{frame: n.frame, imports: make(map[string]*surface, len(n.imports)), outward: func() *outward { return nil }}
	for _, dep := range n.imports {
		s.imports[dep.pkg.Path] = dep.result.surface
	}
	return s
}

func apiOf(n *node, own source.Hash, h health) source.Hash {
	key := new(store.Key).AddHash(n.frame).AddHash(own).Add(strconv.Itoa(int(h)))
	for _, dep := range n.imports {
		key.AddHash(dep.result.surface.api)
	}
	return key.Sum()
}

// relinked returns a twin's result: its original's, on top of other imports.
func relinked(n *node) *result {
	res := *n.twin.result
	original := res.surface
	res.surface = newSurface(n)
	for _, dep := range n.imports {
		res.health = max(res.health, dep.result.health)
	}
	if res.health == sound {
		res.surface.outward, res.surface.records = original.outward, original.records
	}
	res.surface.api = apiOf(n, original.api, res.health)
	return &res
}

// spared returns the base's result for a package whose imports have changed in
// nothing that it mentions, or nil.
func (r *run) spared(n *node, base *result) *result {
	if !base.has(n.linters) || !base.anchor.holdsFor(n) || len(n.pkg.Problems) > 0 || len(base.errors) > len(base.checkErrors) ||
		len(base.files) != len(n.pkg.Files)+len(n.pkg.Ignored) ||
		slices.ContainsFunc(n.pkg.Files, func(f *workspace.File) bool { return base.files[f.Path] != f.Hash }) {
		return nil
	}
	now := newSurface(n)
	c := r.importsChange(base.surface, now)
	if c == nil || c.listed || slices.ContainsFunc(r.analyzers, func(a *analysis.Analyzer) bool { return r.config.Traits(a).minds(c.makeup) }) {
		return nil
	}
	old := base.surface.outward()
	if old == nil || slices.ContainsFunc(old.Files, func(file *sketch) bool {
		return file.MindsAll && len(c.declared) > 0 || c.declared.Among(file.Exported) || c.called.Among(file.Exported) || !r.knowsLinks(file)
	}) {
		return nil
	}
	now.api, now.outward, now.records = apiOf(n, old.Own, sound), base.surface.outward, base.surface.records
	same := *base
	same.key, same.surface = n.key, now
	same.reports = map[string]*LinterResult{} // the records may not know the other linters' links
	for _, linter := range n.linters {
		same.reports[linter.Name] = base.reports[linter.Name]
	}
	return &same
}
