package cover

import (
	"go/token"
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
	for _, name := range []string{"syntax.go", "cover.go", "../golangci/private.go", "../changed/changed_test.go"} {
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
		l := newText([]byte(head + line + "\nnext"))
		for column := range line + "$" {
			quoted, cut := l.quote(len(head) + column)
			if len(quoted) > api.MaxLine || !strings.HasPrefix(line[cut.Bytes:], quoted) {
				t.Fatalf("column %d: %q is no short part of the line", column, quoted)
			}
			runes := []rune(line[:column])
			testenv.Equal(t, "length", cut.Plus(quoted[:column-cut.Bytes]), api.Length{Bytes: column, UTF16: len(utf16.Encode(runes)), Runes: len(runes)})
		}
	}
}
