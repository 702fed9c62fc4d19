package report_test

import (
	"testing"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

const wide = "é世🛒x" // 2, 3, 4 and 1 bytes

func TestRange(t *testing.T) {
	r := api.Range{Start: api.Position{Line: 3, Column: 10}, End: api.Position{Line: 4, Column: 99}, StartLine: wide, EndLine: "é"}
	for encoding, want := range map[report.Encoding]protocol.Range{
		report.UTF8:  {Start: protocol.Position{Line: 2, Character: 9}, End: protocol.Position{Line: 3, Character: 2}},
		report.UTF16: {Start: protocol.Position{Line: 2, Character: 4}, End: protocol.Position{Line: 3, Character: 1}},
		report.UTF32: {Start: protocol.Position{Line: 2, Character: 3}, End: protocol.Position{Line: 3, Character: 1}},
	} {
		if got := encoding.Range(r); got != want {
			t.Errorf("%s: got %v, want %v", encoding, got, want)
		}
	}
}

func TestOffsetInvertsPosition(t *testing.T) {
	text := wide + "\n\n\xff" + wide + "\n"
	for _, encoding := range []report.Encoding{report.UTF8, report.UTF16, report.UTF32} {
		for offset := range text + "$" {
			position := encoding.Position([]byte(text), offset)
			if got := encoding.Offset([]byte(text), position); got != offset {
				t.Errorf("%s: offset %d is %v, which is offset %d", encoding, offset, position, got)
			}
		}
	}
}

func TestOffsetClamps(t *testing.T) {
	text := []byte("a🛒\r\nb")
	for position, want := range map[protocol.Position]int{
		{Line: 0, Character: 2}:  1, // inside a surrogate pair
		{Line: 0, Character: 99}: 5, // before the line ending
		{Line: 1, Character: 99}: 8,
		{Line: 9, Character: 0}:  8,
	} {
		if got := report.UTF16.Offset(text, position); got != want {
			t.Errorf("%v: got %d, want %d", position, got, want)
		}
	}
}
