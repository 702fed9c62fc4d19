package gofile

import (
	"slices"
	"strings"
	"testing"
)

func TestParseNolint(t *testing.T) {
	for _, c := range []struct {
		comment, linters, reason string
		ok, all                  bool
	}{
		{comment: "//nolint", ok: true, all: true},
		{comment: "/// nolint errcheck", ok: true, all: true},
		{comment: "//nolint:lll, ALL", linters: "lll,all", ok: true, all: true},
		{comment: "// nolint: ErrCheck ,lll // why, not", linters: "errcheck,lll", reason: "why, not", ok: true},
		{comment: "//nolint:lll for now", linters: "lll for now", ok: true},
		{comment: "//nolint:", ok: true},
		{comment: "//nolintlint"},
		{comment: "//\tnolint"},
		{comment: "// see //nolint:lll"},
		{comment: "/* nolint */"},
	} {
		n, ok := ParseNolint(c.comment)
		var placed []string
		for _, name := range n.Names {
			placed = append(placed, strings.ToLower(c.comment[name.Start:name.End]))
		}
		if ok != c.ok || n.All != c.all || strings.Join(n.Linters, ",") != c.linters || n.Reason != c.reason || !slices.Equal(placed, n.Linters) {
			t.Errorf("%q: got %+v, %t", c.comment, n, ok)
		}
	}
}
