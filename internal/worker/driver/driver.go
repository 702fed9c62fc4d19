package driver

import (
	"cmp"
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
	// Searches says that it looks all over the disk for the packages that code uses and
	// does not import. No key covers that, so such code is analysed for each answer.
	Searches bool
	// Varies, unless nil, picks the issues that differ from run to run by themselves.
	Varies func(api.Issue) bool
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
	// Analysed hears how a package was analysed for a request, and how long that took.
	// It is called from any goroutine, and not for a dependency's first version.
	Analysed func(*Plan, time.Duration)
}

// Driver holds results between runs. It is safe for concurrent use.
type Driver struct {
	config    Config
	factTypes []reflect.Type // in a fixed order, for encoding
	// Of the FactAnalyzers, those whose facts records hold, and those that have work
	// in some packages only.
	recordedAnalyzers, selectiveAnalyzers []*analysis.Analyzer

	immutable sync.Map // *workspace.Package with ImmutableDeps → *node, finished
	slots     sync.Map // package ID → *slot
	alone     sync.Mutex
}

// summaryFormat must change whenever this package would write another summary
// for the same source, or a Traits.Link would imply other names. Summaries outlive upgrades of hotlint, as they are
// costly and depend on little of its code.
const summaryFormat = "summary 11"

// New returns a driver with nothing in memory.
func New(cfg Config) *Driver {
	d := &Driver{config: cfg}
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
	d.config.FactSalt = salt.Sum()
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
