package adapt

import (
	"encoding/binary"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"honnef.co/go/tools/analysis/facts/directives"
	"honnef.co/go/tools/analysis/facts/generated"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/unused"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// objectID names an object by its declaration and its place within it, which
// edits elsewhere leave alone. The zero value is the root, which is always used.
type objectID struct {
	declaration uint64
	offset      int
}

// usageGraph is a piece of unused's graph, in terms that outlast the types.
type usageGraph struct {
	ids        []objectID
	uses, owns [][]unused.NodeID // by index into ids
	// declared are the objects that this piece has the present positions of.
	declared []usageObject
}

type usageObject struct {
	index      int
	kind, name string
	at         token.Position
	// unmet says that the piece has no edge at it. unused then knows it only if another piece has.
	unmet bool
}

// usageDrawer draws the pieces of one pass.
type usageDrawer struct {
	*driver.Pass
	options unused.Options
	// For each field and exported name that it meets, unused searches the whole
	// package for an object path, which nothing here needs. That is most of its
	// time, so every graph starts with a node for each of them.
	given    []types.Object
	givenIDs map[types.Object]unused.NodeID
}

func newUsageDrawer(p *driver.Pass, options unused.Options) *usageDrawer {
	d := &usageDrawer{Pass: p, options: options, given: []types.Object{nil}, givenIDs: map[types.Object]unused.NodeID{}}
	for _, object := range p.TypesInfo.Defs {
		_, isImport := object.(*types.PkgName)
		if v, ok := object.(*types.Var); ok && v.IsField() || object != nil && object.Exported() && !isImport {
			d.givenIDs[object] = unused.NodeID(len(d.given))
			d.given = append(d.given, object)
		}
	}
	return d
}

// draw returns the piece for some files. Only a piece that is given the
// package's instances has the uses that its generic interfaces imply, and only that
// which declares a file has the uses that its directives do, or its being generated.
func (d *usageDrawer) draw(files []*ast.File, instances map[*ast.Ident]types.Instance, declares func(*workspace.Syntax) bool) *usageGraph {
	info := *d.TypesInfo
	info.Instances = instances
	ignores := slices.DeleteFunc(slices.Clone(d.ResultOf[directives.Analyzer].([]lint.Directive)), func(directive lint.Directive) bool {
		return !declares(d.Syntax[workspace.IndexAt(d.Syntax, directive.Directive.Pos())])
	})
	generators := map[string]generated.Generator{}
	for _, s := range d.Edited {
		if generator, ok := d.ResultOf[generated.Analyzer].(map[string]generated.Generator)[s.File.Path]; ok && declares(s) {
			generators[s.File.Path] = generator
		}
	}
	builder := newUsageBuilder(d.Fset, files, d.Pkg, &info, ignores, generators, d.options)
	builder.nodes, builder.objects = make([]usageNode, len(d.given), len(d.given)+256), maps.Clone(d.givenIDs)
	buildUsage(builder)

	objects := make([]types.Object, len(builder.nodes))
	for object, id := range builder.objects {
		objects[id] = object
	}
	g := new(usageGraph)
	indexes := make([]unused.NodeID, len(builder.nodes)) // each plus one, once it has one
	indexOf := func(id unused.NodeID) unused.NodeID {
		if indexes[id] == 0 {
			g.add(objects[id], d.Syntax, declares)
			indexes[id] = unused.NodeID(len(g.ids))
		}
		return indexes[id] - 1
	}
	for id, node := range builder.nodes {
		if id > 0 && id < len(d.given) && len(node.uses)+len(node.owns) == 0 {
			continue // left out, unless an edge leads to it
		}
		index := indexOf(unused.NodeID(id))
		for _, edges := range [][]unused.NodeID{node.uses, node.owns} {
			for i, to := range edges {
				edges[i] = indexOf(to)
			}
		}
		g.uses[index], g.owns[index] = node.uses, node.owns
	}
	met := len(g.declared)
	for id, object := range d.given {
		if field, ok := object.(*types.Var); ok && indexes[id] == 0 && field.IsField() && declares(d.Syntax[workspace.IndexAt(d.Syntax, field.Pos())]) {
			indexOf(unused.NodeID(id))
		}
	}
	for i := met; i < len(g.declared); i++ {
		g.declared[i].unmet = true
	}
	return g
}

func (g *usageGraph) add(object types.Object, files []*workspace.Syntax, declares func(*workspace.Syntax) bool) {
	g.ids, g.uses, g.owns = append(g.ids, objectID{}), append(g.uses, nil), append(g.owns, nil)
	if object == nil {
		return
	}
	index, pos := len(g.ids)-1, object.Pos()
	g.ids[index].offset = -1 // made up by the type checker, unless it is found
	file := workspace.IndexAt(files, pos)
	if file < 0 {
		return
	}
	s := files[file]
	outline := s.Outline()
	// A stub shares its scope with the body that it leaves out, which is not this piece's.
	// A field of another file's body comes through a shared instance, and all files are then shown.
	if v, _ := object.(*types.Var); !declares(s) && object.Parent() != object.Pkg().Scope() && outline.LeavesOut(pos) && (v == nil || !v.IsField()) {
		return
	}
	if after, _ := slices.BinarySearch(outline.Starts, pos+1); after > 0 {
		g.ids[index] = objectID{binary.BigEndian.Uint64(outline.Shape.Decls[after-1].Hash[:]), int(pos - outline.Starts[after-1])}
	}
	if declares(s) {
		g.declared = append(g.declared, usageObject{index: index, kind: usageKind(object), name: usageName(object), at: s.Token.PositionFor(pos, false)})
	}
}

func usageName(object types.Object) string {
	signature, ok := object.Type().(*types.Signature)
	if !ok || signature.Recv() == nil {
		return object.Name()
	}
	if _, literal := types.Unalias(signature.Recv().Type()).(*types.Interface); literal {
		return object.Name()
	}
	receiver := types.TypeString(signature.Recv().Type(), func(*types.Package) string { return "" })
	if strings.HasPrefix(receiver, "*") {
		receiver = "(" + receiver + ")"
	}
	return receiver + "." + object.Name()
}

// reportUnused joins the pieces, and reports what the root does not reach,
// unless it belongs to something else that is unused.
func reportUnused(p *driver.Pass, pieces ...*usageGraph) {
	type place struct{ piece, index int32 }
	total := 0
	for _, piece := range pieces {
		total += len(piece.ids)
	}
	var (
		numbers = make(map[objectID]int32, total)
		joined  = make([][]int32, len(pieces)) // each piece's objects, by number
		places  = make([]place, 0, total)
		first   = make([]int32, 0, total) // by number, an index into places
		next    = make([]int32, 0, total) // the same object's next place, or -1
	)
	for i, piece := range pieces {
		joined[i] = make([]int32, len(piece.ids))
		for index, id := range piece.ids {
			number, known := numbers[id]
			if !known {
				number, first = int32(len(first)), append(first, -1)
				numbers[id] = number
			}
			joined[i][index] = number
			places, next = append(places, place{int32(i), int32(index)}), append(next, first[number])
			first[number] = int32(len(places) - 1)
		}
	}
	var mark func(marks []bool, number int32, edges func(*usageGraph) [][]unused.NodeID)
	mark = func(marks []bool, number int32, edges func(*usageGraph) [][]unused.NodeID) {
		for at := first[number]; at >= 0; at = next[at] {
			for _, index := range edges(pieces[places[at].piece])[places[at].index] {
				if to := joined[places[at].piece][index]; !marks[to] {
					marks[to] = true
					mark(marks, to, edges)
				}
			}
		}
	}
	used, quiet := make([]bool, len(first)), make([]bool, len(first))
	used[0] = true
	mark(used, 0, func(g *usageGraph) [][]unused.NodeID { return g.uses })
	for number := range first {
		if !used[number] {
			mark(quiet, int32(number), func(g *usageGraph) [][]unused.NodeID { return g.owns })
		}
	}
	for i, piece := range pieces {
		reportIn(p, piece, func(object usageObject) (isUsed, isQuiet bool) {
			number := joined[i][object.index]
			return used[number], quiet[number] || object.unmet && next[first[number]] < 0
		})
	}
}

// reportIn reports a piece's objects that are neither used nor quiet.
func reportIn(p *driver.Pass, piece *usageGraph, state func(usageObject) (used, quiet bool)) {
	// golangci-lint takes objects of one name on one line for the same.
	type identity struct {
		path, name string
		line       int
	}
	identify := func(object usageObject) identity { return identity{object.at.Filename, object.name, object.at.Line} }
	var candidates []usageObject
	hasUsedTwin := map[identity]bool{}
	for _, object := range piece.declared {
		if used, quiet := state(object); !used && !quiet && object.kind != "type param" {
			candidates, hasUsedTwin[identify(object)] = append(candidates, object), false
		}
	}
	for i := 0; len(candidates) > 0 && i < len(piece.declared); i++ {
		object := piece.declared[i]
		if _, matters := hasUsedTwin[identify(object)]; matters {
			used, _ := state(object)
			hasUsedTwin[identify(object)] = hasUsedTwin[identify(object)] || used
		}
	}
	for _, object := range candidates {
		if !hasUsedTwin[identify(object)] {
			p.Emit(api.Issue{
				Text: object.kind + " " + object.name + " is unused",
				Path: object.at.Filename, Line: object.at.Line, Column: object.at.Column, Offset: object.at.Offset,
			})
		}
	}
}
