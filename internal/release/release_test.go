package release

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	clone := debug.Module{Path: "example.com/lint", Version: "v1.2.4-0.20270101000000-0123456789ab"}
	download := debug.Module{Path: "example.com/lint", Version: "v1.2.3", Sum: "h1:x"}
	for _, test := range []struct {
		wanted, built string
		from          debug.Module
		cure          string // empty if none is needed
	}{
		{"", "go1.26.8", clone, ""},
		{"1.9", "go1.26.8", clone, ""},
		{"go1.26.9", "go1.26.8", clone, ""},
		{"go1.26.8", "go1.27.3", clone, ""},
		{"go1.27.3", "go1.27rc1", clone, ""},
		{"go1.27.3", "go1.27-devel_1a2b3c Mon Jan 4", clone, ""},
		{"go1.27.3", "go1.26.8 X:nodwarf5", clone, "`GOTOOLCHAIN=go1.27.3 go install .` in hotlint's source directory"},
		{"go1.27.3-X:nodwarf5", "go1.26.8", download, "`GOTOOLCHAIN=go1.27.3 go install example.com/lint@v1.2.3`"},
		{"1.27", "go1.26.8", clone, "`GOTOOLCHAIN=go1.27.0 go "},
		{"go1.27rc2", "go1.26.8", clone, "`GOTOOLCHAIN=go1.27rc2 go "},
		{"go1.28-devel_1a2b3c Mon Jan 4", "go1.26.8", clone, "`GOTOOLCHAIN=local go "},
	} {
		err := check("it is", test.wanted, test.built, func() (*debug.BuildInfo, bool) { return &debug.BuildInfo{Main: test.from}, true })
		if (err == nil) != (test.cure == "") || !strings.Contains(fmt.Sprint(err), test.cure) {
			t.Errorf("%q, built with %q: got %v, want %q", test.wanted, test.built, err, test.cure)
		}
	}
}
