package golangci

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"golang.org/x/tools/go/ast/astutil"
	"pgregory.net/rapid"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestInnermostAsAstutil(t *testing.T) {
	for _, name := range []string{"syntax.go", "cover.go", "private.go", "changed_test.go"} {
		text := testenv.ReadFile(t, name)
		s := parseSyntax(text)
		for offset, r := range text {
			point := token.Pos(base + offset)
			if unicode.IsSpace(r) || s.commentAt(point) != nil {
				continue
			}
			path, _ := astutil.PathEnclosingInterval(s.file, point, point+1)
			if got := s.innermost(point); got == nil || got.Node != path[0] {
				t.Fatalf("%s, offset %d: got %+v, want %#v", name, offset, got, path[0])
			}
		}
	}
}

func TestQuoteKeepsColumns(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", "世", "🛒", "\xff", "\x80", "\xf0\x9f"}), 1200, 1500)
	for seed := range 5 {
		line, head := strings.Join(pieces.Example(seed), ""), strings.Repeat("ü\n", 50*seed)
		l := newLayout([]byte(head + line + "\nnext"))
		for column := range line + "$" {
			quoted, cut := l.quote(len(head) + column)
			if len(quoted) > api.MaxLine || !strings.HasPrefix(line[cut.Bytes:], quoted) {
				t.Fatalf("column %d: %q is no short part of the line", column, quoted)
			}
			runes := []rune(line[:column])
			equal(t, "length", cut.Plus(quoted[:column-cut.Bytes]), api.Length{Bytes: column, UTF16: len(utf16.Encode(runes)), Runes: len(runes)})
		}
	}
}

// crowded returns a file of n items, with an issue on each and a note in another file.
func crowded(dir, head, item, tail string, n int) (File, []api.Issue) {
	var text strings.Builder
	text.WriteString("package p\n" + head)
	offsets := make([]int, n)
	for i := range offsets {
		offsets[i] = text.Len()
		fmt.Fprintf(&text, item, i)
	}
	file := File{Path: filepath.Join(dir, "a.go"), Text: []byte(text.String() + tail)}
	file.Other = func(string) []byte { return file.Text }
	l, issues := newLayout(file.Text), make([]api.Issue, n)
	for i, offset := range offsets {
		at := l.position(offset)
		issues[i] = api.Issue{Linter: "unused", Line: at.Line, Column: at.Column, Related: []api.Related{{Path: "b.go", Range: api.Range{Start: at}}}}
	}
	return file, issues
}

func TestFilterAllocatesInStep(t *testing.T) {
	s := load(t, "")
	for name, shape := range map[string][3]string{
		"one list":     {"const (\n", "c%05d = 1 // one\n", ")\n"},
		"one line":     {"", "var größe%05d int; ", "\n"},
		"one body":     {"func f() {\n", "g(%05d)\n", "}\n"},
		"broken":       {"func f() {\n", "g(%05d +)\n", ""},
		"declarations": {"", "func f%05d() {}\n", ""},
	} {
		allocated := func(n int) uint64 {
			file, issues := crowded(s.spec.Dir, shape[0], shape[1], shape[2], n)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			findings, err := s.Filter(t.Context(), file, issues, &Choice{}, nil)
			runtime.ReadMemStats(&after)
			testenv.Check(t, err)
			equal(t, name, len(findings), n)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(500), allocated(2000); large > 7*small {
			t.Errorf("%s: four times the issues took %d bytes, against %d", name, large, small)
		}
	}
}

func TestFilterStopsWhenCancelled(t *testing.T) {
	s := load(t, "")
	file, issues := crowded(s.spec.Dir, "", "var v%d int\n", "", 10)
	for i := range issues {
		issues[i].Related[0].Path = fmt.Sprint(i)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	begun := 0
	file.Other = func(string) []byte {
		begun++
		cancel()
		return nil
	}
	if _, err := s.Filter(ctx, file, issues, &Choice{}, nil); !errors.Is(err, context.Canceled) || begun != 1 {
		t.Errorf("got %v after %d findings", err, begun)
	}
}
