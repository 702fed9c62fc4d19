package dropin

import (
	"bytes"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/result"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// text is a file's lines, and the way from places in its normalised text to
// offsets in the file itself.
type text struct {
	lines             []string // without their endings
	starts, rawStarts []int    // of each line
}

// texts holds the files that have been read, by path.
type texts map[string]*text

// of returns a file's text, which is empty if it has gone since its analysis.
func (all texts) of(path string) *text {
	if all[path] == nil {
		raw, _ := source.ReadFile(path)
		all[path] = newText(raw)
	}
	return all[path]
}

func newText(raw []byte) *text {
	body := bytes.TrimPrefix(raw, []byte(source.ByteOrderMark))
	t, start, rawStart := &text{}, 0, len(raw)-len(body)
	for rawLine := range strings.SplitSeq(string(body), "\n") {
		line := strings.TrimSuffix(rawLine, "\r")
		t.lines, t.starts, t.rawStarts = append(t.lines, line), append(t.starts, start), append(t.rawStarts, rawStart)
		start, rawStart = start+len(line)+1, rawStart+len(rawLine)+1
	}
	return t
}

func (t *text) linesOf(r result.Range) []string {
	if r.From < 1 || r.To < r.From || r.To > len(t.lines) {
		return nil
	}
	return t.lines[r.From-1 : r.To]
}

func (t *text) offsetAt(at api.Position) int {
	return t.rawStarts[min(max(at.Line, 1), len(t.lines))-1] + at.Column - 1
}

func (t *text) rawOffset(offset int) int {
	next, _ := slices.BinarySearch(t.starts, offset+1)
	return offset - t.starts[next-1] + t.rawStarts[next-1]
}
