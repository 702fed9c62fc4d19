package report

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Encoding is the unit of a position's Character, under LSP's name for it.
type Encoding string

// The encodings. Reports always use UTF16.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

// Range converts a range from Go's lines and byte columns.
func (e Encoding) Range(r api.Range) protocol.Range {
	return protocol.Range{Start: e.position(r.Start, r.StartLine, r.StartCut), End: e.position(r.End, r.EndLine, r.EndCut)}
}

func (e Encoding) position(at api.Position, line string, cut api.Length) protocol.Position {
	column := max(at.Column-1, 0)
	if line != "" { // an empty line has only column 1, so any other means that the text is unknown
		column = e.of(cut) + e.length(line[:min(max(column-cut.Bytes, 0), len(line))])
	}
	return protocol.Position{Line: uint32(max(at.Line-1, 0)), Character: uint32(column)}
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
func (e Encoding) Position(text []byte, offset int) protocol.Position {
	before := text[:min(offset, len(text))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return protocol.Position{Line: uint32(bytes.Count(before, []byte("\n"))), Character: uint32(e.length(string(before[lineStart:])))}
}

// Offset is the inverse of Position. A position past the end of its line, or of
// the text, means that end; one inside a character means the character's start.
func (e Encoding) Offset(text []byte, p protocol.Position) int {
	start, end := gofile.NewLineTable(text).Bounds(int(p.Line) + 1)
	line := strings.TrimSuffix(string(text[start:end]), "\r")
	column := 0
	for units := 0; column < len(line); {
		_, size := utf8.DecodeRuneInString(line[column:])
		if units += e.length(line[column : column+size]); units > int(p.Character) {
			break
		}
		column += size
	}
	return start + column
}

func (e Encoding) length(text string) int { return e.of(api.Length{}.Plus(text)) }
