package driver

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
	"github.com/hotlint/hotlint/test/testenv"
)

// rig is a driver on a module, with one linter of two small analyzers.
type rig struct {
	t      *testing.T
	dir    string
	driver *Driver
	linter *Linter
	// scope is that of the analyzer that reports, and countsFiles makes it break that.
	scope       Scope
	countsFiles bool
	delivers    bool // the outcomes

	mu    sync.Mutex
	plans map[string]string // of the last run, by package
}

// panics is the fact that a function's body, or that of one it calls, starts with a panic.
type panics struct{}

func (*panics) AFact() {}

var findPanics = &analysis.Analyzer{Name: "panics", FactTypes: []analysis.Fact{new(panics)}, Run: func(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Body == nil {
				continue
			}
			for _, callee := range callees(pass, fn) {
				if callee == types.Universe.Lookup("panic") || callee.Pkg() != nil && callee.Pkg() != pass.Pkg && pass.ImportObjectFact(callee, new(panics)) {
					pass.ExportObjectFact(pass.TypesInfo.Defs[fn.Name], new(panics))
				}
			}
		}
	}
	return nil, nil
}}

func callees(pass *analysis.Pass, root ast.Node) (found []types.Object) {
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok {
			found = append(found, typeutil.Callee(pass.TypesInfo, call))
		}
	}
	return found
}

func (b *rig) reportCalls(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		for _, callee := range callees(pass, file) {
			if b.countsFiles {
				pass.Reportf(file.Pos(), "%s, in one of %d files", callee.Name(), len(pass.Files))
			} else {
				pass.Reportf(file.Pos(), "%s", callee.Name())
			}
		}
	}
	return nil, nil
}

func startsGoroutine(f *CheckedFile) Link {
	return Link{Whole: slices.Collect(f.Root.Preorder((*ast.GoStmt)(nil))) != nil}
}

func newRig(t *testing.T, dir, storeDir string) *rig {
	t.Helper()
	b := &rig{t: t, dir: dir, scope: File}
	toolchain, err := workspace.NewToolchain(t.Context(), dir, t.TempDir())
	testenv.Check(t, err)
	ws, err := workspace.Open(workspace.Config{Go: toolchain, Pins: new(workspace.Pins)})
	testenv.Check(t, err)
	b.linter = &Linter{Name: "calls", NeedsTypes: true, Analyzers: []*analysis.Analyzer{{Name: "calls", Requires: []*analysis.Analyzer{findPanics}, Run: b.reportCalls}}}
	b.driver = New(Config{
		Workspace: ws, Store: store.Open(storeDir), FactAnalyzers: FactAnalyzers([]*Linter{b.linter}),
		Timeout: time.Minute, Turns: new(Turns), Backlog: new(Backlog), Verify: true,
		Traits: func(analyzer *analysis.Analyzer) Traits {
			if analyzer == findPanics {
				return Traits{Scope: Declarations}
			}
			return Traits{Scope: b.scope, Link: startsGoroutine, Minds: func(m Makeup) bool { return m == Makeup{Import: "unsafe"} }}
		},
		Analysed: func(plan *Plan, _ time.Duration) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.plans[plan.Package.ID] = plan.String()
		},
	})
	return b
}

// replace edits a file, which need not exist.
func (b *rig) replace(name, old, text string) {
	path := filepath.Join(b.dir, name)
	was, _ := os.ReadFile(path)
	testenv.Contains(b.t, string(was), old)
	testenv.WriteFile(b.t, path, strings.Replace(string(was), old, text, 1))
}

// run returns the issues of the module's top package, sorted.
func (b *rig) run() (issues []string) {
	b.plans = map[string]string{}
	loaded, err := b.driver.config.Workspace.Snapshot(new(api.Job), true).Load(b.t.Context(), []string{b.dir})
	testenv.Check(b.t, err)
	b.driver.Run(b.t.Context(), loaded[0].Packages, []*Linter{b.linter}, func(outcome *Outcome) {
		if outcome.Err != nil {
			b.t.Error(outcome.Err)
			return
		}
		if b.delivers {
			outcome.Deliver()
		}
		for _, issue := range outcome.Reports["calls"].Issues {
			issues = append(issues, fmt.Sprintf("%s: %s", filepath.Base(issue.Path), issue.Text))
		}
	}, nil)
	slices.Sort(issues)
	return issues
}
