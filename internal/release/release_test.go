package release

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for _, test := range []struct {
		wanted, built string
		hasPlugins    bool
		cure          string // empty if none is needed
	}{
		{"", "go1.26.8", false, ""},
		{"1.9", "go1.26.8", false, ""},
		{"go1.26.9", "go1.26.8", false, ""},
		{"go1.26.8", "go1.27.3", false, ""},
		{"go1.27.3", "go1.27rc1", false, ""},
		{"go1.27.3", "go1.27-devel_1a2b3c Mon Jan 4", false, ""},
		{"go1.27.3", "go1.26.8 X:nodwarf5", false, "`GOTOOLCHAIN=go1.27.3 hotlint custom --no-plugins`"},
		{"go1.27.3-X:nodwarf5", "go1.26.8", true, "`GOTOOLCHAIN=go1.27.3 hotlint custom`"},
		{"1.27", "go1.26.8", false, "`GOTOOLCHAIN=go1.27.0 hotlint "},
		{"go1.27rc2", "go1.26.8", false, "`GOTOOLCHAIN=go1.27rc2 hotlint "},
		{"go1.28-devel_1a2b3c Mon Jan 4", "go1.26.8", false, "`GOTOOLCHAIN=local hotlint "},
	} {
		err := check("it is", test.wanted, test.built, test.hasPlugins)
		if (err == nil) != (test.cure == "") || !strings.Contains(fmt.Sprint(err), test.cure) {
			t.Errorf("%q, built with %q: got %v, want %q", test.wanted, test.built, err, test.cure)
		}
	}
}
