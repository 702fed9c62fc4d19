package gofile

import (
	"bytes"
	"sort"

	"github.com/hotlint/hotlint/internal/api"
)

// LineTable converts between a text's offsets and its lines, which count from 1 and
// ignore //line directives. A text that ends with a newline has an empty last line.
type LineTable struct {
	starts []int
	size   int
}

// NewLineTable finds the lines of a text, which need not be Go.
func NewLineTable(text []byte) LineTable {
	l := LineTable{starts: []int{0}}
	for line := range bytes.Lines(text) {
		if l.size += len(line); line[len(line)-1] == '\n' {
			l.starts = append(l.starts, l.size)
		}
	}
	return l
}

// LineCount returns the number of the last line.
func (l LineTable) LineCount() int { return len(l.starts) }

// Bounds returns the offsets that bound a line, without its newline. A line that
// the text lacks is empty, and lies at its end.
func (l LineTable) Bounds(line int) (start, end int) {
	switch {
	case line < 1 || line > len(l.starts):
		return l.size, l.size
	case line == len(l.starts):
		return l.starts[line-1], l.size
	}
	return l.starts[line-1], l.starts[line] - 1
}

// Offset returns the offset nearest to a position.
func (l LineTable) Offset(p api.Position) int {
	start, end := l.Bounds(p.Line)
	return min(start+max(p.Column, 1)-1, end)
}

// Position returns the position of an offset.
func (l LineTable) Position(offset int) api.Position {
	line := sort.SearchInts(l.starts, offset+1)
	return api.Position{Line: line, Column: offset - l.starts[line-1] + 1}
}

// Line returns the line that holds an offset. The text's end belongs to the line of its last byte.
func (l LineTable) Line(offset int) int { return l.Position(max(min(offset, l.size-1), 0)).Line }
