package mcpserver

import (
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxBytes bounds each form of a result. The tightest clients keep 8 KiB.
const maxBytes = 7900

// maxItems is how many items are worth rendering at once to see if they fit.
const maxItems = 128

// An answer is a tool's result in its two forms.
type answer struct {
	text       string
	structured json.RawMessage
}

func newAnswer[T any](lines []string, structured T) answer {
	return answer{strings.Join(lines, "\n"), encode(structured)}
}

func textAnswer(lines []string) answer { return answer{text: strings.Join(lines, "\n")} }

// encode takes plain data, which always has a JSON form.
func encode[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func (a answer) size() int { return max(len(a.text), len(a.structured)) }

func (a answer) result() *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: a.text}}, StructuredContent: a.structured}
}

// roomBeside returns the size to fit an answer to, given the part of it that is
// never cut. Where that part is too large by itself, the rest still gets some room.
func roomBeside(uncut answer) int {
	if size := uncut.size(); size > maxBytes {
		return size + maxBytes/2
	}
	return maxBytes
}

// A window is the part of a list that an answer shows.
type window struct{ from, n, total int }

func (w *window) left() int { return w.total - w.from - w.n }

func visible[T any](list []T, w window) []T { return list[w.from : w.from+w.n] }

// fit widens empty windows as far as the rendered answer stays within room. Each
// in turn gets half of what is free, so that no list crowds the others out, and
// then what they have left. The answer is never without an item.
func fit(room int, windows []*window, render func() answer) answer {
	items := 0
	for _, w := range windows {
		w.n = w.left()
		items += w.n
	}
	if items <= maxItems {
		if whole := render(); whole.size() <= room {
			return whole
		}
	}
	for _, w := range windows {
		w.n = 0
	}
	last := len(windows) - 1
	for _, w := range windows[:last] {
		if w.left() > 0 {
			w.grow((room+render().size())/2, render)
		}
	}
	windows[last].grow(room, render)
	for _, w := range windows[:last] {
		w.grow(room, render)
	}
	if !slices.ContainsFunc(windows, func(w *window) bool { return w.n > 0 }) {
		if i := slices.IndexFunc(windows, func(w *window) bool { return w.left() > 0 }); i >= 0 {
			windows[i].n = 1
		}
	}
	return render()
}

// grow widens one window. Items of a list are much alike, so it aims by the size
// of those it has, and needs few renderings however long the list is.
func (w *window) grow(room int, render func() answer) {
	fits, tooMany := w.n, w.total-w.from+1
	if fits+1 == tooMany {
		return
	}
	base, used := fits, render().size()
	for guess := fits + 1; fits+1 < tooMany; {
		w.n = guess
		size := render().size()
		if size <= room {
			fits = guess
		} else {
			tooMany = guess
		}
		aim := base + (room-used)*(guess-base)/max(size-used, 1)
		guess = min(max(aim, fits+1), tooMany-1, fits+maxItems)
	}
	w.n = fits
}

// clip cuts a text until its JSON form has at most size bytes, and marks the cut.
func clip(text string, size int) string {
	const mark = "… (cut)"
	if len(encode(text)) <= size {
		return text
	}
	keep := sort.Search(min(len(text), size), func(n int) bool { return len(encode(text[:n+1]+mark)) > size })
	return strings.ToValidUTF8(text[:keep], "") + mark
}
