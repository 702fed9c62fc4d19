package proof

import "testing"

func TestAdded(t *testing.T) {
	for _, c := range []struct {
		path string
		name name
		want string
	}{
		{"reflect", name{"r", "Pointer"}, "go1.18"},
		{"", name{"strings", "ReplaceAll"}, "go1.12"},
		{"", name{"http", "Get"}, "go1.0"},
		{"github.com/pkg/errors", name{"errors", "Is"}, ""},
		{"", name{"cart", "Total"}, ""},
	} {
		if got := added(c.path, c.name); got != c.want {
			t.Errorf("%v from %q: got %q, want %q", c.name, c.path, got, c.want)
		}
	}
}
