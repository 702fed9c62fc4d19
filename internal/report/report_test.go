package report_test

import (
	"encoding/json"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

func TestEmptyReportHasNoNull(t *testing.T) {
	got, err := json.Marshal(report.New(&api.Result{}, "/shop"))
	want := `{"files":[],"skipped":[],"configs":[],"notices":[],` +
		`"summary":{"files":0,"diagnostics":0,"shown":0,"fixable":0,"complete":true,"byLinter":{}}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestPageKeepsTrueTotals(t *testing.T) {
	result := &api.Result{
		Files: []string{"/shop/a.go", "/shop/b.go"},
		Findings: []api.Finding{
			{Path: "/shop/b.go", Linter: api.Typecheck},
			{Path: "/shop/a.go", Linter: "misspell", Fixes: []api.Fix{{Grade: api.Unsafe}}},
			{Path: "/shop/b.go", Linter: "godot", Fixes: []api.Fix{{Grade: api.Unsafe}, {Grade: api.Safe}}},
		},
		Skipped: []api.Skip{{Path: "/shop", Kind: api.Blocked}},
	}
	page := report.Page(result, "/shop", result.Findings[:2])
	if len(page.Files) != 2 || page.Files[0].Path != "b.go" || page.Files[0].Diagnostics[0].Severity != protocol.DiagnosticSeverityError {
		t.Errorf("the compile error does not lead: %+v", page.Files)
	}
	want := "3 findings in 2 files checked, 2 shown, 1 with a safe fix, 1 with an unsafe fix; incomplete: see what was skipped"
	if got := page.Summary.String(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestShorten(t *testing.T) {
	for sentence, want := range map[string]string{
		`/shop/a.yml names "/shop/b/c.txt"`: `a.yml names "b/c.txt"`,
		"see /old/shop/a.go":                "see /old/shop/a.go",
		"see /shop/shop/a.go":               "see shop/a.go",
		"see /shopping/a.go":                "see /shopping/a.go",
	} {
		if got := report.Shorten("/shop", sentence); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
