package cli

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hotlint/hotlint/internal/api"
)

// maxExcerptWidth limits, in terminal cells, each part of an excerpt: the code
// before the range, in it and after it.
const maxExcerptWidth = 80

// cells measures text the same way whatever the locale of this process, which
// may be the daemon's.
var cells = &runewidth.Condition{StrictEmojiNeutral: true}

// excerpt returns the first line of a range, and a line that marks the range
// when it is printed below.
func excerpt(r api.Range) (code, marks string) {
	before, marked, after := r.Split()
	show := func(part string) string { return strings.ReplaceAll(printable(part), "\t", "    ") }
	before, marked, after = show(before), show(marked), show(after)
	if excess := cells.StringWidth(before) - maxExcerptWidth; excess > 0 {
		before = cells.TruncateLeft(before, excess, "...")
	}
	marked = cells.Truncate(marked, maxExcerptWidth, "...")
	code = before + marked + cells.Truncate(after, maxExcerptWidth, "...")
	return code, strings.Repeat(" ", cells.StringWidth(before)) + strings.Repeat("^", max(cells.StringWidth(marked), 1))
}
