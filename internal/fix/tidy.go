package fix

import (
	"bytes"
	"go/format"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/intact"
)

// tidy returns after with the lines that differ from before as gofmt would have
// them. A file that gofmt accepted before stays so, which can realign a neighbour.
// What gofmt would do beyond layout is left undone.
func tidy(path string, before, after []byte) []byte {
	text, _ := intact.Keep(path, after, formatTouched(before, after), intact.Frozen{Imports: true})
	return text
}

func formatTouched(before, after []byte) []byte {
	formatted, err := format.Source(after)
	if err != nil || bytes.Equal(formatted, after) {
		return after
	}
	if was, err := format.Source(before); err == nil && bytes.Equal(was, before) {
		return formatted
	}

	lines, ideal := source.Lines(after), source.Lines(formatted)
	touched := make([]bool, len(lines))
	cut := make([]bool, len(lines)+1) // cut[i]: lines were deleted just above line i
	for _, h := range source.DiffLines(source.Lines(before), lines) {
		for i := h.ReplStart; i < h.ReplEnd; i++ {
			touched[i] = true
		}
		cut[h.ReplEnd] = h.ReplStart == h.ReplEnd
	}

	// Without their spacing, most lines pair up with their formatted selves. The
	// hunks are where gofmt splits, joins, drops or moves lines.
	bare, bareIdeal := skeletons(lines), skeletons(ideal)
	end := source.Hunk{Start: len(lines), End: len(lines), ReplStart: len(ideal), ReplEnd: len(ideal)}
	var out []byte
	next := 0
	for _, h := range append(source.DiffLines(bare, bareIdeal), end) {
		for i := next; i < h.Start; i++ {
			if touched[i] {
				out = append(out, ideal[h.ReplStart-(h.Start-i)]...)
			} else {
				out = append(out, lines[i]...)
			}
		}
		content := strings.Join(bare[h.Start:h.End], "")
		from, to := h.Start, h.End
		if content == "" { // any line of a run of empty ones may be the one that gofmt drops
			for from > 0 && bare[from-1] == "" {
				from--
			}
			for to < len(bare) && bare[to] == "" {
				to++
			}
		}
		near := slices.Contains(touched[from:to], true) || (content == "" || content == "//") && slices.Contains(cut[from:to+1], true)
		// A moved line is two hunks, and taking only one would lose or repeat it.
		if near && droppable.Replace(content) == droppable.Replace(strings.Join(bareIdeal[h.ReplStart:h.ReplEnd], "")) {
			out = append(out, strings.Join(ideal[h.ReplStart:h.ReplEnd], "")...)
		} else {
			out = append(out, strings.Join(lines[h.Start:h.End], "")...)
		}
		next = h.End
	}
	// A pair of parentheses can lie in two hunks, and halves of two pairs regroup the code.
	if again, _ := format.Source(out); strings.Join(skeletons(source.Lines(again)), "") != strings.Join(bareIdeal, "") {
		return after
	}
	return out
}

// droppable removes the punctuation that gofmt may add or drop, and empty comments.
var droppable = strings.NewReplacer("(", "", ")", "", ",", "", ";", "", "//", "")

// skeletons returns the lines without their white space.
func skeletons(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.Join(strings.Fields(line), "")
	}
	return bare
}
