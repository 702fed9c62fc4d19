package testenv

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// corpora are the linters' own test data. Each pattern matches directories from
// which the packages below them import each other or, if it ends in .go, files that
// are a package each.
var corpora = []struct{ name, module, pattern string }{
	{"staticcheck", "honnef.co/go/tools", "*/*/testdata/go1.*"},
	{"unused", "honnef.co/go/tools", "unused/testdata/src"},
	{"vet", "golang.org/x/tools", "go/analysis/passes/*/testdata/src"},
	{"gocritic", "github.com/go-critic/go-critic", "checkers/testdata"},
	{"golangci", "github.com/golangci/golangci-lint/v2", "pkg/golinters/*/testdata/*.go"},
}

const dealtModule = "example.com/dealt"

// Dealt writes a module of the linters' own test data, from the module cache. The
// declarations of each file are dealt out to Hands files, so that what they need
// from each other lies elsewhere. Packages that do not compile are left out.
func Dealt(tb testing.TB) string {
	tb.Helper()
	dir := Module(tb, "-- go.mod --\nmodule "+dealtModule+"\n\ngo 1.26\n")
	for _, corpus := range corpora {
		home := ModuleDir(tb, corpus.module)
		matches, err := filepath.Glob(filepath.Join(home, corpus.pattern))
		Check(tb, err)
		for _, match := range matches {
			root := path.Join(corpus.name, strings.NewReplacer("/testdata", "", ".go", "", "/src", "").Replace(filepath.ToSlash(match[len(home):])))
			Check(tb, filepath.WalkDir(match, func(name string, _ fs.DirEntry, err error) error {
				if filepath.Ext(name) == ".go" {
					place := path.Join(root, filepath.ToSlash(filepath.Dir(name[len(match):])))
					deal(tb, filepath.Join(dir, place), filepath.Base(name), ReadFile(tb, name), siblings(match, root))
				}
				return err
			}))
		}
	}
	dealGosecSamples(tb, dir)
	removeBroken(tb, dir)
	return dir
}

// siblings returns a function that gives the new path of an import from one corpus.
func siblings(old, root string) func(string) string {
	return func(imported string) string {
		for _, below := range []string{imported, strings.TrimPrefix(imported, "example.com/")} {
			if files, _ := filepath.Glob(filepath.Join(old, below, "*.go")); len(files) > 0 {
				return path.Join(dealtModule, root, below)
			}
		}
		return imported
	}
}

// dealGosecSamples takes gosec's test programs from the string literals that hold them.
func dealGosecSamples(tb testing.TB, dir string) {
	tb.Helper()
	files, err := filepath.Glob(filepath.Join(ModuleDir(tb, "github.com/securego/gosec/v2"), "testutils", "g*_samples.go"))
	Check(tb, err)
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		Check(tb, err)
		count := 0
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Value[0] == '`' {
				count++
				place := filepath.Join(dir, "gosec", strings.TrimSuffix(filepath.Base(name), "_samples.go"), fmt.Sprint("s", count))
				deal(tb, place, "sample.go", strings.Trim(literal.Value, "`"), func(imported string) string { return imported })
			}
		}
	}
}

// Hands is how many files Dealt makes of one. Their names start with a, b and so on.
const Hands = 3

func deal(tb testing.TB, dir, name, text string, newPath func(string) string) {
	tb.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	if err != nil || strings.Contains(text, `import "C"`) || strings.Contains(text, "//line ") {
		return
	}
	endOfLine := func(pos token.Pos) int { return int(pos) - 1 + max(strings.IndexByte(text[pos-1:], '\n'), 0) }
	hands := Hands
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name.String() == "." }) {
		hands = 1 // there is no telling which declarations need that import
	}
	bodies, qualifiers := make([]string, hands), make([][]string, hands)
	done := endOfLine(file.Name.End())
	header := text[:done]
	for i, decl := range file.Decls {
		end := max(done, endOfLine(decl.End()), int(decl.End())-1)
		if imports, ok := decl.(*ast.GenDecl); !ok || imports.Tok != token.IMPORT {
			bodies[i%hands] += text[done:end]
			for node := range ast.Preorder(decl) {
				if selector, ok := node.(*ast.SelectorExpr); ok {
					if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil {
						qualifiers[i%hands] = append(qualifiers[i%hands], id.Name)
					}
				}
			}
		}
		done = end
	}
	for hand, body := range bodies {
		var imports strings.Builder
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			given, used := "", path.Base(strings.TrimSuffix(imported, "/v2"))
			if spec.Name != nil {
				given, used = spec.Name.Name+" ", spec.Name.Name
			}
			if slices.Contains(qualifiers[hand], used) || used == "." || used == "_" && (hand == 0 || strings.Contains(body, "//go:")) {
				fmt.Fprintf(&imports, "\nimport %s%q", given, newPath(imported))
			}
		}
		WriteFile(tb, filepath.Join(dir, string(rune('a'+hand))+name), header+"\n"+imports.String()+cmp.Or(body, "\n")+"\n\nfunc _() {}\n")
	}
}

// removeBroken removes the packages that do not compile, and then their importers.
func removeBroken(tb testing.TB, dir string) {
	tb.Helper()
	environ := Env(tb)
	config := filepath.Join(TempDir(tb), "none.yml")
	WriteFile(tb, config, "version: \"2\"\nlinters: {default: none, enable: [asciicheck]}\n")
	for broken := true; broken; {
		out := Run(tb, dir, environ, "", "check", "--format=json", "--config="+config)
		var report struct {
			Files []struct {
				Path        string
				Diagnostics []struct{ Source string }
			}
		}
		if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
			tb.Fatalf("hotlint check: %v\n%s", err, out.Stderr)
		}
		broken = false
		for _, file := range report.Files {
			if slices.Contains(file.Diagnostics, struct{ Source string }{"typecheck"}) {
				broken = true
				beside, _ := filepath.Glob(filepath.Join(dir, filepath.Dir(file.Path), "*.go"))
				for _, name := range beside {
					Check(tb, os.Remove(name))
				}
			}
		}
	}
}
