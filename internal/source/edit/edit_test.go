package edit

import (
	"bytes"
	"slices"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

func TestClaim(t *testing.T) {
	for _, c := range []struct {
		name string
		next api.Edit
		want bool
	}{
		{"apart", api.Edit{Path: "a", Start: 9, End: 10}, true},
		{"another file", api.Edit{Path: "b", Start: 4, End: 8}, true},
		{"inside", api.Edit{Path: "a", Start: 5, End: 6}, false},
		{"around", api.Edit{Path: "a", Start: 0, End: 20}, false},
		{"insertion at the edge", api.Edit{Path: "a", Start: 8, End: 8}, false},
	} {
		claims := Claims{}
		claims.Claim([]api.Edit{{Path: "a", Start: 4, End: 8}})
		free := api.Edit{Path: "c"}
		if got := claims.Claim([]api.Edit{free, c.next}); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
		if claims.Claim([]api.Edit{free}) == c.want {
			t.Errorf("%s: the fix was claimed in part", c.name)
		}
	}
}

// FuzzMerge reads six bytes as one fix of two edits. Merging the fixes that
// Claim admits must equal making their edits one at a time, from the back.
func FuzzMerge(f *testing.F) {
	f.Add([]byte("one two three"), []byte{0, 2, 'o', 9, 1, 'x', 4, 3, 't', 4, 3, 't', 2, 0, 'y', 12, 1, 0})
	f.Add([]byte(""), []byte{0, 0, 1, 0, 0, 2})
	f.Fuzz(func(t *testing.T, text, script []byte) {
		claims := Claims{}
		var merged []api.Edit
		for fix := range slices.Chunk(script[:len(script)/3*3], 6) {
			var edits []api.Edit
			for b := range slices.Chunk(fix, 3) {
				start := int(b[0] % 32)
				edits = append(edits, api.Edit{Start: start, End: start + int(b[1]%4), Text: string(bytes.Repeat(b[2:], int(b[2]%3)))})
			}
			if edits = Sorted(edits); Valid(edits, len(text)) && claims.Claim(edits) {
				merged = append(merged, edits...)
			}
		}
		if merged = Sorted(merged); !Valid(merged, len(text)) {
			t.Fatalf("the merged edits overlap: %v", merged)
		}
		want := slices.Clone(text)
		var trimmed []api.Edit
		for _, e := range slices.Backward(merged) {
			want = slices.Replace(want, e.Start, e.End, []byte(e.Text)...)
			trimmed = slices.Insert(trimmed, 0, Trim(text, e))
		}
		if got := Apply(text, merged); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := Apply(text, trimmed); !bytes.Equal(got, want) {
			t.Errorf("with trimmed edits got %q, want %q", got, want)
		}
	})
}
