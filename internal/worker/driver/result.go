package driver

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// health says how much of a package, with its dependencies, compiles.
type health int

const (
	sound             health = iota
	soundDeclarations        // importers can be type-checked, but have no facts
	unsound
)

// result is the analysis of one version of a package. It is never modified once
// it is in a slot.
type result struct {
	key     source.Hash // of all its inputs
	proof   proof       // zero if that of any of its reports is
	surface *surface
	health  health
	broken  bool // by its own errors
	errors  []api.Issue
	summary *summary // nil if unsound
	// factFailures says why an analyzer has no facts here.
	factFailures map[*analysis.Analyzer]error
	factSums     map[string]source.Hash   // by analyzer, to name the one whose facts differ
	reports      map[string]*LinterResult // by linter

	fleeting *fleeting // nil for most
	anchor   anchor

	// What the next version starts from:
	files       map[string]source.Hash // of the Go files, by path
	checkErrors []api.Issue            // those of errors that parsing and type-checking found
	carried     map[*analysis.Analyzer]Notes
}

// has reports whether a result, which may be nil, answers for the linters.
func (res *result) has(linters []task) bool {
	return res != nil && !slices.ContainsFunc(linters, func(linter task) bool { return res.report(linter) == nil })
}

// lacksRecords reports whether a result came from disk, and so is no base for an edit.
func (res *result) lacksRecords() bool {
	return res.surface.records == nil && res.files != nil && res.health == sound && len(res.factFailures) == 0
}

func (res *result) report(linter task) *LinterResult {
	if report := res.reports[linter.Name]; report != nil && report.task.inputs == linter.inputs {
		return report
	}
	return nil
}

// slot holds the latest versions of one package.
type slot struct {
	mu      sync.Mutex
	history []*result // the latest first
	types   *imported
}

// keptVersions lets the saved text, a client's unsaved text, and a fix's or a
// hook's before and after all stay warm.
const keptVersions = 4

func (d *Driver) slot(id string) *slot {
	entry, ok := d.slots.Load(id)
	if !ok {
		entry, _ = d.slots.LoadOrStore(id, new(slot))
	}
	return entry.(*slot)
}

func (s *slot) find(n *node) *result {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, res := range s.history {
		if res.key == n.key && !res.fleeting.isOver() && res.anchor.holdsFor(n) {
			return res
		}
	}
	return nil
}

// remember adds a result. The last one that others can start from is never
// pushed out by those of code that does not compile.
func (s *slot) remember(res *result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = slices.DeleteFunc(s.history, func(old *result) bool { return old.key == res.key })
	s.history = slices.Insert(s.history, 0, res)
	if len(s.history) > keptVersions {
		oldest := keptVersions
		if slices.IndexFunc(s.history, func(res *result) bool { return res.surface.records != nil }) == oldest {
			oldest--
		}
		s.history = slices.Delete(s.history, oldest, oldest+1)
	}
}

func (s *slot) isEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.history) == 0
}

func (s *slot) holds(res *result) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.history, res)
}

// replace puts one result in another's place, if that is still there.
func (s *slot) replace(old, res *result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.Index(s.history, old); at >= 0 {
		s.history[at] = res
	}
}

// bestBase returns the result that leaves the least to do, or nil.
func (s *slot) bestBase(n *node) *result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.history) == 0 {
		return nil
	}
	files := len(n.pkg.Files)
	cost := func(res *result) (cost int) {
		for _, f := range n.pkg.Files {
			if res.files[f.Path] != f.Hash {
				cost++
			}
		}
		if res.surface.records == nil || res.surface.frame != n.frame || len(res.surface.records) > files {
			cost += files
		}
		if slices.ContainsFunc(n.imports, func(dep *node) bool {
			was := res.surface.imports[dep.pkg.Path]
			return was == nil || was.api != dep.result.surface.api
		}) {
			cost++
		}
		if !res.has(n.linters) {
			cost += 2 * files
		}
		return cost
	}
	return slices.MinFunc(s.history, func(a, b *result) int { return cmp.Compare(cost(a), cost(b)) })
}

func byID(a, b *node) int { return cmp.Compare(a.pkg.ID, b.pkg.ID) }

func baseName(f *workspace.File) string { return filepath.Base(f.Path) }

// goVersion returns the package's language version.
func (d *Driver) goVersion(pkg *workspace.Package) string {
	if pkg.Module == nil || pkg.Module.GoVersion == "" {
		return d.config.GoVersion
	}
	return "go" + pkg.Module.GoVersion
}
