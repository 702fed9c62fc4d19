package runtime

import (
	"slices"
	"testing"

	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/quickfix"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestUnanimousChecksAreStaticchecks(t *testing.T) {
	var want []string
	for _, check := range slices.Concat(quickfix.Analyzers, simple.Analyzers, staticcheck.Analyzers, stylecheck.Analyzers) {
		if check.Doc.MergeIf == lint.MergeIfAll {
			want = append(want, check.Analyzer.Name)
		}
	}
	testenv.Equal(t, "checks", unanimousChecks, union(want))
}

func TestOnlyABuildThatLookedAgrees(t *testing.T) {
	unused := api.Finding{Path: "/m/a.go", Linter: "unused", Tag: api.TagUnusedCode}
	says := api.Result{Findings: []api.Finding{unused}}
	skips := func(path string, kind api.SkipKind) api.Result {
		return api.Result{Skipped: []api.Skip{{Path: path, Kind: kind}}}
	}
	for name, test := range map[string]struct {
		other api.Result
		want  int
	}{
		"it says the same":      {says, 1},
		"it lacks the file":     {skips("/m/a.go", api.Excluded), 1},
		"it lacks another file": {skips("/m/b.go", api.Excluded), 0},
		"it says nothing":       {api.Result{}, 0},
		"it failed":             {skips("/m", api.Failed), 0},
		"it does not compile":   {skips("/m", api.Blocked), 0},
		"it is not done":        {skips("/m", api.Pending), 0},
	} {
		testenv.Equal(t, name, len(agree([]verdict{{"one", &says}, {"other", &test.other}}).Findings), test.want)
	}
}
