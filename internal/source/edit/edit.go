// Package edit is arithmetic on the text edits that fixes are made of.
package edit

import (
	"cmp"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// Sorted returns the edits in order of file and place, without repeats.
// Insertions at one place keep their order.
func Sorted(edits []api.Edit) []api.Edit {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b api.Edit) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return slices.Compact(sorted)
}

// ByFile groups edits by their path, each group sorted.
func ByFile(edits []api.Edit) map[string][]api.Edit {
	files := make(map[string][]api.Edit)
	for _, e := range Sorted(edits) {
		files[e.Path] = append(files[e.Path], e)
	}
	return files
}

// Valid reports whether one file's sorted edits lie apart, in a text of that size.
func Valid(edits []api.Edit, size int) bool {
	end := 0
	for _, e := range edits {
		if e.Start < end || e.End < e.Start || e.End > size {
			return false
		}
		end = e.End
	}
	return true
}

// Apply returns the text after one file's sorted, valid edits.
func Apply(text []byte, edits []api.Edit) []byte {
	return ApplyWithin(text, 0, len(text), edits)
}

// ApplyWithin returns what becomes of text[start:end], which holds all the edits.
func ApplyWithin(text []byte, start, end int, edits []api.Edit) []byte {
	out := make([]byte, 0, end-start)
	for _, e := range edits {
		out = append(append(out, text[start:e.Start]...), e.Text...)
		start = e.End
	}
	return append(out, text[start:end]...)
}

// Trim narrows an edit to the bytes that it really changes.
func Trim(text []byte, e api.Edit) api.Edit {
	for e.Start < e.End && e.Text != "" && text[e.Start] == e.Text[0] {
		e.Start, e.Text = e.Start+1, e.Text[1:]
	}
	for e.Start < e.End && e.Text != "" && text[e.End-1] == e.Text[len(e.Text)-1] {
		e.End, e.Text = e.End-1, e.Text[:len(e.Text)-1]
	}
	return e
}

// Claims records which text the fixes of one batch change.
type Claims map[string][]api.Edit

// Claim takes the text that one fix edits, unless an earlier fix changes any of
// it or borders on it: two insertions at one place have no right order.
func (c Claims) Claim(edits []api.Edit) bool {
	for _, e := range edits {
		meets := func(held api.Edit) bool { return held.Start <= e.End && e.Start <= held.End }
		if slices.ContainsFunc(c[e.Path], meets) {
			return false
		}
	}
	for _, e := range edits {
		c[e.Path] = append(c[e.Path], e)
	}
	return true
}
