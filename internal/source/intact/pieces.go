package intact

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// division is the difference between two texts, in pieces that each make sense
// without the others.
type division struct {
	before, after []string
	pieces        [][]source.Hunk
}

// divide makes a piece of each hunk that only changes spacing. Any other may be
// half of a move, so it goes together with the others in its part of the file:
// the imports, a declaration, or the comments above one.
func divide(before *gofile.File, after []byte) *division {
	d := &division{before: source.Lines(before.Text), after: source.Lines(after)}
	// A part's first line, counted from 0. Part 1 is the imports.
	starts := []int{before.Line(before.Span(before.Syntax).Start) - 1}
	end := before.Line(before.Span(before.Syntax.Name).End)
	for _, decl := range before.Syntax.Decls {
		if gen, ok := decl.(*ast.GenDecl); !ok || gen.Tok != token.IMPORT {
			starts = append(starts, end+1, max(end+1, before.Line(before.Span(decl).Start)-1))
		}
		end = before.Line(before.Span(decl).End)
	}
	slices.Sort(starts)
	partOf := func(line int) int { return sort.SearchInts(starts, line+1) }

	open, reached := -1, -1 // the piece of moves that is being gathered, and its last part
	commentGroups, lastGroup, lastPiece := groupsByLine(before), 0, 0
	for _, h := range d.hunks() {
		// An insertion belongs to the lines on both sides of it.
		first, last := partOf(min(h.Start, h.End-1)), partOf(max(h.Start, h.End-1))
		group := commentGroups[h.Start]
		switch {
		case group > 0 && group == lastGroup: // gofmt indents a comment's block of code as a whole
			d.pieces[lastPiece] = append(d.pieces[lastPiece], h)
			continue
		case (last < 1 || first > 1) && signs(d.before[h.Start:h.End]...) == signs(d.after[h.ReplStart:h.ReplEnd]...):
			lastPiece, d.pieces = len(d.pieces), append(d.pieces, []source.Hunk{h})
		case first <= reached:
			lastPiece, d.pieces[open], reached = open, append(d.pieces[open], h), last
		default:
			open, reached = len(d.pieces), last
			lastPiece, d.pieces = open, append(d.pieces, []source.Hunk{h})
		}
		lastGroup = group
	}
	return d
}

// groupsByLine gives each line of a file, counted from 0, the number of the
// unindented group of comments that it lies in, from 1.
func groupsByLine(f *gofile.File) map[int]int {
	groups := map[int]int{}
	for i, group := range f.Syntax.Comments {
		if span := f.Span(group); span.Start == 0 || f.Text[span.Start-1] == '\n' {
			for line := f.Line(span.Start); line <= f.Line(span.End); line++ {
				groups[line-1] = i + 1
			}
		}
	}
	return groups
}

// hunks returns the differences, line by line where each line keeps its code.
func (d *division) hunks() (hunks []source.Hunk) {
	same := func(was, is string) bool {
		was, _, _ = strings.Cut(was, "//")
		is, _, _ = strings.Cut(is, "//")
		return signs(was) == signs(is)
	}
	for _, h := range source.DiffLines(d.before, d.after) {
		if !slices.EqualFunc(d.before[h.Start:h.End], d.after[h.ReplStart:h.ReplEnd], same) {
			hunks = append(hunks, h)
			continue
		}
		for i := range h.End - h.Start {
			hunks = append(hunks, source.Hunk{Start: h.Start + i, End: h.Start + i + 1, ReplStart: h.ReplStart + i, ReplEnd: h.ReplStart + i + 1})
		}
	}
	return hunks
}

// signs returns lines without their white space and commas.
func signs(lines ...string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(lines, ""), ",", "")), "")
}

// Each trial costs as much as the whole text, so their number is bounded: by the
// bytes that all may come to, but never below what finds a few harms in any text.
const (
	trialBytes = 1 << 20
	minTrials  = 64
)

// maxSuspects is the most pieces on harmed lines that are still given a trial. One
// may be blameless, since equal comments or strings cannot be told apart.
const maxSuspects = 3

// mostThat returns the text with as many pieces as it can have and be accepted.
// The harms are those of the text with all of them.
func (d *division) mostThat(harms []*Harm, accepts func(text []byte) bool) []byte {
	var kept []source.Hunk
	trials := max(minTrials, trialBytes/len(d.with(nil)))
	var search func(pieces [][]source.Hunk)
	search = func(pieces [][]source.Hunk) {
		if len(pieces) == 0 || trials == 0 {
			return
		}
		trials--
		if trial := slices.Concat(kept, slices.Concat(pieces...)); accepts(d.with(trial)) {
			kept = trial
		} else if half := len(pieces) / 2; half > 0 {
			search(pieces[:half])
			search(pieces[half:])
		}
	}
	if unsuspected := d.piecesBeside(harms); len(d.pieces)-len(unsuspected) > maxSuspects {
		search(unsuspected)
	} else {
		search(d.pieces)
	}
	return d.with(kept)
}

// piecesBeside returns the pieces that change no harmed line.
func (d *division) piecesBeside(harms []*Harm) [][]source.Hunk {
	before, after := make(map[int]bool), make(map[int]bool) // by line, counted from 0
	for _, harm := range harms {
		harmed := before
		if harm.made {
			harmed = after
		}
		for i := range strings.Count(harm.Quote, "\n") + 1 {
			harmed[harm.Line-1+i] = true
		}
	}
	meets := func(harmed map[int]bool, start, end int) bool {
		for line := start; line < end; line++ {
			if harmed[line] {
				return true
			}
		}
		return start == end && harmed[start-1] && harmed[start]
	}
	return slices.DeleteFunc(slices.Clone(d.pieces), func(piece []source.Hunk) bool {
		return slices.ContainsFunc(piece, func(h source.Hunk) bool { return meets(before, h.Start, h.End) || meets(after, h.ReplStart, h.ReplEnd) })
	})
}

func (d *division) with(hunks []source.Hunk) []byte {
	var lines []string
	next := 0
	for _, h := range slices.SortedFunc(slices.Values(hunks), func(a, b source.Hunk) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.ReplStart, b.ReplStart))
	}) {
		lines = append(append(lines, d.before[next:h.Start]...), d.after[h.ReplStart:h.ReplEnd]...)
		next = h.End
	}
	return []byte(strings.Join(append(lines, d.before[next:]...), ""))
}
