package golangci

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hotlint/hotlint/internal/api"
)

// Layout is a text with the tables that make each range in it cheap to find. It is
// not safe for concurrent use.
type Layout struct {
	text   string
	starts []int // each line's offset

	// These are made once they are needed.
	syntax     *syntax
	milestones []api.Length // of the text up to each multiple of milestoneGap
}

const (
	// quotedBefore and quotedAfter are the bytes of a long line that a range keeps
	// around a position. They fill an excerpt on a terminal.
	quotedBefore, quotedAfter = 300, 600
	milestoneGap              = 256
)

// Layouts returns a function that lays out each file once, given its normalised text.
func Layouts(textOf func(path string) []byte) func(path string) *Layout {
	made := map[string]*Layout{}
	return func(path string) *Layout {
		if made[path] == nil {
			made[path] = newLayout(textOf(path))
		}
		return made[path]
	}
}

func newLayout(text []byte) *Layout {
	l := &Layout{text: string(text), starts: []int{0}}
	for line := range strings.Lines(l.text) {
		if line[len(line)-1] == '\n' {
			l.starts = append(l.starts, l.starts[len(l.starts)-1]+len(line))
		}
	}
	return l
}

// line returns the offsets that bound a line, without its ending.
func (l *Layout) line(number int) (start, end int) {
	if number < len(l.starts) {
		return l.starts[number-1], l.starts[number] - 1
	}
	return l.starts[len(l.starts)-1], len(l.text)
}

// offset returns the offset nearest to a position.
func (l *Layout) offset(p api.Position) int {
	if p.Line > len(l.starts) {
		return len(l.text)
	}
	start, end := l.line(p.Line)
	return min(start+max(p.Column, 1)-1, end)
}

func (l *Layout) position(offset int) api.Position {
	number := sort.SearchInts(l.starts, offset+1)
	return api.Position{Line: number, Column: offset - l.starts[number-1] + 1}
}

// quote returns the line at an offset, as an api.Range holds it. It is a copy,
// since findings are kept for longer than the text.
func (l *Layout) quote(offset int) (line string, cut api.Length) {
	start, end := l.line(l.position(offset).Line)
	if end-start <= api.MaxLine {
		return strings.Clone(l.text[start:end]), cut
	}
	from := start
	if offset-quotedBefore > start {
		from = l.nextCharacter(offset - quotedBefore)
	}
	upToLine, upToQuote := l.lengthUpTo(start), l.lengthUpTo(from)
	cut = api.Length{Bytes: from - start, UTF16: upToQuote.UTF16 - upToLine.UTF16, Runes: upToQuote.Runes - upToLine.Runes}
	return strings.Clone(l.text[from:l.nextCharacter(min(offset+quotedAfter, end))]), cut
}

// nextCharacter moves an offset out of the middle of a character.
func (l *Layout) nextCharacter(offset int) int {
	for limit := min(offset+utf8.UTFMax-1, len(l.text)); offset < limit && !utf8.RuneStart(l.text[offset]); {
		offset++
	}
	return offset
}

// lengthUpTo measures the text before an offset, from the last milestone on.
func (l *Layout) lengthUpTo(offset int) api.Length {
	if l.milestones == nil {
		l.milestones = []api.Length{{}}
		for next := milestoneGap; next <= len(l.text); next += milestoneGap {
			last := l.milestones[len(l.milestones)-1]
			l.milestones = append(l.milestones, last.Plus(l.text[last.Bytes:l.nextCharacter(next)]))
		}
	}
	last := l.milestones[max(offset-utf8.UTFMax, 0)/milestoneGap]
	return last.Plus(l.text[last.Bytes:offset])
}
