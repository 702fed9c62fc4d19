package hook

import (
	"strings"
	"testing"
)

func TestRevert(t *testing.T) {
	// Each letter stands for a line.
	text := func(letters string) []byte { return []byte(strings.Join(strings.Split(letters, ""), "\n") + "\n") }
	for _, c := range []struct{ from, to, later, want string }{
		{"abc", "aBc", "aBc", "abc"},
		{"abc", "aBc", "xyaBcz", "xyabcz"},
		{"abcd", "AbcDE", "AxbcDE", "axbcd"},
		{"abcd", "AbcD", "xbcD", "xbcd"},
		{"abc", "ac", "c", "bc"},
		{"ac", "abc", "xabc", "xac"},
		{"abcd", "ad", "xy", "xy"},
		{"abc", "ac", "axc", "axbc"},
	} {
		if got := revert(text(c.from), text(c.to), text(c.later)); string(got) != string(text(c.want)) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
