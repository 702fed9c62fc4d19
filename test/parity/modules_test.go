package parity

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

const (
	cobra = "github.com/spf13/cobra"
	goSDK = "github.com/modelcontextprotocol/go-sdk"
)

// planted follows a package clause, and has a finding for each default linter
// and formatter, so that a clean module proves something too.
const planted = `
import "fmt"

func plantedSave() error { return nil }

// plantedFaults does not recieve anything.
func plantedFaults(n int) bool {
	plantedSave()
	total := 1
	total = 2
	fmt.Printf("%d\n", "text")
	return  n == n || total > 1
}
`

func TestModules(t *testing.T) {
	modules := []struct{ module, dir, pkg string }{
		{cobra, ".", "cobra"},
		{goSDK, "mcp", "mcp"},
		{golangciLint, "pkg/config", "config"},
	}
	for _, m := range modules {
		t.Run(path.Base(m.module), func(t *testing.T) {
			if m.module != cobra {
				testenv.NeedFull(t)
			}
			dir, environ := testenv.CopyModule(t, m.module), testenv.Env(t)
			testenv.WriteFile(t, filepath.Join(dir, m.dir, "planted.go"), "package "+m.pkg+"\n"+planted)
			t.Run("default linters", func(t *testing.T) { compareModule(t, dir, environ, "--no-config") })
			t.Run("own config", func(t *testing.T) { compareModule(t, dir, environ) })
		})
	}
}

const everyLinter = `version: "2"
formatters:
  enable: [gci, gofmt, gofumpt, goimports, golines, swaggo]
linters:
  default: all
`

// everyCheck goes after everyLinter.
const everyCheck = `  settings:
    govet: {enable-all: true}
    staticcheck: {checks: [all]}
    gocritic: {enable-all: true}
`

func TestEveryLinter(t *testing.T) {
	testenv.NeedFull(t)
	for _, module := range []string{cobra, goSDK, "github.com/BurntSushi/toml", "github.com/fsnotify/fsnotify", "pgregory.net/rapid"} {
		t.Run(path.Base(module), func(t *testing.T) {
			dir := testenv.CopyModule(t, module)
			testenv.WriteFile(t, filepath.Join(dir, "all.yml"), everyLinter)
			compareModule(t, dir, testenv.Env(t), "--config=all.yml")
		})
	}
}

// TestDealt compares on packages whose findings cross files and packages.
func TestDealt(t *testing.T) {
	testenv.NeedFull(t)
	dir := testenv.Dealt(t)
	for _, fatal := range []string{
		// Each of these ends a run of golangci-lint: godot crashes on one, musttag fails on the other,
		"staticcheck/staticcheck/sa9009", "vet/go/analysis/passes/unmarshal",
		// and the compiler rejects the rest, for errors that go/types does not know.
		"vet/go/analysis/passes/directive/a", "vet/go/analysis/passes/nilness/a", "vet/go/analysis/passes/nilness/b",
		"unused/unused/example.com/linkname", "unused/unused/example.com/cgo",
	} {
		testenv.Check(t, os.RemoveAll(filepath.Join(dir, fatal)))
	}
	testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), everyLinter+everyCheck)
	compareModule(t, dir, testenv.Env(t))
}

func compareModule(t *testing.T, dir string, environ []string, args ...string) {
	want := oracle(t, dir, environ, args...)
	if len(want) == 0 {
		t.Fatal("golangci-lint finds nothing, so there is nothing to compare")
	}
	t.Logf("golangci-lint has %d findings", len(want))
	got := check(t, dir, environ, "", args...)
	compare(t, "saved", slices.DeleteFunc(got, unstable), slices.DeleteFunc(want, unstable))
}

// unstable is true of two findings in the SDK that golangci-lint itself gives on
// some runs only: gosec follows at most 32 callers of a function, in map order.
func unstable(finding string) bool {
	return finding == "mcp/sse.go:444:40: G704: SSRF via taint analysis (gosec)" ||
		finding == "mcp/sse.go:450:28: G704: SSRF via taint analysis (gosec)"
}
