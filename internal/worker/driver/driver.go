// Package driver runs go/analysis analyzers on a package graph, and redoes as
// little as it can.
//
// Between packages, an importer sees only a summary of each import: its export
// data and its facts. A package's result is keyed by its own files and by its
// imports' API hashes, which cover declarations and facts but neither bodies nor
// positions. So a body edit spares every importer, and a summary serves any
// module or checkout that has the same source.
//
// Within a package, a run starts from an earlier result. It type-checks the
// edited files against the outlines of the others, whose functions keep their
// facts, and takes the other files' issues from before. Only analyzers that
// declare a narrow Scope take part; the rest see the whole package every time.
//
// Those shortcuts rest on what is known of other people's analyzers, so their
// results are never stored on disk. The Backlog has each edited package analysed
// whole in a pause, and that outcome is the one that lasts.
package driver

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"sync"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Linter is a named group of analyzers, whose issues are kept together.
type Linter struct {
	Name      string
	Analyzers []*analysis.Analyzer
	// NeedsTypes keeps the linter from packages that do not compile.
	NeedsTypes bool
	// Inputs, unless nil, identifies what the issues in a package depend on beyond
	// the package and Config.IssueSalt. An error fails the linter there.
	Inputs func(*workspace.Package) (string, error)
	// Varies, unless nil, picks the issues that differ from run to run by themselves.
	Varies func(api.Issue) bool
}

// Scope is what an analyzer's issues in one file, and its facts, depend on. Each
// scope includes the imports' types and facts, but for Text.
type Scope int

// The scopes.
const (
	// Package is everything in the package.
	Package Scope = iota
	// Syntax is the syntax of every file, and the types of declarations alone.
	Syntax
	// Declarations is the file, the package's declarations and the facts of its
	// functions. The analyzer is shown other files' outlines.
	Declarations
	// Bodies is Declarations, for an analyzer that would take a function without
	// a body at its word, and so is not shown those of the outlines.
	Bodies
	// File is Declarations, for an analyzer that needs only the types of the
	// declarations, and so is not shown other files.
	File
	// Text is the file's text and path alone.
	Text
	// Helper is the scope of whichever analyzer requires this one.
	Helper
	// Carried is Package, for an analyzer that keeps its own notes on each file
	// from run to run: see Pass.Carried.
	Carried
)

// Traits say how to run an analyzer. The zero value is right for any analyzer
// that keeps the rules of go/analysis.
type Traits struct {
	Scope Scope
	// Link, unless nil, finds a file's exceptions to the Scope.
	Link func(*CheckedFile) Link
	// Leaf, unless nil, picks the functions and variables from which the analyzer
	// never descends into others, in its search for facts.
	Leaf func(types.Object) bool
	// SkipsWrappers says that the analyzer looks up the facts of a function that is
	// called through a wrapper, and does not descend into it, nor into a function
	// literal. It must report nothing, keep facts on functions only, and take its result from its facts.
	SkipsWrappers bool
	// Run, unless nil, takes the place of the analyzer's own.
	Run func(*Pass) (any, error)
	// Review, unless nil, may change each of the analyzer's issues that has fixes,
	// while the pass's syntax and types are still there. Its verdict is reused with
	// the issue, so it must keep within the Scope.
	Review func(*Pass, *api.Issue)
	// Applies, unless nil, says in which packages there is anything to do.
	Applies func(*workspace.Package) bool
	// Protect is for an analyzer that writes to syntax. It returns nil if the
	// file is safe, and otherwise a function that undoes the writes.
	Protect func(*ast.File) (undo func())
	// DeclaredFacts says that an object's facts follow from its declaration, so
	// that API hashes need not cover them.
	DeclaredFacts bool
	// MentionedFacts says that the analyzer and its users look up only objects
	// that the package names, so AllObjectFacts may leave out the others.
	MentionedFacts bool
}

// Config is what a Driver holds fixed.
type Config struct {
	Workspace *workspace.Workspace
	Store     *store.Store
	Traits    func(*analysis.Analyzer) Traits
	// FactAnalyzers run on every package. They include all analyzers with facts
	// that the linters of any run need.
	FactAnalyzers []*analysis.Analyzer
	// FactSalt identifies the code and settings behind facts, IssueSalt those
	// behind issues.
	FactSalt, IssueSalt source.Hash
	// Timeout is how long one analyzer may take on one package.
	Timeout time.Duration
	// GoVersion is the language version of code outside any module.
	GoVersion string
	// Turns and Backlog are shared by all drivers of the workspace.
	Turns   *Turns
	Backlog *Backlog
	// Verify confirms every result before it is given, and fails on a Difference.
	Verify bool
	// Careful runs one analyzer at a time, and announces it as progress.
	Careful bool
}

// Driver holds results between runs. It is safe for concurrent use.
type Driver struct {
	Config
	factTypes []reflect.Type // in a fixed order, for encoding
	// Of the FactAnalyzers, those whose facts records hold, and those that have work
	// in some packages only.
	recordedAnalyzers, selectiveAnalyzers []*analysis.Analyzer

	settled sync.Map // *workspace.Package → *node, finished
	slots   sync.Map // package ID → *slot
	alone   sync.Mutex
}

// summaryFormat must change whenever this package would write another summary
// for the same source. Summaries outlive upgrades of hotlint, as they are
// costly and depend on little of its code.
const summaryFormat = "summary 5"

// New returns a driver with nothing in memory.
func New(cfg Config) *Driver {
	d := &Driver{Config: cfg}
	for _, analyzer := range cfg.FactAnalyzers {
		for _, fact := range analyzer.FactTypes {
			d.factTypes = append(d.factTypes, reflect.TypeOf(fact))
		}
		traits := cfg.Traits(analyzer)
		if traits.recorded() {
			d.recordedAnalyzers = append(d.recordedAnalyzers, analyzer)
		}
		if traits.Applies != nil {
			d.selectiveAnalyzers = append(d.selectiveAnalyzers, analyzer)
		}
	}
	slices.SortFunc(d.selectiveAnalyzers, func(a, b *analysis.Analyzer) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(d.factTypes, func(a, b reflect.Type) int { return cmp.Compare(typeName(a), typeName(b)) })
	salt := new(store.Key).Add(summaryFormat).AddHash(cfg.FactSalt).AddHash(cfg.Workspace.Target)
	for _, t := range d.factTypes {
		salt.Add(typeName(t))
	}
	d.FactSalt = salt.Sum()
	return d
}

// FactAnalyzers returns the analyzers with facts among the linters' analyzers
// and all that those require.
func FactAnalyzers(linters []*Linter) []*analysis.Analyzer {
	return slices.DeleteFunc(withRequired(analyzersOf(linters)), func(a *analysis.Analyzer) bool { return len(a.FactTypes) == 0 })
}

func analyzersOf(linters []*Linter) (all []*analysis.Analyzer) {
	for _, linter := range linters {
		all = append(all, linter.Analyzers...)
	}
	return all
}

// withRequired returns analyzers, each once and after all that it requires.
func withRequired(analyzers []*analysis.Analyzer) (all []*analysis.Analyzer) {
	seen := map[*analysis.Analyzer]bool{}
	var visit func([]*analysis.Analyzer)
	visit = func(analyzers []*analysis.Analyzer) {
		for _, a := range analyzers {
			if !seen[a] {
				seen[a] = true
				visit(a.Requires)
				all = append(all, a)
			}
		}
	}
	visit(analyzers)
	return all
}

func typeName(pointer reflect.Type) string {
	return pointer.Elem().PkgPath() + "." + pointer.Elem().Name()
}
