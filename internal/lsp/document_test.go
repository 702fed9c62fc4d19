package lsp

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// place is a byte offset with its position, as an editor counts.
type place struct {
	offset int
	at     protocol.Position
}

// modelPlaces lists each place that a cursor can be in, by the protocol's rules.
func modelPlaces(text string, encoding report.Encoding) []place {
	var places []place
	var at protocol.Position
	for offset, r := range text {
		if r != '\n' || !strings.HasSuffix(text[:offset], "\r") {
			places = append(places, place{offset, at})
		}
		switch {
		case r == '\n':
			at = protocol.Position{Line: at.Line + 1}
		case encoding == report.UTF8:
			at.Character += uint32(utf8.RuneLen(r))
		case encoding == report.UTF16 && r > 0xFFFF:
			at.Character += 2
		default:
			at.Character++
		}
	}
	return append(places, place{len(text), at})
}

func modelPosition(text string, offset int, encoding report.Encoding) protocol.Position {
	places := modelPlaces(text[:offset], encoding)
	return places[len(places)-1].at
}

// modelApply applies edits, which must be in order and at places that exist.
func modelApply(t *testing.T, text string, edits []protocol.TextEdit, encoding report.Encoding) string {
	t.Helper()
	places := modelPlaces(text, encoding)
	next := func(at protocol.Position) int {
		i := slices.IndexFunc(places, func(p place) bool { return p.at == at })
		if i < 0 {
			t.Fatalf("%+v is out of order, or no place in %q: %+v", at, text, edits)
		}
		places = places[i:]
		return places[0].offset
	}
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done:next(edit.Range.Start)])
		out.WriteString(edit.NewText)
		done = next(edit.Range.End)
	}
	return out.String() + text[done:]
}

var pieces = []string{"", "a", "word ", "\t", "é", "世", "😀", "e\u0301", "\u2028", "\n", "\n\n", "\r\n", "x\ry"}

func randomText(random *rand.Rand, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func addSeeds(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(200) {
		f.Add([]string{"", "", source.ByteOrderMark}[seed%3]+randomText(random, 30), seed)
	}
}

// FuzzChanges checks that the server's copy of a buffer follows the editor's.
func FuzzChanges(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, first string, seed uint64) {
		if !utf8.ValidString(first) || strings.HasSuffix(first, "\r") {
			t.Skip("no editor sends this")
		}
		for _, encoding := range encodings {
			random := rand.New(rand.NewPCG(seed, 0))
			text := first
			var changes []protocol.TextDocumentContentChangeEvent
			for range 8 {
				places, typed := modelPlaces(text, encoding), randomText(random, 3)
				i := random.IntN(len(places))
				j := i + random.IntN(min(5, len(places)-i))
				from, to := places[i], places[j]
				if j+1 == len(places) || places[j+1].at.Line > to.at.Line {
					to.at.Character += uint32(random.IntN(3)) // past a line's end means its end
				}
				next := text[:from.offset] + typed + text[to.offset:]
				if strings.HasSuffix(next, "\r") {
					continue
				}
				text = next
				changes = append(changes, &protocol.TextDocumentContentChangePartial{
					Range: protocol.Range{Start: from.at, End: to.at}, Text: typed,
				})
			}
			if got, err := applyChanges([]byte(first), changes, encoding); err != nil || string(got) != text {
				t.Fatalf("%s: got %q, %v; want %q", encoding, got, err, text)
			}
		}
	})
}

// FuzzPositions checks that a finding lands on the same characters of the
// editor's text, whatever its line endings and byte order mark.
func FuzzPositions(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, raw string, _ uint64) {
		if !utf8.ValidString(raw) {
			t.Skip("no editor sends this")
		}
		text := string(source.Normalize([]byte(raw)))
		if strings.Contains(text, "\r\n") {
			t.Skip("CR CR LF has no single meaning")
		}
		textLines := strings.Split(text, "\n")
		for _, encoding := range encodings {
			want := modelPlaces(raw, encoding)
			if strings.HasPrefix(raw, source.ByteOrderMark) {
				want = want[1:]
			}
			for i, p := range modelPlaces(text, report.UTF8) {
				at, line := api.Position{Line: int(p.at.Line) + 1, Column: int(p.at.Character) + 1}, textLines[p.at.Line]
				got := rawRange([]byte(raw), encoding.Range(api.Range{Start: at, End: at, StartLine: line, EndLine: line}), encoding)
				if got.Start != want[i].at || got.End != want[i].at {
					t.Fatalf("%s: %+v became %+v, want %+v", encoding, at, got, want[i].at)
				}
			}
		}
	})
}

// FuzzEdits checks that the edits sent for a new text lead an editor to it.
func FuzzEdits(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, body string, seed uint64) {
		if !utf8.ValidString(body) {
			t.Skip("no editor sends this")
		}
		random := rand.New(rand.NewPCG(seed, 0))
		plain := strings.NewReplacer("\r", "", source.ByteOrderMark, "")
		text := plain.Replace(body)
		wanted := text
		for range random.IntN(5) {
			runes := []rune(wanted)
			i := random.IntN(len(runes) + 1)
			wanted = string(runes[:i]) + plain.Replace(randomText(random, 3)) + string(runes[min(i+random.IntN(4), len(runes)):])
		}
		for _, encoding := range encodings {
			for _, mark := range []string{"", source.ByteOrderMark} {
				for _, newline := range []string{"\n", "\r\n"} {
					if !strings.Contains(text, "\n") {
						newline = "\n"
					}
					raw, want := mark+strings.ReplaceAll(text, "\n", newline), mark+strings.ReplaceAll(wanted, "\n", newline)
					if got := modelApply(t, raw, textEdits([]byte(raw), []byte(wanted), encoding), encoding); got != want {
						t.Fatalf("%s: %q became %q, want %q", encoding, raw, got, want)
					}
				}
			}
		}
	})
}

func TestReindentingTouchesOnlyTheIndents(t *testing.T) {
	edits := textEdits([]byte(strings.Repeat("  work()\n", 300)), []byte(strings.Repeat("\twork()\n", 300)), report.UTF16)
	for _, edit := range edits {
		if edit.Range.Start.Line != edit.Range.End.Line || edit.Range.End.Character > 2 {
			t.Fatalf("%+v reaches past the indent", edit.Range)
		}
	}
	if len(edits) != 300 {
		t.Errorf("%d edits, want one for each line", len(edits))
	}
}
