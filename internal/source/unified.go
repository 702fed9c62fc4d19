package source

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch returns a unified diff that git apply accepts, or "" for equal texts. The
// name is the file's path as it should appear there, with forward slashes.
func Patch(name string, from, to []byte) string {
	return unified(diffLabel("a/"+name), diffLabel("b/"+name), from, to, udiff.DefaultContextLines)
}

// Excerpt returns the hunks of a unified diff with one line of context, and no header.
func Excerpt(from, to []byte) string {
	return strings.TrimPrefix(unified("", "", from, to, 1), "--- \n+++ \n")
}

func unified(fromLabel, toLabel string, from, to []byte, contextLines int) string {
	before, after := Lines(from), Lines(to)
	var edits []udiff.Edit
	line, offset := 0, 0
	advance := func(upTo int) int {
		for ; line < upTo; line++ {
			offset += len(before[line])
		}
		return offset
	}
	for _, h := range DiffLines(before, after) {
		start := advance(h.Start)
		edits = append(edits, udiff.Edit{Start: start, End: advance(h.End), New: strings.Join(after[h.ReplStart:h.ReplEnd], "")})
	}
	// The only error is for edits that overlap or lie outside the text.
	diff, _ := udiff.ToUnified(fromLabel, toLabel, string(from), edits, contextLines)
	return diff
}

// diffLabel writes a file name as git does.
func diffLabel(name string) string {
	if strings.ContainsAny(name, "\"\\\t\n") {
		return strconv.Quote(name)
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
