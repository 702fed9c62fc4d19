package cover

import (
	"strings"
	"unicode/utf8"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Text is a text with the tables that make each range in it cheap to find. It is
// not safe for concurrent use.
type Text struct {
	text  string
	lines gofile.LineTable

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

// Texts returns a function that indexes each file once, given its normalised text.
func Texts(textOf func(path string) []byte) func(path string) *Text {
	made := map[string]*Text{}
	return func(path string) *Text {
		if made[path] == nil {
			made[path] = newText(textOf(path))
		}
		return made[path]
	}
}

func newText(text []byte) *Text { return &Text{text: string(text), lines: gofile.NewLineTable(text)} }

// quote returns the line at an offset, as an api.Range holds it. It is a copy,
// since findings are kept for longer than the text.
func (t *Text) quote(offset int) (line string, cut api.Length) {
	start, end := t.lines.Bounds(t.lines.Position(offset).Line)
	if end-start <= api.MaxLine {
		return strings.Clone(t.text[start:end]), cut
	}
	from := start
	if offset-quotedBefore > start {
		from = t.nextCharacter(offset - quotedBefore)
	}
	upToLine, upToQuote := t.lengthUpTo(start), t.lengthUpTo(from)
	cut = api.Length{Bytes: from - start, UTF16: upToQuote.UTF16 - upToLine.UTF16, Runes: upToQuote.Runes - upToLine.Runes}
	return strings.Clone(t.text[from:t.nextCharacter(min(offset+quotedAfter, end))]), cut
}

// nextCharacter moves an offset out of the middle of a character.
func (t *Text) nextCharacter(offset int) int {
	for limit := min(offset+utf8.UTFMax-1, len(t.text)); offset < limit && !utf8.RuneStart(t.text[offset]); {
		offset++
	}
	return offset
}

// lengthUpTo measures the text before an offset, from the last milestone on.
func (t *Text) lengthUpTo(offset int) api.Length {
	if t.milestones == nil {
		t.milestones = []api.Length{{}}
		for next := milestoneGap; next <= len(t.text); next += milestoneGap {
			last := t.milestones[len(t.milestones)-1]
			t.milestones = append(t.milestones, last.Plus(t.text[last.Bytes:t.nextCharacter(next)]))
		}
	}
	last := t.milestones[max(offset-utf8.UTFMax, 0)/milestoneGap]
	return last.Plus(t.text[last.Bytes:offset])
}
