package driver

import (
	"go/token"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// change is the difference between two versions, by the names that code must
// mention to be affected.
type change struct {
	// declared are declarations, with all that are declared in terms of them.
	declared workspace.Names
	// called are the functions and methods whose facts differ.
	called workspace.Names
	// listed says that a listed declaration differs, or the order of those.
	listed bool
	// makeup has the imports that have come or gone, here or further down.
	makeup map[Makeup]bool
}

// anyDeclaration is among an import's changed names whenever there are any, be they
// all unexported. No code can mention it, but a file that minds all does.
const anyDeclaration = "Any declaration"

// importsChange returns how a package's imports have changed since an old version
// of it, or nil if names cannot say.
func (r *run) importsChange(old, now *surface) *change {
	if old.frame != now.frame {
		return nil
	}
	total := &change{declared: workspace.Names{}, called: workspace.Names{}, makeup: map[Makeup]bool{}}
	for path := range now.imports {
		if old.imports[path] == nil {
			total.makeup[Makeup{Import: path}] = true
		}
	}
	for path, before := range old.imports {
		switch after := now.imports[path]; {
		case after == nil:
			total.makeup[Makeup{Import: path}] = true
		case before.api != after.api:
			c := r.exportedChange(before, after)
			if c == nil {
				return nil
			}
			maps.Copy(total.declared, c.declared)
			maps.Copy(total.called, c.called)
			total.listed = total.listed || c.listed
			for below := range c.makeup {
				total.makeup[Makeup{Import: below.Import, Indirect: true}] = true
			}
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

func (r *run) compare(oldSurface, nowSurface *surface) *change {
	c := r.importsChange(oldSurface, nowSurface)
	if c == nil {
		return nil
	}
	old, now := oldSurface.outward(), nowSurface.outward()
	if old == nil || now == nil || old.Loose != now.Loose {
		return nil
	}
	places := align(old.Files, now.Files)
	if places == nil {
		return nil
	}
	// An import's declarations reach importers only through this package's own.
	// Its methods reach them directly.
	inherited, own := c.declared, workspace.Names{}
	shapes := make([]*workspace.Shape, len(now.Files))
	oldFacts, nowFacts := map[string]string{}, map[string]string{}
	for i, after := range now.Files {
		before := blankFor(after)
		if places[i] >= 0 {
			before = old.Files[places[i]]
		}
		if shapes[i] = after.Shape; !own.AddChanges(before.Shape, after.Shape) {
			return nil
		}
		own.AddMentioning(inherited, after.Shape)
		if before != after {
			maps.Copy(oldFacts, before.Facts)
			maps.Copy(nowFacts, after.Facts)
		}
	}
	own.Spread(shapes)
	c.listed = c.listed || !slices.Equal(old.Listed, now.Listed) || own.Among(now.Listed) || len(own) > 0 && slices.Contains(now.Listed, "")
	for _, facts := range []map[string]string{oldFacts, nowFacts} {
		for key := range facts {
			if oldFacts[key] != nowFacts[key] {
				c.called[nameInKey(key)] = true
			}
		}
	}
	c.declared = own
	if len(own) > 0 {
		own[anyDeclaration] = true
	}
	for _, names := range []workspace.Names{c.declared, c.called} {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return !token.IsExported(name) })
	}
	return c
}

// align returns, for each of a package's files, its place among an earlier version's,
// or -1 if it is new. It returns nil if a file has gone, or a new one has a header that
// speaks for the package.
func align(old, now []*sketch) []int {
	places, next := make([]int, len(now)), 0
	for i, file := range now {
		switch {
		case next < len(old) && old[next].Name == file.Name:
			places[i], next = next, next+1
		case file.Shape.PlainHeader:
			places[i] = -1
		default:
			return nil
		}
	}
	if next < len(old) {
		return nil
	}
	return places
}

// blankFor returns the earlier version of a new file: its header, and nothing else.
func blankFor(file *sketch) *sketch {
	return &sketch{Name: file.Name, Shape: &workspace.Shape{Header: file.Shape.Header}}
}
