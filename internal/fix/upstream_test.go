package fix_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

var update = flag.Bool("update", false, "rewrite testdata/upstream.golden")

// Why our result for one of golangci-lint's fix tests may differ from its own.
const (
	repairedImport = "a repaired import"
	laterRound     = "a later round"
	notReformatted = "no reformatting"
	breaksBuild    = "a rejected fix that breaks the build"
	losesComment   = "a rejected fix that deletes a comment"
	untrusted      = "edits whose positions cannot be trusted"
)

var differences = map[string][]string{
	"err113.go":              {repairedImport},
	"fatcontext.go":          {breaksBuild},
	"forvar.go":              {losesComment},
	"mapsloop.go":            {breaksBuild},
	"perfsprint.go":          {repairedImport, breaksBuild},
	"rangeint.go":            {repairedImport, breaksBuild},
	"revive.go":              {untrusted},
	"slicescontains.go":      {losesComment},
	"slicessort.go":          {repairedImport},
	"testifylint.go":         {repairedImport, laterRound, losesComment},
	"testingcontext_test.go": {laterRound},
	"waitgroupgo.go":         {losesComment},
	"whitespace.go":          {notReformatted},
}

// TestUpstreamPairs fixes each of golangci-lint's testdata/fix/in files. A result
// that is not the one in testdata/fix/out needs a reason above, and is pinned in
// the golden file by the lines that differ, its hash and its rejections.
func TestUpstreamPairs(t *testing.T) {
	upstream := testenv.ModuleDir(t, "github.com/golangci/golangci-lint/v2")
	var inputs []string
	testenv.Check(t, filepath.WalkDir(upstream, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(filepath.Dir(path), filepath.FromSlash("testdata/fix/in")) && filepath.Ext(path) == ".go" {
			inputs = append(inputs, path)
		}
		return err
	}))

	// Our own requirements cover what the files import.
	dir, environ := testenv.TempDir(t), testenv.Env(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		testenv.WriteFile(t, filepath.Join(dir, name), testenv.ReadFile(t, filepath.Join(testenv.Root(), name)))
	}
	testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), withoutDefaultLinters(t, `version: "2"`))
	flags := make(map[string][]string)
	for _, input := range inputs {
		flags[input] = copyPair(t, input, dir)
	}

	brokenBefore := brokenPackages(t, dir, environ)

	var pins strings.Builder
	for _, input := range inputs {
		name := filepath.Base(input)
		out := testenv.Run(t, dir, environ, "", append([]string{"fix", "--unsafe", "--format", "json", pairDir(input)}, flags[input]...)...)
		var fixed report.Fix
		if err := json.Unmarshal([]byte(out.Stdout), &fixed); err != nil || !fixed.Summary.Complete {
			t.Errorf("%s was not checked in full: %v\n%s%s", name, err, out.Stdout, out.Stderr)
			continue
		}
		got := testenv.ReadFile(t, filepath.Join(dir, pairDir(input), name))
		want := testenv.ReadFile(t, filepath.Join(filepath.Dir(input), "..", "out", name))
		if reasons := differences[name]; (got == want) != (reasons == nil) {
			t.Errorf("%s has the reasons %q for this difference:\n%s", name, reasons, diffOf(name, want, got))
		}
		if got != want {
			fmt.Fprintf(&pins, "%s: %s\n\tlines %s, sum %.4x\n", name, strings.Join(differences[name], "; "), differingLines(want, got), source.Sum([]byte(got)))
		} else {
			fmt.Fprintf(&pins, "%s: same\n", name)
		}
		for _, r := range fixed.Rejected {
			fmt.Fprintf(&pins, "\t%s (%s): %s\n", filepath.Base(r.At), r.Code, strings.ReplaceAll(r.Reason, "\n", " "))
		}
	}
	for _, pkg := range brokenPackages(t, dir, environ) {
		if !slices.Contains(brokenBefore, pkg) {
			t.Errorf("%s no longer compiles", pkg)
		}
	}

	golden := filepath.Join("testdata", "upstream.golden")
	if *update {
		testenv.WriteFile(t, golden, pins.String())
	}
	if want := testenv.ReadFile(t, golden); pins.String() != want {
		t.Errorf("the results changed; if rightly, run this test with -update:\n%s", diffOf(golden, want, pins.String()))
	}
}

// brokenPackages asks the compiler, not hotlint.
func brokenPackages(t *testing.T, dir string, environ []string) []string {
	t.Helper()
	out := testenv.RunProgram(t, "go", dir, environ, "", "list", "-e", "-export", "-test", "-f", "{{if .Error}}{{.ImportPath}}{{end}}", "./...")
	if out.Status != 0 {
		t.Fatal(out.Stderr)
	}
	return strings.Split(out.Stdout, "\n")
}

func pairDir(input string) string { return strings.TrimSuffix(filepath.Base(input), ".go") }

var testDirective = regexp.MustCompile(`(?m)^//golangcitest:(args|config_path) (.*)$`)

// copyPair makes a package of one input, with the config that it names, and
// returns the flags that it names.
func copyPair(t *testing.T, input, module string) (flags []string) {
	t.Helper()
	text, dir := testenv.ReadFile(t, input), filepath.Join(module, pairDir(input))
	testenv.Check(t, os.Mkdir(dir, 0o777))
	testenv.WriteFile(t, filepath.Join(dir, filepath.Base(input)), text)
	for _, directive := range testDirective.FindAllStringSubmatch(text, -1) {
		if directive[1] == "args" {
			flags = append(flags, strings.Fields(strings.ReplaceAll(directive[2], "-E", "--enable="))...)
			continue
		}
		path := filepath.Join(filepath.Dir(input), "..", "..", "..", directive[2])
		config := testenv.ReadFile(t, path)
		if strings.Contains(config, "/ruleguard/") {
			testenv.Check(t, os.CopyFS(filepath.Join(dir, "ruleguard"), os.DirFS(filepath.Join(filepath.Dir(path), "ruleguard"))))
		}
		testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), withoutDefaultLinters(t, config))
	}
	return flags
}

// withoutDefaultLinters stands in for the --default=none of golangci-lint's own test.
func withoutDefaultLinters(t *testing.T, config string) string {
	t.Helper()
	var keys map[string]any
	testenv.Check(t, yaml.Unmarshal([]byte(config), &keys))
	if keys["linters"] == nil {
		keys["linters"] = map[string]any{}
	}
	keys["linters"].(map[string]any)["default"] = "none"
	text, err := yaml.Marshal(keys)
	testenv.Check(t, err)
	return string(text)
}

func differingLines(want, got string) string {
	var lines []string
	for _, h := range source.DiffLines(source.Lines([]byte(want)), source.Lines([]byte(got))) {
		lines = append(lines, fmt.Sprint(h.Start+1))
	}
	return strings.Join(lines, " ")
}

func diffOf(name, want, got string) string {
	return (&fix.Change{Old: []byte(want), New: []byte(got)}).Diff(name)
}
