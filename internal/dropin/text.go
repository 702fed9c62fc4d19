package dropin

import (
	"bytes"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/result"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// text is a file, and the way from places in its normalised text to offsets in the file itself.
type text struct {
	normal          []byte
	lines, rawLines gofile.LineTable // both without a byte order mark
	mark            int              // the length of that
}

// texts holds the files that have been read, by path.
type texts map[string]*text

// of returns a file's text, which is empty if it has gone since its analysis.
func (all texts) of(path string) *text {
	if all[path] == nil {
		raw, _ := source.ReadFile(path)
		body, normal := bytes.TrimPrefix(raw, []byte(source.ByteOrderMark)), source.Normalize(raw)
		all[path] = &text{normal, gofile.NewLineTable(normal), gofile.NewLineTable(body), len(raw) - len(body)}
	}
	return all[path]
}

func (t *text) linesOf(r result.Range) []string {
	if r.From < 1 || r.To < r.From || r.To > t.lines.LineCount() {
		return nil
	}
	start, _ := t.lines.Bounds(r.From)
	_, end := t.lines.Bounds(r.To)
	return strings.Split(string(t.normal[start:end]), "\n")
}

func (t *text) offsetAt(at api.Position) int {
	start, _ := t.rawLines.Bounds(min(max(at.Line, 1), t.rawLines.LineCount()))
	return t.mark + start + at.Column - 1
}

func (t *text) rawOffset(offset int) int { return t.offsetAt(t.lines.Position(offset)) }
