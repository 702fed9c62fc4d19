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
package driver

import (
	"cmp"
	"go/ast"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/runtime/api"
	"github.com/hotlint/hotlint/internal/runtime/store"
	"github.com/hotlint/hotlint/internal/runtime/workspace"
	"github.com/hotlint/hotlint/internal/source"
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

// Link says whether a file has something that reaches past an analyzer's scope.
type Link int

// The links. A linked analyzer's scope is Package.
const (
	Unlinked Link = iota
	LinkedWhenEdited
	LinkedByDeclarations // when any of the package's has changed
	Linked
)

// Traits say how to run an analyzer. The zero value is right for any analyzer
// that keeps the rules of go/analysis.
type Traits struct {
	Scope Scope
	Link  func(*workspace.Package, *workspace.Syntax) Link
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
	// Turns is shared by all drivers of the workspace.
	Turns *Turns
	// Careful runs one analyzer at a time, and announces it as progress.
	Careful bool
}

// Driver holds results between runs. It is safe for concurrent use.
type Driver struct {
	Config
	factTypes []reflect.Type // in a fixed order, for encoding

	settled sync.Map // *workspace.Package → *node, finished
	slots   sync.Map // package ID → *slot
	alone   sync.Mutex
	saver   saver
	hung    atomic.Bool
}

// summaryFormat must change whenever this package would write another summary
// for the same source. Summaries outlive upgrades of hotlint, as they are
// costly and depend on little of its code.
const summaryFormat = "summary 3"

// New returns a driver with nothing in memory.
func New(cfg Config) *Driver {
	d := &Driver{Config: cfg}
	for _, analyzer := range cfg.FactAnalyzers {
		for _, fact := range analyzer.FactTypes {
			d.factTypes = append(d.factTypes, reflect.TypeOf(fact))
		}
	}
	slices.SortFunc(d.factTypes, func(a, b reflect.Type) int { return cmp.Compare(typeName(a), typeName(b)) })
	salt := new(store.Key).Add(summaryFormat).AddHash(cfg.FactSalt).AddHash(cfg.Workspace.Target)
	for _, t := range d.factTypes {
		salt.Add(typeName(t))
	}
	d.FactSalt = salt.Sum()
	return d
}

// Hung reports whether an analyzer ran out of time. It may be running still, and
// only the end of the process stops it.
func (d *Driver) Hung() bool { return d.hung.Load() }

// FactAnalyzers returns the analyzers with facts among the linters' analyzers
// and all that those require.
func FactAnalyzers(linters []*Linter) []*analysis.Analyzer {
	var found []*analysis.Analyzer
	seen := map[*analysis.Analyzer]bool{}
	var visit func([]*analysis.Analyzer)
	visit = func(analyzers []*analysis.Analyzer) {
		for _, a := range analyzers {
			if !seen[a] {
				seen[a] = true
				visit(a.Requires)
				if len(a.FactTypes) > 0 {
					found = append(found, a)
				}
			}
		}
	}
	for _, linter := range linters {
		visit(linter.Analyzers)
	}
	return found
}

func typeName(pointer reflect.Type) string {
	return pointer.Elem().PkgPath() + "." + pointer.Elem().Name()
}
