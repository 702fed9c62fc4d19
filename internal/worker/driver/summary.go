package driver

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// summary is a package as its importers see it. It is encoded on first use,
// which after a body edit may never come.
type summary struct {
	encoded func() (*encodedSummary, error)
	// unstored says that it is of a whole package, and not yet on disk.
	unstored atomic.Bool
}

type encodedSummary struct {
	types []byte // export data
	facts []byte
	// moves says where the directories now lie that another checkout's export data names.
	moves map[string]string
}

func (d *Driver) summarise(fset *token.FileSet, pkg *types.Package, facts []fact) *summary {
	return &summary{encoded: sync.OnceValues(func() (_ *encodedSummary, err error) {
		defer recovered(&err)
		var exported bytes.Buffer
		if err := gcexportdata.Write(&exported, fset, pkg); err != nil {
			return nil, err
		}
		encodedFacts, err := d.encodeFacts(fset, facts)
		return &encodedSummary{types: exported.Bytes(), facts: encodedFacts}, err
	})}
}

// imported is a decoded summary.
type imported struct {
	summary *summary
	imports []*imported
	// closure is the package with all its dependencies.
	closure []*imported
	types   *types.Package
	files   []*token.File
	sources []*workspace.File // none for an immutable package
	facts   func() importedFacts
}

// importedBases hands each decoded package positions of its own, above those
// of any package's source.
var importedBases atomic.Int64

const importedBaseStep = 1 << 36

var importedUnsafe = &imported{types: types.Unsafe, facts: func() importedFacts { return importedFacts{} }}

// importTypes returns the types of a finished node. The last ones are reused
// unless the package or a dependency has been decoded anew.
func (d *Driver) importTypes(n *node) (*imported, error) {
	if n.pkg.Path == "unsafe" {
		return importedUnsafe, nil
	}
	imports, err := importAll(n.imports)
	if err != nil {
		return nil, err
	}
	slot := d.slot(n.pkg.ID)
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if last := slot.types; last != nil && last.summary == n.result.summary && slices.Equal(last.imports, imports) {
		return last, nil
	}
	decoded, err := d.decode(n.pkg, n.result.summary, imports)
	if err != nil {
		return nil, fmt.Errorf("reading the types of %s: %w", n.pkg.Path, err)
	}
	slot.types = decoded
	return decoded, nil
}

func importAll(nodes []*node) ([]*imported, error) {
	var group sync.WaitGroup
	for _, n := range nodes {
		if !n.imported.Swap(true) {
			group.Go(func() { _, _ = n.types() }) // read below
		}
	}
	group.Wait()
	imports := make([]*imported, len(nodes))
	for i, n := range nodes {
		var err error
		if imports[i], err = n.types(); err != nil {
			return nil, err
		}
	}
	return imports, nil
}

func (d *Driver) decode(pkg *workspace.Package, s *summary, imports []*imported) (*imported, error) {
	encoded, err := s.encoded()
	if err != nil {
		return nil, err
	}
	decoded := &imported{summary: s, imports: imports, closure: closure(imports), sources: pkg.Files}
	known := make(map[string]*types.Package, len(decoded.closure)+1)
	for _, dep := range decoded.closure {
		known[dep.types.Path()] = dep.types
	}
	fset := workspace.FileSetFrom(int(importedBases.Add(importedBaseStep)))
	if decoded.types, err = gcexportdata.Read(bytes.NewReader(encoded.types), fset, known, pkg.Path); err != nil {
		return nil, err
	}
	direct := make([]*types.Package, len(imports))
	for i, imp := range imports {
		direct[i] = imp.types
	}
	decoded.types.SetImports(direct)
	for f := range fset.Iterate {
		var from string
		for dir := range encoded.moves {
			if strings.HasPrefix(f.Name(), dir) && len(dir) > len(from) {
				from = dir
			}
		}
		if to := encoded.moves[from]; to != from {
			f = workspace.Renamed(f, nil, func(name string) string { return to + name[len(from):] })
		}
		decoded.files = append(decoded.files, f)
	}
	decoded.closure = append(decoded.closure, decoded)
	facts := encoded.facts
	decoded.facts = sync.OnceValue(func() importedFacts { return d.decodeFacts(facts, decoded.types) })
	return decoded, nil
}

// closure returns the imports with all their dependencies, each once.
func closure(imports []*imported) []*imported {
	var all []*imported
	seen := map[*imported]bool{}
	for _, imp := range imports {
		if seen[imp] {
			continue
		}
		for _, dep := range imp.closure {
			if !seen[dep] {
				seen[dep] = true
				all = append(all, dep)
			}
		}
	}
	return all
}
