package testenv

import (
	"os"
	"testing"
)

// Full reports whether the long tests are to run too, as in .ci/full.
func Full() bool { return os.Getenv("HOTLINT_FULL") == "1" }

// NeedPlugins skips a test that links programs, unless .ci/plugins or .ci/full runs it.
func NeedPlugins(tb testing.TB) {
	tb.Helper()
	if !Full() && os.Getenv("HOTLINT_PLUGINS") != "1" {
		tb.Skip("needs HOTLINT_PLUGINS=1")
	}
}

// NeedFull skips a test that is too long for every run.
func NeedFull(tb testing.TB) {
	tb.Helper()
	if !Full() {
		tb.Skip("needs HOTLINT_FULL=1")
	}
}
