package report

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Position is a place in a file as LSP counts: line and character, from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Encoding is the unit of Position.Character, under LSP's name for it.
type Encoding string

// The encodings. Reports always use UTF16.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

// Range converts a range from Go's lines and byte columns.
func (e Encoding) Range(r api.Range) Range {
	return Range{Start: e.position(r.Start, r.StartLine, r.StartCut), End: e.position(r.End, r.EndLine, r.EndCut)}
}

func (e Encoding) position(at api.Position, line string, cut api.Length) Position {
	column := max(at.Column-1, 0)
	if line == "" { // an empty line has only column 1, so any other means that the text is unknown
		return Position{Line: max(at.Line-1, 0), Character: column}
	}
	return Position{Line: max(at.Line-1, 0), Character: e.of(cut) + e.length(line[:min(max(column-cut.Bytes, 0), len(line))])}
}

func (e Encoding) of(length api.Length) int {
	switch e {
	case UTF8:
		return length.Bytes
	case UTF32:
		return length.Runes
	default:
		return length.UTF16
	}
}

// Position converts a byte offset in a text.
func (e Encoding) Position(text []byte, offset int) Position {
	before := text[:min(offset, len(text))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return Position{Line: bytes.Count(before, []byte("\n")), Character: e.length(string(before[lineStart:]))}
}

// Offset is the inverse of Position. A position past the end of its line, or of
// the text, means that end; one inside a character means the character's start.
func (e Encoding) Offset(text []byte, p Position) int {
	start, end := gofile.NewLineTable(text).Bounds(p.Line + 1)
	line := strings.TrimSuffix(string(text[start:end]), "\r")
	column := 0
	for units := 0; column < len(line); {
		_, size := utf8.DecodeRuneInString(line[column:])
		if units += e.length(line[column : column+size]); units > p.Character {
			break
		}
		column += size
	}
	return start + column
}

func (e Encoding) length(text string) int { return e.of(api.Length{}.Plus(text)) }
