package adapt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/facts/nilness"
	"honnef.co/go/tools/analysis/facts/purity"
	"honnef.co/go/tools/staticcheck/sa5012"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestLeanIRGivesTheSameFacts(t *testing.T) {
	imports := []string{"go/parser", "strings"}
	if testenv.Full() {
		imports = append(imports, "net/http", "go/types", "html/template", "database/sql", "encoding/xml", "log/slog", "testing")
	}
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module m\n")
	testenv.WriteFile(t, filepath.Join(dir, "m.go"), "package m\nimport _ \""+strings.Join(imports, "\"\nimport _ \"")+"\"\n")
	lean := importedFacts(t, dir, sharedTraits)
	stock := importedFacts(t, dir, func(analyzer *analysis.Analyzer) driver.Traits {
		traits := sharedTraits(analyzer)
		traits.Run = nil
		return traits
	})
	for _, kind := range []string{"is pure", "nilness: ", "needs even elements"} {
		testenv.Contains(t, strings.Join(stock, "\n"), kind)
	}
	for i := range min(len(lean), len(stock)) {
		if lean[i] != stock[i] {
			t.Fatalf("got %s, want %s", lean[i], stock[i])
		}
	}
	if len(lean) != len(stock) {
		t.Errorf("got %d facts, want %d", len(lean), len(stock))
	}
}

// importedFacts returns, sorted, those that the IR gives in a package's dependencies.
func importedFacts(t *testing.T, dir string, traits func(*analysis.Analyzer) driver.Traits) (facts []string) {
	finders := []*analysis.Analyzer{nilness.Analysis, purity.Analyzer, sa5012.Analyzer}
	lister := &analysis.Analyzer{Name: "lister", Run: func(pass *analysis.Pass) (any, error) {
		for _, f := range pass.AllObjectFacts() {
			facts = append(facts, fmt.Sprint(f.Object.Pkg(), f.Object, f.Fact))
		}
		return nil, nil
	}}
	for _, finder := range finders {
		lister.FactTypes = append(lister.FactTypes, finder.FactTypes...)
	}
	toolchain, err := workspace.NewToolchain(t.Context(), dir, t.TempDir())
	testenv.Check(t, err)
	ws, err := workspace.Open(workspace.Config{Go: toolchain, Pins: new(workspace.Pins)})
	testenv.Check(t, err)
	loaded, err := ws.Snapshot(new(api.Job), false).Load(t.Context(), []string{dir})
	testenv.Check(t, err)
	driver.New(driver.Config{
		Workspace: ws, Traits: traits, FactAnalyzers: driver.FactAnalyzers([]*driver.Linter{{Analyzers: finders}}),
		Timeout: time.Hour, Turns: new(driver.Turns), Backlog: new(driver.Backlog), Analysed: func(*driver.Plan, time.Duration) {},
	}).Run(t.Context(), loaded[0].Packages, []*driver.Linter{{Name: "lister", Analyzers: []*analysis.Analyzer{lister}}}, func(*driver.Outcome) {}, nil)
	slices.Sort(facts)
	return facts
}
