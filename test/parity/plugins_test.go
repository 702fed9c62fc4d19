package parity

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

// pluginRepository is a module with plugins, and a user who has yet to build them.
type pluginRepository struct {
	*testing.T
	dir, state string
	environ    []string
}

func newPluginRepository(t *testing.T, archive string) *pluginRepository {
	r := &pluginRepository{T: t, dir: testenv.Module(t, testenv.ReadFile(t, filepath.Join("testdata", archive)))}
	// The go command's cache serves only a state directory at the same path.
	r.state = testenv.SharedDir(t, fmt.Sprintf("plugins-%.6x", sha256.Sum256([]byte(testenv.Root()))))
	testenv.Check(t, os.RemoveAll(r.state))
	r.environ = append(testenv.Env(t), "HOTLINT_CACHE="+r.state, "HOTLINT_VERIFY=1")
	t.Cleanup(func() { r.expect(0, "", "stop") })
	return r
}

// expect runs hotlint, whose output must match a pattern.
func (r *pluginRepository) expect(status int, pattern string, args ...string) {
	r.Helper()
	r.expectOf(testenv.Binary(r), status, pattern, args...)
}

func (r *pluginRepository) expectOf(program string, status int, pattern string, args ...string) {
	r.Helper()
	out := testenv.RunProgram(r, program, r.dir, r.environ, "", args...)
	if out.Status != status || !regexp.MustCompile(pattern).MatchString(out.Stdout+out.Stderr) {
		r.Fatalf("%s %s exited %d, want %d and %q:\n%s%s", filepath.Base(program), args, out.Status, status, pattern, out.Stdout, out.Stderr)
	}
}

// edited returns a file's text with a part replaced.
func (r *pluginRepository) edited(name, old, text string) string {
	r.Helper()
	before, after, found := strings.Cut(testenv.ReadFile(r, filepath.Join(r.dir, name)), old)
	if !found {
		r.Fatalf("%s lacks %q", name, old)
	}
	return before + text + after
}

func (r *pluginRepository) edit(name, old, text string) {
	r.Helper()
	testenv.WriteFile(r, filepath.Join(r.dir, name), r.edited(name, old, text))
}

// buildOracle links the repository's plugins into golangci-lint.
func (r *pluginRepository) buildOracle() string {
	list, err := custom.ReadList(&env.Env{Dir: r.dir})
	testenv.Check(r, err)
	dir := testenv.TempDir(r)
	for _, name := range []string{"go.mod", "go.sum"} {
		testenv.WriteFile(r, filepath.Join(dir, name), testenv.ReadFile(r, filepath.Join(testenv.Root(), name)))
	}
	testenv.WriteFile(r, filepath.Join(dir, "main.go"), testenv.ReadFile(r, filepath.Join(testenv.ModuleDir(r, golangciLint), "cmd/golangci-lint/main.go")))
	imports := "package main\n"
	for _, p := range list.Plugins {
		imports += fmt.Sprintf("import _ %q\n", p.Import)
		if p.Path == "" {
			testenv.Go(r, dir, "get", p.Module+"@"+p.Version)
		} else {
			testenv.Go(r, dir, "mod", "edit", "-replace", p.Module+"="+p.Path)
		}
	}
	testenv.WriteFile(r, filepath.Join(dir, "plugins.go"), imports)
	testenv.Go(r, dir, "build", "-mod=mod", "-ldflags=-s -w", "-o", "golangci-lint", ".")
	return filepath.Join(dir, "golangci-lint")
}

// upstreamColumn matches that of a plugin's finding in a package that the modules
// here import. Export data has no columns.
var upstreamColumn = regexp.MustCompile(`^((?:till/till|\S*/os/\w+)\.go:\d+):\d+`)

func (f findings) withoutUpstreamColumns() (rest findings) {
	for _, line := range f {
		rest = append(rest, upstreamColumn.ReplaceAllString(line, "$1"))
	}
	slices.Sort(rest)
	return rest
}

// agrees compares hotlint with the oracle on the saved text, and returns the latter's findings.
func (r *pluginRepository) agrees(oracle, mode string) findings {
	r.Helper()
	fresh := append(slices.Clip(r.environ), "GOLANGCI_LINT_CACHE="+r.TempDir())
	want := oracleFindings(r.T, r.dir, testenv.RunProgram(r, oracle, r.dir, fresh, "", uncapped...)).withoutUpstreamColumns()
	compare(r.T, mode, check(r.T, r.dir, r.environ, "").withoutUpstreamColumns(), want)
	return want
}

// agreesThroughEdits compares hotlint with the oracle cold, on an edit of shop.go
// before and after it is saved, on moved lines in its import, and from the disk cache.
// It returns the findings after the edit.
func (r *pluginRepository) agreesThroughEdits(oracle, old, text string) findings {
	r.Helper()
	before := r.agrees(oracle, "cold")
	unsaved := check(r.T, r.dir, r.environ, r.edited("shop.go", old, text), "--stdin-path", "shop.go")
	r.edit("shop.go", old, text)
	after := r.agrees(oracle, "saved")
	if slices.Equal(before, after) {
		r.Errorf("the edit changes none of %q", before)
	}
	compare(r.T, "unsaved", unsaved, slices.DeleteFunc(slices.Clone(after), func(line string) bool { return !strings.HasPrefix(line, "shop.go:") }))
	r.edit("till/till.go", "package till\n", "package till\n\n\n")
	r.agrees(oracle, "with an import's lines moved")
	r.expect(0, "", "stop")
	r.agrees(oracle, "from disk")
	return after
}

func (r *pluginRepository) expectAmong(found findings, patterns ...string) {
	r.Helper()
	for _, pattern := range patterns {
		if !slices.ContainsFunc(found, regexp.MustCompile(pattern).MatchString) {
			r.Errorf("nothing matches %q in:\n%s", pattern, strings.Join(found, "\n"))
		}
	}
}

func TestLocalPlugin(t *testing.T) {
	testenv.NeedPlugins(t)
	r := newPluginRepository(t, "house.txtar")
	const plugin = "_house rulés/house/house.go"
	goMod := "module example.com/rules\n\ngo 1.26.0\n" + testenv.Go(t, testenv.Root(), "list", "-m", "-f", "require {{.Path}} {{.Version}}",
		"github.com/golangci/plugin-module-register", "golang.org/x/tools")
	testenv.WriteFile(t, filepath.Join(r.dir, "_house rulés/go.mod"), goMod+"\n")
	program, oracle := filepath.Join(r.dir, "bin/lint"), r.buildOracle()

	r.expect(2, "house.*it is not built; run `hotlint custom`", "check")
	r.expect(0, "Built bin/lint with go1", "custom")
	first, err := os.Stat(program)
	testenv.Check(t, err)
	r.expect(0, "Built bin/lint", "custom")
	if again, err := os.Stat(program); err != nil || !os.SameFile(first, again) {
		t.Errorf("a build without changes has replaced the program (%v)", err)
	}

	// The program at the destination stands alone, and plain hotlint never runs it.
	moved := filepath.Join(t.TempDir(), "lint")
	testenv.Check(t, os.Rename(program, moved))
	testenv.Check(t, os.WriteFile(program, []byte("#!/bin/sh\nexit 9\n"), 0o700))
	r.expectOf("env", 1, `Open it jams \(house\)`, "HOTLINT_DAEMON=0", "HOTLINT_CACHE="+t.TempDir(), moved, "check")
	r.expectOf("env", 1, `Open it jams \(house\)`, "HOTLINT_DAEMON=0", moved, "run")
	r.expectOf(moved, 0, `golangci-lint has version 2\S+-custom-gcl-`, "version")
	r.expectOf(moved, 0, "house", "linters")
	r.expect(1, `Open it jams \(house\)`, "run")
	r.expectOf(moved, 2, "would lose its plugins", "custom", "--no-plugins")

	r.expectAmong(r.agreesThroughEdits(oracle, "save()", "lock() // FIXME"),
		`^shop\.go:6:2: calls: Open it jams`, `^door\.go:4:6: calls: shop calls it`, `^till/till\.go:4: calls: shop calls it`,
		`os finds unfinished`, `pass finds unfinished`)
	for command, input := range map[string]string{
		"hook --budget=10m": `{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":"shop.go"}}`,
		"mcp": `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"inspect","arguments":{},"_meta":{` +
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
	} {
		if out := testenv.Run(t, r.dir, r.environ, input, strings.Fields(command)...); !strings.Contains(out.Stdout, "Open it jams") {
			t.Errorf("hotlint %s answered:\n%s%s", command, out.Stdout, out.Stderr)
		}
	}
	r.edit("till/till.go", "it jams", "it rings")
	r.expectAmong(r.agrees(oracle, "with another fact"), "Open it rings")
	r.edit(".golangci.yml", "mark: risky", "mark: slow")
	r.expectAmong(r.agrees(oracle, "with other settings"), "Count it takes all day")
	r.expect(0, "house", "linters")

	r.edit(".golangci.yml", "mark: slow", "mrak: slow")
	r.expect(2, `house.*bad settings: .*unknown field "mrak"`, "check")
	r.edit(".golangci.yml", "mrak: slow", "mark: slow")
	r.edit("door.go", "return nil", "return 1")
	r.expect(1, `skipped [^\n]*house[^\n]*does not compile`, "check")
	r.edit("door.go", "return 1", "return nil")

	// A build that fails leaves the last one as it was.
	r.edit(plugin, "strings.TrimSpace(why)", "strings.Shout(why)")
	r.expect(2, `house\.go has changed since the last build; run .hotlint custom.`, "check")
	r.expect(2, `(?s)undefined: strings\.Shout.*nothing was changed`, "custom")
	r.edit(plugin, "strings.Shout(why)", "strings.TrimSpace(why)")
	r.expect(1, "Count it takes all day", "check")

	// A custom build can make the next, and no fact outlives the code that found it.
	r.edit(plugin, "strings.TrimSpace(why)", "strings.ToUpper(why[:8])")
	r.expectOf(moved, 0, "Built .*other", "custom", "--destination", t.TempDir(), "--name", "other")
	r.expect(1, "Count IT TAKES", "check")

	r.expect(1, "Count IT TAKES", "fix")
	r.expect(1, "", "fix", "--unsafe")
	if text := testenv.ReadFile(t, filepath.Join(r.dir, "shop.go")); !strings.Contains(text, "till.CountSafely()") {
		t.Errorf("after the unsafe fixes, shop.go is:\n%s", text)
	}
}

func TestPublishedPlugins(t *testing.T) {
	testenv.NeedFull(t)
	r := newPluginRepository(t, "published.txtar")
	oracle := r.buildOracle() // which fills the module cache, as the user has no network
	r.environ = append(r.environ, "GOPROXY=file://"+filepath.ToSlash(testenv.Go(t, testenv.Root(), "env", "GOMODCACHE"))+"/cache/download", "GONOSUMDB=*")
	r.expect(0, "Built custom-gcl", "custom")
	r.expectAmong(r.agreesThroughEdits(oracle, "till.Open()", "till.Weigh(nil)\n\ttill.Open()"),
		`^shop\.go.*\(logcheck\)$`, `^api/types\.go.*\(kubeapilinter\)$`,
		`(?s)^shop\.go.*\(nilaway\)$`, `(?s)^till/till\.go.*Weigh.*\(nilaway\)$`, `(?s)^\S*/os/file\.go.*\(nilaway\)$`)
}
