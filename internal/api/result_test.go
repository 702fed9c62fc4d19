package api_test

import (
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

func TestSkipCovers(t *testing.T) {
	for _, c := range []struct {
		skip api.Skip
		path string
		want bool
	}{
		{api.Skip{Path: "/m"}, "/m/a/a.go", true},
		{api.Skip{Path: "/m"}, "/more/a.go", false},
		{api.Skip{Path: "/m", Extent: api.OwnFiles}, "/m/m.go", true},
		{api.Skip{Path: "/m", Extent: api.OwnFiles}, "/m/a/a.go", false},
		{api.Skip{Path: "/m/m.go", Extent: api.OwnFiles}, "/m/m.go", true},
		{api.Skip{Path: "/m/m.go"}, "/m/n.go", false},
		{api.Skip{Path: "/m", Linters: []string{"govet"}}, "/m/m.go", true},
		{api.Skip{Path: "/m", Linters: []string{"lll"}}, "/m/m.go", false},
	} {
		c.skip.Path = filepath.FromSlash(c.skip.Path)
		if got := c.skip.Covers(filepath.FromSlash(c.path), "govet"); got != c.want {
			t.Errorf("%+v covers %s: %v", c.skip, c.path, got)
		}
	}
}
