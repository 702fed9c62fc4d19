package differential

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// These tests hold each analyzer to its scope. Every file starts with an extra
// line in a body and loses it in a check of its own, so that in the end each
// file's findings have come from a run that saw only the others' outlines.

func TestEachFileAloneOnRealModules(t *testing.T) {
	for _, module := range []string{"github.com/spf13/cobra", "github.com/BurntSushi/toml", "pgregory.net/rapid", "github.com/modelcontextprotocol/go-sdk"} {
		t.Run(path.Base(module), func(t *testing.T) {
			if path.Base(module) != "cobra" {
				testenv.NeedFull(t)
			}
			dir := testenv.CopyModule(t, module)
			own, _ := filepath.Glob(filepath.Join(dir, ".golangci.*"))
			for _, config := range own {
				testenv.Check(t, os.Remove(config))
			}
			// dupl takes seconds here, and always sees the whole package.
			testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), strings.Replace(everyLinter, "  default: all\n", "  default: all\n  disable: [dupl, gosec, revive]\n", 1))
			editEachFileAlone(t, newPair(t, dir, "testing", "text/template", "os/exec"), map[bool]int{false: 8, true: 100}[testenv.Full()])
		})
	}
}

// editEachFileAlone edits up to limit files in each directory.
func editEachFileAlone(t *testing.T, p *pair, limit int) {
	t.Helper()
	var rounds []map[string]string // the original text of one file from each directory
	taken := map[string]int{}
	testenv.Check(t, filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error {
		round := taken[filepath.Dir(path)]
		if err != nil || filepath.Ext(path) != ".go" || round == limit {
			return err
		}
		text := testenv.ReadFile(t, path)
		if edited, ok := withLineInBody(text); ok {
			if round == len(rounds) {
				rounds = append(rounds, map[string]string{})
			}
			rounds[round][path] = text
			taken[filepath.Dir(path)]++
			testenv.WriteFile(t, path, edited)
		}
		return nil
	}))
	p.check(t, p.warm, "")
	for _, round := range rounds {
		for path, text := range round {
			testenv.WriteFile(t, path, text)
		}
		p.check(t, p.warm, "")
	}
	if findings := p.agree(t, "after every file's edit"); len(findings) < 500 {
		t.Errorf("only %d findings were compared", len(findings))
	}
}

func withLineInBody(text string) (string, bool) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			return text[:fn.Body.Lbrace] + "\n\t// A line.\n" + text[fn.Body.Lbrace:], true
		}
	}
	return "", false
}
