package adapt

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/facts/directives"
	"honnef.co/go/tools/unused"

	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// unused asks what can be reached in a graph of which object uses which. While a
// package is being edited, the graph is kept in pieces: one for each file, and
// one for what the declarations imply together, such as the methods that
// implement interfaces. An edit redraws only its own pieces.

// usageNotes are the pieces.
type usageNotes struct {
	files map[string]*usageGraph
	// instances are the package's generic interfaces as each file instantiates them.
	instances map[string]map[string]bool
	shared    *usageGraph
}

func (*usageNotes) AreNotes() {}

func unusedRunner(s *site) runner {
	if linked := linkedInstead(staticcheck); linked != "" {
		return func(*driver.Pass, *analysis.Pass) (any, error) {
			return nil, fmt.Errorf("hotlint uses private parts of %s, and was built with %s", staticcheck, linked)
		}
	}
	settings := &s.settings().Unused
	options := unused.Options{
		FieldWritesAreUses:     settings.FieldWritesAreUses,
		PostStatementsAreReads: settings.PostStatementsAreReads,
		ExportedIsUsed:         true,
		ExportedFieldsAreUsed:  settings.ExportedFieldsAreUsed,
		ParametersAreUsed:      settings.ParametersAreUsed,
		LocalVariablesAreUsed:  settings.LocalVariablesAreUsed,
		GeneratedIsUsed:        settings.GeneratedIsUsed,
	}
	return func(p *driver.Pass, _ *analysis.Pass) (any, error) {
		drawer := newUsageDrawer(p, options)
		if !p.Again || p.Package.Cgo {
			reportUnused(p, drawer.draw(p.Files, p.TypesInfo.Instances, func(*workspace.Syntax) bool { return true }))
			return nil, nil
		}
		last, _ := p.Carried.(*usageNotes)
		last = cmp.Or(last, new(usageNotes))
		notes := &usageNotes{files: map[string]*usageGraph{}, instances: interfaceInstances(p), shared: last.shared}
		var (
			outlines []*ast.File
			redraw   bool
			unseen   bool // some instance lies in a body that this pass is not shown
		)
		for _, s := range p.Syntax {
			path := s.File.Path
			if slices.Contains(p.Edited, s) {
				notes.files[path] = drawer.draw([]*ast.File{s.AST}, nil, func(of *workspace.Syntax) bool { return of == s })
				redraw = redraw || !maps.Equal(notes.instances[path], last.instances[path])
			} else {
				unseen = unseen || !maps.Equal(notes.instances[path], last.instances[path])
				notes.files[path], notes.instances[path] = last.files[path], last.instances[path]
			}
			outlines = append(outlines, s.Outline().AST)
		}
		if redraw || p.Redeclared || last.shared == nil {
			if p.NeedsWhole = unseen; unseen {
				return nil, nil
			}
			notes.shared = drawer.draw(outlines, p.TypesInfo.Instances, func(*workspace.Syntax) bool { return false })
		}
		p.Carried = notes
		reportUnused(p, append(slices.Collect(maps.Values(notes.files)), notes.shared)...)
		return nil, nil
	}
}

// findDirectives spares staticcheck's search for //lint: comments, which maps
// every comment to its node, the files that have none.
func findDirectives(p *driver.Pass) (any, error) {
	own := *p.Pass
	own.Files = slices.DeleteFunc(slices.Clone(p.Files), func(file *ast.File) bool {
		return !bytes.Contains(p.Syntax[workspace.IndexAt(p.Syntax, file.Pos())].File.Text, []byte("//lint:"))
	})
	return directives.Analyzer.Run(&own)
}

// interfaceInstances returns, by file, the instances of the package's generic
// interfaces that could put an unexported method to use.
func interfaceInstances(p *driver.Pass) map[string]map[string]bool {
	found := map[string]map[string]bool{}
	for id, instance := range p.TypesInfo.Instances {
		named, ok := instance.Type.(*types.Named)
		if !ok || named.Obj().Pkg() != p.Pkg || !types.IsInterface(named) {
			continue
		}
		for method := range named.Underlying().(*types.Interface).Methods() {
			if !method.Exported() {
				path := p.Syntax[workspace.IndexAt(p.Syntax, id.Pos())].File.Path
				if found[path] == nil {
					found[path] = map[string]bool{}
				}
				found[path][method.String()] = true
			}
		}
	}
	return found
}
