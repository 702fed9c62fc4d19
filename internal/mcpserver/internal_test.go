package mcpserver

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hotlint/hotlint/internal/api"
)

// The seed is fixed, unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "1") }

// Whatever the lists, the answer fits, and has no room for any list's next item.
func TestFitFillsTheRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 400), 0, 300), 1, 4).Draw(t, "sizes")
		room := rapid.IntRange(400, maxBytes).Draw(t, "room")
		var windows []*window
		for _, list := range lists {
			windows = append(windows, &window{from: rapid.IntRange(0, len(list)).Draw(t, "from"), total: len(list)})
		}
		size := fit(room, windows, func() answer {
			var text strings.Builder
			for i, w := range windows {
				for _, size := range visible(lists[i], *w) {
					text.WriteString(strings.Repeat("x", size))
				}
			}
			return answer{text: text.String()}
		}).size()
		if size > room {
			t.Fatalf("the answer has %d bytes", size)
		}
		for i, w := range windows {
			if w.left() > 0 && size+lists[i][w.from+w.n] <= room {
				t.Fatalf("list %d stops at %+v, with %d bytes used", i, *w, size)
			}
		}
	})
}

func TestClip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, size := rapid.String().Draw(t, "text"), rapid.IntRange(20, 100).Draw(t, "size")
		clipped := clip(text, size)
		kept, cut := strings.CutSuffix(clipped, "… (cut)")
		if len(encode(clipped)) > size || !utf8.ValidString(clipped) || !strings.HasPrefix(text, kept) || cut != (len(encode(text)) > size) {
			t.Fatalf("got %q", clipped)
		}
	})
}

// The service is missing, so each handler that uses it panics.
func TestPanicIsAnswered(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for _, tool := range []string{"inspect", "suggest_config"} {
		var out, stderr strings.Builder
		request := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `",` + meta + `}}`
		err := New(Config{Dir: t.TempDir(), Stderr: &stderr}).ServeStdio(t.Context(), strings.NewReader(request), &out)
		if err != nil || !strings.Contains(out.String(), "a bug in hotlint") || !strings.Contains(stderr.String(), "goroutine") {
			t.Errorf("%s: %v, %s", tool, err, &out)
		}
	}
}

func TestOldCursorsAreForgotten(t *testing.T) {
	for _, c := range []struct{ findings, results, kept int }{{1, maxCursors + 5, maxCursors}, {maxKeptFindings / 2, 4, 2}, {maxKeptFindings + 1, 2, 1}} {
		var (
			store cursors
			names []string
		)
		findings := make([]api.Finding, c.findings)
		for range c.results {
			p := newPage(&api.Result{Findings: findings}, "")
			store.keep(*p)
			names = append(names, p.cursor)
		}
		found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { _, ok := store.find(name); return !ok })
		if !slices.Equal(found, names[c.results-c.kept:]) {
			t.Errorf("%+v: %d are kept", c, len(found))
		}
	}
}
