package dropin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// The daemon's runs share golangci-lint's globals, and must not show it.
func TestConcurrentRunsKeepTheirOwnOutput(t *testing.T) {
	environ := append(testenv.Env(t), "HOTLINT_DAEMON=1", "NO_COLOR=1")
	dir := testenv.Module(t, "-- go.mod --\nmodule example.com/shop\ngo 1.24\n-- a b/é.go --\npackage shop\n\nvar idle int\n")
	testenv.Run(t, dir, environ, "", "run") // the daemon keeps this NO_COLOR
	for i := range 16 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			color, start := "never", ""
			if i%2 == 1 {
				color, start = "always", "\x1b[1m"
			}
			got := testenv.Run(t, dir, environ[:len(environ)-1], "", "run", "--color", color, fmt.Sprint("--path-prefix=", i), fmt.Sprint("--issues-exit-code=", i))
			if got.Status != i || !strings.HasPrefix(got.Stdout, fmt.Sprintf("%s%d/a b/é.go:3", start, i)) || !strings.HasSuffix(got.Stdout, "1 issues:\n* unused: 1\n") {
				t.Errorf("got %+v", got)
			}
		})
	}
}
