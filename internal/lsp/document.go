package lsp

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// document is one version of an open buffer. It is never modified. Its lines end
// at LF or CRLF: as in Go, a lone CR is an ordinary character.
type document struct {
	id      uri.URI // in canonical form
	uri     string  // as the client spells it
	path    string  // where the runtime sees it; empty if nowhere
	kind    kind
	version int32
	raw     []byte // the client's text, with its own line endings
	changed time.Time
}

// kind says what the server does with a document.
type kind int

const (
	otherFile kind = iota // nothing
	goFile                // checked as the buffer has it
	goMod                 // checked as saved, which is how the go command reads it
)

// dir names the checker of the document, and is empty if it has none.
func (d *document) dir() string {
	if d.kind == otherFile {
		return ""
	}
	return filepath.Dir(d.path)
}

// applyChanges returns a text after the changes of one didChange, each of which
// refers to the result of the one before.
func applyChanges(raw []byte, changes []protocol.TextDocumentContentChangeEvent, encoding report.Encoding) ([]byte, error) {
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			raw = []byte(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			start, end := encoding.Offset(raw, change.Range.Start), encoding.Offset(raw, change.Range.End)
			if end < start {
				return nil, errors.New("a change ends before it starts")
			}
			raw = slices.Concat(raw[:start], []byte(change.Text), raw[end:])
		default:
			return nil, errors.New("a change has no text")
		}
	}
	return raw, nil
}

// rawRange turns a range in a normalised text into one in the client's. They
// differ only on the first line, after a byte order mark.
func rawRange(raw []byte, r protocol.Range, encoding report.Encoding) protocol.Range {
	if bytes.HasPrefix(raw, []byte(source.ByteOrderMark)) {
		for _, p := range []*protocol.Position{&r.Start, &r.End} {
			if p.Line == 0 {
				p.Character += encoding.Position(raw, len(source.ByteOrderMark)).Character
			}
		}
	}
	return r
}
