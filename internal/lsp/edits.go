package lsp

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// workspaceEdit keeps the client's spelling of each URI when it is decoded, which
// the library's type would not.
type workspaceEdit struct {
	DocumentChanges []documentEdit `json:"documentChanges"`
}

type documentEdit struct {
	TextDocument versionedDocument   `json:"textDocument"`
	Edits        []protocol.TextEdit `json:"edits"`
}

type versionedDocument struct {
	URI     string `json:"uri"`
	Version *int32 `json:"version"` // null for a file that is not open
}

// textEdits returns small edits that turn a client's text into another, keeping
// its line endings and byte order mark. The small size keeps cursors and marks in place.
func textEdits(raw, wanted []byte, encoding report.Encoding) []protocol.TextEdit {
	newline := "\n"
	if 2*bytes.Count(raw, []byte("\r\n")) > bytes.Count(raw, []byte("\n")) {
		newline = "\r\n"
	}
	edits := []protocol.TextEdit{}
	replace := func(line int, before, after []string) {
		old := []byte(strings.Join(before, ""))
		for _, edit := range udiff.Bytes(old, []byte(strings.Join(after, ""))) {
			r := protocol.Range{Start: encoding.Position(old, edit.Start), End: encoding.Position(old, edit.End)}
			r.Start.Line += uint32(line)
			r.End.Line += uint32(line)
			edits = append(edits, protocol.TextEdit{Range: rawRange(raw, r, encoding), NewText: strings.ReplaceAll(edit.New, "\n", newline)})
		}
	}
	have, want := lines(raw), lines(wanted)
	for _, hunk := range source.DiffLines(have, want) {
		before, after := have[hunk.Start:hunk.End], want[hunk.ReplStart:hunk.ReplEnd]
		if len(before) != len(after) {
			replace(hunk.Start, before, after)
			continue
		}
		for i := range before { // as when a block is indented, which has too many differences for one search
			replace(hunk.Start+i, before[i:i+1], after[i:i+1])
		}
	}
	return edits
}

// workspaceEdit ties each change to the version of the buffer that it was made for.
func (s *server) workspaceEdit(snap *snapshot, changes []fix.Change) *workspaceEdit {
	edit := &workspaceEdit{}
	for _, change := range changes {
		// Editors drop the byte order mark of a file that they read.
		target, old := versionedDocument{URI: uri.File(change.Path).String()}, bytes.TrimPrefix(change.Old, []byte(source.ByteOrderMark))
		if doc := snap.documentAt(change.Path); doc != nil {
			target, old = versionedDocument{doc.uri, &doc.version}, doc.raw
		}
		edit.DocumentChanges = append(edit.DocumentChanges, documentEdit{target, textEdits(old, change.New, s.client.encoding)})
	}
	return edit
}
