package differential

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"honnef.co/go/tools/quickfix"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"

	"github.com/hotlint/hotlint/internal/runtime/golangci/adapt"
	"github.com/hotlint/hotlint/internal/testenv"
)

// TestDealt holds each analyzer to its scope, on the linters' own test data. Each
// hand in turn loses its bodies and gets them back, in every package at once.
func TestDealt(t *testing.T) {
	testenv.NeedFull(t)
	dir := testenv.Dealt(t)
	own, err := txtar.ParseFile(filepath.Join("testdata", "dealt.txtar"))
	testenv.Check(t, err)
	for _, file := range own.Files {
		testenv.WriteFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	p := newPair(t, dir, "fmt")
	requireFindings(t, p.check(t, p.warm, ""))
	for hand := range testenv.Hands {
		originals := map[string]string{}
		testenv.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".go" && entry.Name()[0] == byte('a'+hand) {
				originals[path] = testenv.ReadFile(t, path)
			}
			return err
		}))
		for _, edit := range []func(string) (string, bool){withoutBodies, withLineInBody} {
			for path, text := range originals {
				if edited, ok := edit(text); ok {
					testenv.WriteFile(t, path, edited)
				}
			}
			p.check(t, p.warm, "")
		}
	}
	p.agree(t, "after every hand's edits")
}

// withoutBodies empties each function that has no results, and makes the others panic.
func withoutBodies(text string) (string, bool) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	edited := text
	for _, decl := range slices.Backward(file.Decls) {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			body := ""
			if fn.Type.Results != nil {
				body = " panic(0) "
			}
			edited = edited[:fn.Body.Lbrace] + body + edited[fn.Body.Rbrace-1:]
		}
	}
	return edited, edited != text
}

// silent are reused per file, and never have a finding in a Go file that compiles.
var silent = map[string]string{}

// requireFindings fails for each analyzer that is reused per file and has no finding.
func requireFindings(t *testing.T, findings []string) {
	t.Helper()
	found := map[string]bool{}
	for _, line := range findings {
		var d struct{ Source, Code string }
		testenv.Check(t, json.Unmarshal([]byte(line), &d))
		found[d.Source], found[d.Source+"/"+d.Code] = true, true
	}
	names := adapt.ReusedPerFile()
	for _, check := range slices.Concat(staticcheck.Analyzers, simple.Analyzers, stylecheck.Analyzers, quickfix.Analyzers) {
		names = append(names, "staticcheck/"+check.Analyzer.Name)
	}
	t.Logf("%d findings, for %d analyzers that are reused per file", len(findings), len(names))
	if wrong := slices.DeleteFunc(names, func(name string) bool { return found[name] == (silent[name] == "") }); len(wrong) > 0 {
		slices.Sort(wrong)
		t.Errorf("these have no finding, or are wrongly listed as silent: %s", strings.Join(wrong, " "))
	}
}
