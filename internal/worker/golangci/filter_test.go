package golangci_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/golangci/filter"
	"github.com/hotlint/hotlint/test/testenv"
)

func findings(t *testing.T, s *parts, name, text string, issues ...api.Issue) []api.Finding {
	t.Helper()
	file := filter.File{Path: filepath.Join(s.Spec.Dir, name), Text: []byte(text), Other: func(string) []byte { return []byte("package other\n") }}
	found, err := s.Findings(t.Context(), file, issues, &config.Choice{}, nil)
	testenv.Check(t, err)
	return found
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
		testenv.Equal(t, test.name+" "+test.text, len(findings(t, s, test.name, test.text, test.issue)), test.want)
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
		{"dupl", "see " + s.Spec.Dir + "/a.go", "dupl", "info", "#dupl", ""},
	} {
		f := findings(t, s, "a.go", text, api.Issue{Linter: test.linter, Text: test.text, Severity: "low", Line: 2, Column: 9})[0]
		testenv.Equal(t, "code", f.Code, test.code)
		testenv.Equal(t, "severity", f.Severity, test.severity)
		testenv.Equal(t, "tag", f.Tag, test.tag)
		testenv.Contains(t, f.URL, test.url)
	}

	offered := api.Issue{Linter: "godox", Line: 2, URL: "https://example.com/rule"}
	testenv.Equal(t, "offered page", findings(t, s, "a.go", text, offered)[0].URL, offered.URL)

	related := api.Related{Path: "other.go", Range: api.Range{Start: api.Position{Line: 1, Column: 9}}}
	f := findings(t, s, "a.go", text, api.Issue{Linter: "govet", Line: 2, Related: []api.Related{related}})[0]
	testenv.Equal(t, "related", f.Related[0].Range,
		api.Range{Start: related.Range.Start, End: api.Position{Line: 1, Column: 14}, StartLine: "package other", EndLine: "package other"})

	formatting := findings(t, s, "a.go", text, api.Issue{Linter: "gofmt", Line: 1}, api.Issue{Linter: "gci", Line: 1}, api.Issue{Linter: "gofmt", Line: 2})
	testenv.Equal(t, "one for each formatter", len(formatting), 2)
	testenv.Equal(t, "grade", formatting[0].Grade(), api.Safe)
}

// crowded returns a file of n items, with an issue on each and a note in another file.
func crowded(dir, head, item, tail string, n int) (filter.File, []api.Issue) {
	var text strings.Builder
	text.WriteString("package p\n" + head)
	offsets := make([]int, n)
	for i := range offsets {
		offsets[i] = text.Len()
		fmt.Fprintf(&text, item, i)
	}
	file := filter.File{Path: filepath.Join(dir, "a.go"), Text: []byte(text.String() + tail)}
	file.Other = func(string) []byte { return file.Text }
	issues := make([]api.Issue, n)
	for i, offset := range offsets {
		before := file.Text[:offset]
		at := api.Position{Line: 1 + bytes.Count(before, []byte("\n")), Column: offset - bytes.LastIndexByte(before, '\n')}
		issues[i] = api.Issue{Linter: "unused", Line: at.Line, Column: at.Column, Related: []api.Related{{Path: "b.go", Range: api.Range{Start: at}}}}
	}
	return file, issues
}

func TestFilterAllocatesInStep(t *testing.T) {
	s := load(t, "")
	for name, shape := range map[string][3]string{
		"one list":     {"const (\n", "c%05d = 1 // one\n", ")\n"},
		"one line":     {"", "var größe%05d int; ", "\n"},
		"one body":     {"func f() {\n", "g(%05d)\n", "}\n"},
		"broken":       {"func f() {\n", "g(%05d +)\n", ""},
		"declarations": {"", "func f%05d() {}\n", ""},
	} {
		allocated := func(n int) uint64 {
			file, issues := crowded(s.Spec.Dir, shape[0], shape[1], shape[2], n)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			found, err := s.Findings(t.Context(), file, issues, &config.Choice{}, nil)
			runtime.ReadMemStats(&after)
			testenv.Check(t, err)
			testenv.Equal(t, name, len(found), n)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(500), allocated(2000); large > 7*small {
			t.Errorf("%s: four times the issues took %d bytes, against %d", name, large, small)
		}
	}
}

func TestFilterStopsWhenCancelled(t *testing.T) {
	s := load(t, "")
	file, issues := crowded(s.Spec.Dir, "", "var v%d int\n", "", 10)
	for i := range issues {
		issues[i].Related[0].Path = fmt.Sprint(i)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	begun := 0
	file.Other = func(string) []byte {
		begun++
		cancel()
		return nil
	}
	if _, err := s.Findings(ctx, file, issues, &config.Choice{}, nil); !errors.Is(err, context.Canceled) || begun != 1 {
		t.Errorf("got %v after %d findings", err, begun)
	}
}
