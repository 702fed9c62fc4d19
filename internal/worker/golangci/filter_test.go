package golangci

import (
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

func filter(t *testing.T, s *Setup, name, text string, issues ...api.Issue) []api.Finding {
	t.Helper()
	file := File{Path: filepath.Join(s.spec.Dir, name), Text: []byte(text), Other: func(string) []byte { return []byte("package other\n") }}
	findings, err := s.Filter(t.Context(), file, issues, &Choice{}, nil)
	testenv.Check(t, err)
	return findings
}

func TestExclusions(t *testing.T) {
	s := load(t, `linters:
  exclusions:
    generated: lax
    presets: [comments]
    paths: [^third_party/]
    rules:
      - {path: _test\.go, linters: [lll]}
      - {source: ^var table, text: too long}
`)
	long := api.Issue{Linter: "lll", Line: 2, Text: "too long"}
	for _, test := range []struct {
		name, text string
		issue      api.Issue
		want       int
	}{
		{"a.go", "package p\nvar x int", long, 1},
		{"a.go", "package p\nvar table int", long, 0},
		{"a.go", "// Do not edit.\npackage p", long, 0},
		{"a.go", "packag p\nvar x int", long, 1},
		{"a_test.go", "package p\nvar x int", long, 0},
		{"third_party/a.go", "package p\nvar x int", long, 0},
		{"a.tmpl", "package p\nvar x int", long, 0},
		{"go.mod", "module m\nreplace a => ./a", long, 1},
		{"a.go", "package p", api.Issue{Linter: "staticcheck", Line: 1, Text: "ST1000: at least one file should have a package comment"}, 0},
	} {
		equal(t, test.name+" "+test.text, len(filter(t, s, test.name, test.text, test.issue)), test.want)
	}
}

func TestFindings(t *testing.T) {
	s := load(t, "severity: {default: error, rules: [{linters: [gosec], severity: '@linter'}, {text: ^see a.go, severity: info}]}")
	const text = "package p\nvar x = y\n"
	for _, test := range []struct {
		linter, text, code, severity, url string
		tag                               api.Tag
	}{
		{"staticcheck", "SA1019: y is deprecated", "SA1019", "error", "staticcheck.dev/docs/checks/#SA1019", api.TagDeprecated},
		{"govet", "composites: unkeyed", "composites", "error", "go/analysis/passes/composite", ""},
		{"gosec", "G104: Errors unhandled", "G104", "low", "cwe.mitre.org/data/definitions/703", ""},
		{"revive", "unused-parameter: y", "unused-parameter", "error", "revive.run/r#unused-parameter", api.TagUnusedCode},
		{"gocritic", "ifElseChain: rewrite", "ifElseChain", "error", "overview.html#ifelsechain", ""},
		{"godox", "TODO: not a rule", "godox", "error", "linters/configuration/#godox", ""},
		{"dupl", "see " + s.spec.Dir + "/a.go", "dupl", "info", "#dupl", ""},
	} {
		f := filter(t, s, "a.go", text, api.Issue{Linter: test.linter, Text: test.text, Severity: "low", Line: 2, Column: 9})[0]
		equal(t, "code", f.Code, test.code)
		equal(t, "severity", f.Severity, test.severity)
		equal(t, "tag", f.Tag, test.tag)
		contains(t, f.URL, test.url)
	}

	related := api.Related{Path: "other.go", Range: api.Range{Start: api.Position{Line: 1, Column: 9}}}
	f := filter(t, s, "a.go", text, api.Issue{Linter: "govet", Line: 2, Related: []api.Related{related}})[0]
	equal(t, "related", f.Related[0].Range,
		api.Range{Start: related.Range.Start, End: api.Position{Line: 1, Column: 14}, StartLine: "package other", EndLine: "package other"})

	formatting := filter(t, s, "a.go", text, api.Issue{Linter: "gofmt", Line: 1}, api.Issue{Linter: "gci", Line: 1}, api.Issue{Linter: "gofmt", Line: 2})
	equal(t, "one for each formatter", len(formatting), 2)
	equal(t, "grade", formatting[0].Grade(), api.Safe)
}
