package driver

import (
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// surface is what it takes to compare two versions of a package, for its own
// sake or an importer's. It is never modified once its result is done.
type surface struct {
	// The package's documentation explains these hashes.
	frame, own, loose, api source.Hash
	imports                []*surface

	// listed names the objects about which an analyzer of Package scope has facts, in
	// the order of the source; "" is the package itself. Such an analyzer may go through
	// all the facts of an import, as exhaustive does to find an enum's members. So a
	// change to a listed object matters even to an importer that never mentions it.
	listed []string
	// records are in the order of the files. Without them versions do not compare.
	records []*record
}

func newSurface(n *node) *surface {
	s := &surface{frame: n.frame}
	for _, dep := range n.imports {
		s.imports = append(s.imports, dep.result.surface)
	}
	return s
}

func (s *surface) setAPI(h health) {
	key := new(store.Key).AddHash(s.frame).AddHash(s.own).Add(strconv.Itoa(int(h)))
	for _, dep := range s.imports {
		key.AddHash(dep.api)
	}
	s.api = key.Sum()
}

// change is the difference between two versions, by the names that code must
// mention to be affected.
type change struct {
	// declared are declarations, with all that are declared in terms of them.
	declared workspace.Names
	// called are the functions and methods whose facts differ.
	called workspace.Names
	// listed says that a listed declaration differs, or the order of those.
	listed bool
}

// importsChange returns how a package's imports have changed since an old version
// of it, or nil if names cannot say.
func (r *run) importsChange(old, now *surface) *change {
	if old.records == nil || old.frame != now.frame {
		return nil
	}
	total := &change{declared: workspace.Names{}, called: workspace.Names{}}
	for i, before := range old.imports {
		if after := now.imports[i]; before.api != after.api {
			c := r.exportedChange(before, after)
			if c == nil {
				return nil
			}
			maps.Copy(total.declared, c.declared)
			maps.Copy(total.called, c.called)
			total.listed = total.listed || c.listed
		}
	}
	return total
}

// exportedChange returns how a package has changed for its importers, or nil.
func (r *run) exportedChange(old, now *surface) *change {
	if known, ok := r.changes.Load([2]*surface{old, now}); ok {
		return known.(*change)
	}
	c := r.compare(old, now)
	r.changes.Store([2]*surface{old, now}, c)
	return c
}

func (r *run) compare(old, now *surface) *change {
	c := r.importsChange(old, now)
	if c == nil || now.records == nil || old.loose != now.loose {
		return nil
	}
	// An import's declarations reach importers only through this package's own.
	// Its methods reach them directly.
	inherited, own := c.declared, workspace.Names{}
	shapes := make([]*workspace.Shape, len(now.records))
	for i, after := range now.records {
		if shapes[i] = after.shape; !own.AddChanges(old.records[i].shape, after.shape) {
			return nil
		}
		for _, decl := range after.shape.Decls {
			if inherited.Among(decl.Mentions) {
				for _, name := range decl.Names {
					own[name] = true
				}
			}
		}
	}
	own.Spread(shapes)
	c.listed = c.listed || !slices.Equal(old.listed, now.listed) || own.Among(now.listed) || len(own) > 0 && slices.Contains(now.listed, "")
	if !slices.Equal(old.records, now.records) {
		before := graphOf(old.records)
		for key, fn := range graphOf(now.records) {
			if was := before[key]; was != nil && !sameFacts(was.facts, fn.facts) {
				c.called[nameInKey(key)] = true
			}
		}
	}
	c.declared = own
	for _, names := range []workspace.Names{c.declared, c.called} {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return !token.IsExported(name) })
	}
	return c
}

// relinked returns a twin's result: its original's, on top of other imports.
func relinked(n *node) *result {
	res := *n.twin.result
	original := res.surface
	res.surface = newSurface(n)
	for _, dep := range n.imports {
		res.health = max(res.health, dep.result.health)
	}
	res.surface.own, res.surface.loose, res.surface.listed = original.api, original.loose, original.listed
	if res.health == sound {
		res.surface.records = original.records
	}
	res.surface.setAPI(res.health)
	return &res
}

// spared returns the base's result for a package whose imports have changed in
// nothing that it mentions, or nil.
func (r *run) spared(n *node, base *result) *result {
	if !base.has(n.linters) || base.exact != (source.Hash{}) || len(n.pkg.Problems) > 0 || len(base.errors) > len(base.checkErrors) ||
		slices.ContainsFunc(n.pkg.Files, func(f *workspace.File) bool { return base.files[f.Path] != f.Hash }) {
		return nil
	}
	now := newSurface(n)
	c := r.importsChange(base.surface, now)
	if c == nil || c.listed || !r.knowsLinks(base.surface.records) || slices.ContainsFunc(base.surface.records, func(file *record) bool {
		return file.dotImports && len(c.declared) > 0 || c.declared.Among(file.exported) || c.called.Among(file.exported)
	}) {
		return nil
	}
	now.own, now.loose, now.listed, now.records = base.surface.own, base.surface.loose, base.surface.listed, base.surface.records
	now.setAPI(sound)
	same := *base
	same.key, same.surface = n.key, now
	same.reports = map[string]*LinterResult{} // the records may not know the other linters' links
	for _, linter := range n.linters {
		same.reports[linter.Name] = base.reports[linter.Name]
	}
	return &same
}
