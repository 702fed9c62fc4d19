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

	"github.com/hotlint/hotlint/internal/worker/golangci/adapt"
	"github.com/hotlint/hotlint/test/testenv"
)

// TestDealt holds each analyzer to its scope, on the linters' own test data.
func TestDealt(t *testing.T) {
	testenv.NeedFull(t)
	dir := testenv.Dealt(t)
	own, err := txtar.ParseFile(filepath.Join("testdata", "dealt.txtar"))
	testenv.Check(t, err)
	for _, file := range own.Files {
		testenv.WriteFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	p := newPair(t, dir, "fmt")
	paths := []string{".", "own/narrow/a_386.go"} // which is checked for a 32-bit port
	requireFindings(t, p.check(t, p.warm, "", paths...))

	// Beside a linter that builds SSA for the whole package, others that use SSA see all of it too.
	var linters []string
	for _, name := range adapt.ReusedPerFile() {
		linter, _, _ := strings.Cut(name, "/")
		linters = append(linters, linter)
	}
	alone := append([]string{"--enable-only=" + strings.Join(linters, ",")}, paths...)
	for hand := range testenv.Hands {
		originals := handOf(t, dir, hand)
		editAll(t, originals, withoutBodies)
		p.check(t, p.warm, "", paths...)
		editAll(t, originals, withLineInBody)
		p.check(t, p.warm, "", alone...)
		p.check(t, p.warm, "", paths...)
	}
	// Many analyzers ask what the package imports. A new file takes those imports in, and then drops them.
	const imports = `import (_ "context"; _ "fmt"; _ "net/http"; _ "os/signal"; _ "reflect"; _ "sort"; _ "sync/atomic"; _ "testing"; _ "time"; _ "unsafe")`
	for _, rest := range []string{"", imports, ""} {
		for path, text := range handOf(t, dir, 0) {
			if clause, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); !strings.HasSuffix(path, "_test.go") && !strings.Contains(text, "build ") {
				testenv.WriteFile(t, filepath.Join(filepath.Dir(path), "bb_new.go"), "package "+clause.Name.Name+"\n\n"+rest+"\n")
			}
		}
		p.check(t, p.warm, "", alone...)
	}
	same(t, "after every hand's edits", p.check(t, p.warm, "", paths...), p.checkCold(t, paths...))
}

// handOf returns the text of one of the dealt files of each kind, by path.
func handOf(t *testing.T, dir string, hand int) map[string]string {
	t.Helper()
	texts := map[string]string{}
	testenv.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" && entry.Name()[0] == byte('a'+hand) {
			texts[path] = testenv.ReadFile(t, path)
		}
		return err
	}))
	return texts
}

func editAll(t *testing.T, originals map[string]string, edit func(string) (string, bool)) {
	t.Helper()
	for path, text := range originals {
		if edited, ok := edit(text); ok {
			testenv.WriteFile(t, path, edited)
		}
	}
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

// silent says why an analyzer that has a scope never has a finding to reuse.
var silent = map[string]string{
	"govet/asmdecl":      "its findings lie in assembly, and are not reported",
	"govet/framepointer": "its findings lie in assembly, and are not reported",
	"govet/cgocall":      "a package with cgo is always analysed whole",
}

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
