package parity

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// suiteExceptions are the tests of golangci-lint's suite that must fail, each with
// the difference in docs/switching.md that explains it.
var suiteExceptions = map[string]string{
	"TestTypecheck/typecheck.go":             "a warning names the linters that a compile error blocks",
	"TestTypecheck/typecheck_many_issues.go": "a named file is checked within its package, where another does not parse",
	"TestLineDirective/dupl":                 "a path within a message starts at the module's root",
	"TestNotExistingDirRun":                  "a missing path gives status 7 even with GO111MODULE=off",
	"TestConfigFileIsDetected/explicit":      "a config's key InternalTest does nothing",
	"TestConfigFileIsDetected/recursive":     "the same",
}

// TestSuite runs golangci-lint's own black-box tests, with hotlint in its place.
func TestSuite(t *testing.T) {
	testenv.NeedFull(t)
	dir, environ := testenv.CopyModule(t, golangciLint), append(testenv.Env(t), "GOLANGCI_LINT_INSTALLED=true", "HOTLINT_DAEMON=0")
	// Each test copies this file, so it is a script and not the binary.
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", newLink(t))
	testenv.Check(t, os.WriteFile(filepath.Join(dir, "golangci-lint"), []byte(script), 0o700))
	suite := filepath.Join(t.TempDir(), "suite")
	testenv.Go(t, testenv.ModuleDir(t, golangciLint), "test", "-c", "-vet=off", "-ldflags=-w", "-o", suite, "./test") // from there, the build is cached

	out := testenv.RunProgram(t, suite, filepath.Join(dir, "test"), environ, "", "-test.v")
	verdicts := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^ *--- (\w+): (\S+)`).FindAllStringSubmatch(out.Stdout, -1) {
		verdicts[match[2]] = match[1]
	}
	var failed []string
	passed := 0
	for name, verdict := range verdicts {
		switch {
		case strings.Contains(out.Stdout, ": "+name+"/"): // its subtests speak for it
		case verdict == "PASS":
			passed++
		default:
			failed = append(failed, name)
		}
	}
	t.Logf("%d passed, and %d did not", passed, len(failed))
	for name := range suiteExceptions {
		if !slices.Contains(failed, name) {
			t.Errorf("%s is an exception, but its verdict is %q", name, verdicts[name])
		}
	}
	if failed = slices.DeleteFunc(failed, func(name string) bool { return suiteExceptions[name] != "" }); len(failed) > 0 || passed < 40 {
		t.Errorf("%q did not pass:\n%s%s", failed, out.Stdout, out.Stderr)
	}
}
