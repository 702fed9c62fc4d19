//go:build linux || darwin

package early

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// lateInit is in the trace before any costly package is, as they all import strings.
const lateInit = "init unicode "

func TestImportsNoMoreThanPackageOS(t *testing.T) {
	deps := func(pkg string) []string { return strings.Fields(testenv.Go(t, ".", "list", "-deps", pkg)) }
	light := append(deps("os"), "strconv")
	for _, dep := range deps(".") {
		if !slices.Contains(light, dep) && !strings.HasPrefix(dep, "github.com/hotlint/hotlint/") {
			t.Errorf("importing %s lets the linters initialise first", dep)
		}
	}
}

func TestForwardedCommandsEndBeforeTheLintersInitialise(t *testing.T) {
	environ := append(testenv.Env(t), "GODEBUG=inittrace=1")
	dir := testenv.TempDir(t)
	testenv.Run(t, dir, environ, "", "check") // a daemon that is slow to start may not be waited for
	for line, forwarded := range map[string]bool{
		"check": true, "hook": true, "hook --fix": false, "hook --fix=true": false, "check -h": false, "fix": false,
		"run": true, "run --fix": false, "run --output.json.path=out.json": false, "run --bad-flag": false,
	} {
		trace := testenv.Run(t, dir, environ, "{}", strings.Fields(line)...).Stderr
		if !strings.Contains(trace, "init os ") || strings.Contains(trace, lateInit) == forwarded {
			t.Errorf("%s: forwarded should be %v, but the trace is\n%s", line, forwarded, trace)
		}
	}
}

func TestIrrelevantEventEndsEarlyWithoutADaemon(t *testing.T) {
	out := testenv.Run(t, t.TempDir(), append(testenv.Env(t), "GODEBUG=inittrace=1"), `{"tool_name":"Bash"}`, "hook", "--fix")
	if out.Status != 0 || out.Stdout != "" || !strings.Contains(out.Stderr, "init os ") || strings.Contains(out.Stderr, lateInit) {
		t.Errorf("got %+v", out)
	}
}
