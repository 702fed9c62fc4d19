package fix_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

// TestModules fixes real modules with every linter on. Run it with -v for the counts.
func TestModules(t *testing.T) {
	testenv.NeedFull(t)
	for _, module := range []struct {
		path string
		// unguarded is how many safe fixes applied when a rule's grade held for all
		// its fixes. Guards may cost a tenth of them.
		unguarded int
	}{
		{"github.com/spf13/cobra", 1341},
		{"github.com/spf13/pflag", 2831},
		{"github.com/hashicorp/go-version", 142},
		{"github.com/BurntSushi/toml", 1575},
		{"github.com/modelcontextprotocol/go-sdk", 10169},
	} {
		t.Run(filepath.Base(module.path), func(t *testing.T) {
			m := copyWithAllLinters(t, module.path)
			testenv.Go(t, m.dir, "mod", "download") // what only other systems import
			before := m.testResults()
			if len(before) == 0 {
				t.Fatal("no test ran")
			}
			if applied := m.fixTwice(); 10*applied < 9*module.unguarded {
				t.Errorf("%d safe fixes applied, which is under 90%% of %d", applied, module.unguarded)
			}
			for _, goos := range []string{"darwin", "windows"} {
				if errs := m.compileErrors("GOOS=" + goos); errs != "" {
					t.Errorf("for %s, after the safe fixes:\n%s", goos, errs)
				}
			}
			after := m.testResults()
			for _, test := range slices.Sorted(maps.Keys(before)) {
				if before[test] == "pass" && after[test] != "pass" {
					t.Errorf("%s passed before the safe fixes, and now gives %q", test, after[test])
				}
			}
			t.Logf("%d test results compared", len(before))
			m.fixTwice("--unsafe")
			if errs := m.compileErrors(); errs != "" {
				t.Errorf("after the unsafe fixes:\n%s", errs)
			}

			m = copyWithAllLinters(t, module.path)
			m.run("git", "init", "-q")
			m.run("git", "add", ".")
			m.run(testenv.Oracle(t), "run", "--allow-parallel-runners", "--fix")
			t.Logf("golangci-lint run --fix:%s; compile errors:\n%s",
				strings.TrimRight(m.run("git", "diff", "--shortstat").Stdout, "\n"), m.compileErrors())
		})
	}
}

type moduleCopy struct {
	t       *testing.T
	dir     string
	environ []string
}

func copyWithAllLinters(t *testing.T, module string) *moduleCopy {
	t.Helper()
	m := &moduleCopy{t, testenv.CopyModule(t, module), testenv.Env(t)}
	own, err := filepath.Glob(filepath.Join(m.dir, ".golangci.*"))
	testenv.Check(t, err)
	for _, path := range own {
		testenv.Check(t, os.Remove(path))
	}
	testenv.WriteFile(t, filepath.Join(m.dir, ".golangci.yml"), "version: \"2\"\nlinters:\n  default: all\n")
	return m
}

func (m *moduleCopy) run(program string, args ...string) testenv.Output {
	return testenv.RunProgram(m.t, program, m.dir, m.environ, "", args...)
}

// fixTwice returns how many fixes the first run applied. The second must apply none.
func (m *moduleCopy) fixTwice(flags ...string) (applied int) {
	for _, again := range []bool{false, true} {
		out := m.run(testenv.Binary(m.t), append([]string{"fix", "--format", "json"}, flags...)...)
		var fixed report.Fix
		if err := json.Unmarshal([]byte(out.Stdout), &fixed); err != nil || !fixed.Summary.Complete {
			m.t.Fatalf("fix %v did not check everything: %v\n%s%+v", flags, err, out.Stderr, fixed.Report)
		}
		if !again {
			applied = fixed.Applied
			m.t.Logf("fix %v: %d applied in %d files, %d rejected", flags, fixed.Applied, len(fixed.Changed), len(fixed.Rejected))
			for _, r := range fixed.Rejected {
				m.t.Log(r)
			}
		} else if len(fixed.Changed) > 0 {
			m.t.Errorf("a second fix %v made changes: %v", flags, fixed.Changed)
		}
	}
	return applied
}

// testResults maps each of the module's tests to pass, fail or skip. Those of a
// package that fails go vet are missing.
func (m *moduleCopy) testResults() map[string]string {
	results := make(map[string]string)
	for line := range strings.Lines(m.run("go", "test", "-json", "./...").Stdout) {
		var event struct{ Action, Package, Test string }
		testenv.Check(m.t, json.Unmarshal([]byte(line), &event))
		// The names of subtests can hold addresses and times.
		if slices.Contains([]string{"pass", "fail", "skip"}, event.Action) && !strings.Contains(event.Test, "/") {
			results[event.Package+" "+event.Test] = event.Action
		}
	}
	return results
}

// compileErrors compiles the module and its tests, with more variables set.
func (m *moduleCopy) compileErrors(variables ...string) string {
	if out := testenv.RunProgram(m.t, "go", m.dir, slices.Concat(m.environ, variables), "", "list", "-export", "-test", "./..."); out.Status != 0 {
		return out.Stderr
	}
	return ""
}
