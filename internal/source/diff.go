package source

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk says that the old lines from Start up to End become the new lines from
// ReplStart up to ReplEnd, counting from 0.
type Hunk = lcs.Diff

// Lines splits a text into lines, each with its ending.
func Lines(text []byte) []string {
	return slices.Collect(strings.Lines(string(text)))
}

// DiffLines returns the hunks that turn a into b, in order.
//
// The library's search gives up after 100 differences and calls the rest one
// hunk, so the lines that are unique to both sides are matched first.
func DiffLines(a, b []string) []Hunk {
	var hunks []Hunk
	var from match
	for _, to := range append(anchors(a, b), match{len(a), len(b)}) {
		if x, y := a[from.a:to.a], b[from.b:to.b]; !slices.Equal(x, y) {
			for _, h := range lcs.DiffLines(x, y) {
				hunks = append(hunks, Hunk{
					Start: from.a + h.Start, End: from.a + h.End,
					ReplStart: from.b + h.ReplStart, ReplEnd: from.b + h.ReplEnd,
				})
			}
		}
		from = match{to.a + 1, to.b + 1}
	}
	return hunks
}

// Shift returns how far some hunks move the old lines from start up to end, counting
// from 0, and whether they leave those lines as they were.
func Shift(hunks []Hunk, start, end int) (by int, intact bool) {
	for _, h := range hunks {
		if h.End > start {
			return by, h.Start >= end
		}
		by = h.ReplEnd - h.End
	}
	return by, true
}

// match pairs a line of a with an equal line of b.
type match struct{ a, b int }

// anchors returns a longest series, rising on both sides, of the lines that
// occur exactly once on each.
func anchors(a, b []string) []match {
	inA, inB := uniqueLines(a), uniqueLines(b)
	var tails []match // tails[n] ends the best series of n+1 matches so far
	before := make(map[match]match)
	for i, line := range a {
		j, shared := inB[line]
		if !shared || j < 0 || inA[line] < 0 {
			continue
		}
		m := match{i, j}
		n, _ := slices.BinarySearchFunc(tails, j, func(t match, j int) int { return t.b - j })
		if n > 0 {
			before[m] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, m)
		}
		tails[n] = m
	}
	for n := len(tails) - 1; n > 0; n-- {
		tails[n-1] = before[tails[n]]
	}
	return tails
}

// uniqueLines maps each line to its index, or to -1 if it is repeated.
func uniqueLines(lines []string) map[string]int {
	index := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeated := index[line]; repeated {
			i = -1
		}
		index[line] = i
	}
	return index
}
