package adapt

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/test/testenv"
)

// everyLinter returns golangci-lint's linters with all of their analyzers, by name.
func everyLinter(t *testing.T) map[string][]*analysis.Analyzer {
	t.Helper()
	cfg := config.NewDefault()
	cfg.Run.Go = "1.26"
	cfg.Linters.Settings.Govet.EnableAll = true
	cfg.Linters.Settings.Staticcheck.Checks = []string{"all"}
	all, err := lintersdb.NewLinterBuilder().Build(cfg)
	testenv.Check(t, err)
	linters := map[string][]*analysis.Analyzer{}
	for _, lc := range all {
		if stock, ok := lc.Linter.(*goanalysis.Linter); ok && lc.Name() != api.Typecheck {
			linters[lc.Name()] = golangci.AnalyzersOf(stock)
		}
	}
	return linters
}

func TestEachLinterHasItsRow(t *testing.T) {
	linters := everyLinter(t)
	if want, got := slices.Sorted(maps.Keys(linters)), slices.Sorted(maps.Keys(rows)); !slices.Equal(got, want) {
		t.Errorf("there are rows for\n%v\nand the linters are\n%v", got, want)
	}
	for linter, r := range rows {
		for name := range r.analyzers {
			if !slices.ContainsFunc(linters[linter], func(a *analysis.Analyzer) bool { return a.Name == name }) {
				t.Errorf("%s has no analyzer %s", linter, name)
			}
		}
	}
}

func TestRowsWereReadAtTheVersionsRequired(t *testing.T) {
	goMod, err := modfile.Parse("go.mod", []byte(testenv.ReadFile(t, filepath.Join(testenv.Root(), "go.mod"))), nil)
	testenv.Check(t, err)
	for linter, r := range rows {
		if !slices.ContainsFunc(goMod.Require, func(required *modfile.Require) bool { return required.Mod.String() == r.read }) {
			t.Errorf("%s was read at %s, which go.mod does not require: read what has changed, then update its row", linter, r.read)
		}
	}
}
