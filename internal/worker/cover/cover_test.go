package cover

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

// TestCover takes a point from ^ and the range that it should get from « and ».
func TestCover(t *testing.T) {
	for _, test := range []struct{ linter, code string }{
		{"errcheck", "func f() { «db.Close^(1)»; g() }"},
		{"errcheck", "func f() { defer «db.Close^()» }"},
		{"errcheck", "func f() { x, «^_» := g() }"},
		{"errcheck", "func f() {\n\t«g^(func() {»\n\t})\n}"},
		{"ineffassign", "func f() { «^größe» = 1 }"},
		{"gocritic", "func f() { «^x = x + 1» }"},
		{"gocritic", "func f() { if «^len(s) >= 0» {} }"},
		{"gocritic", "func f() {\n\t«^if a {»\n\t}\n}"},
		{"gocritic", "«^//no space»"},
		{"mnd", "var d = «^5» * time.Second"},
		{"gosec", "var d = «a ^+ b»"},
		{"revive", "func f() { «^my_name» := 1 }"},
		{"revive", "import «^. \"os\"»"},
		{"gocyclo", "«^func f(a int) error» { return nil }"},
		{"unused", "func «^f»(a int) {}"},
		{"unused", "type T struct { «^a», b int }"},
		{"nlreturn", "func f() int {\n\t«^return 1» // one\n}"},
		{"misspell", "var s = \"we «^misspelt», you\""},
		{"misspell", "// We «^misspelt» it."},
		{"gofmt", "func f() {\n«^\treturn  1»\n}"},
		{"whitespace", "func f() {\n«^»\n}"},
		{"typecheck", "func f() { «^missing».Call(1 +"},
	} {
		const head = "package p\n"
		text := head + strings.NewReplacer("«", "", "»", "", "^", "").Replace(test.code)
		l := newText([]byte(text))
		point := len(head) + strings.Index(strings.Replace(test.code, "«", "", 1), "^")
		at := l.lines.Position(point)
		r := l.Issue(&api.Issue{Linter: test.linter, Line: at.Line, Column: at.Column})
		if test.linter == api.Typecheck {
			r = l.Operand(at, api.Position{})
		}
		from, to := l.lines.Offset(r.Start), l.lines.Offset(r.End)
		testenv.Equal(t, test.linter, text[len(head):from]+"«"+text[from:point]+"^"+text[point:to]+"»"+text[to:], test.code)
	}
}

func TestCoverLines(t *testing.T) {
	l := newText([]byte("package p\n\nfunc f() {\n\tg()\n}\n"))
	testenv.Equal(t, "one line", l.Issue(&api.Issue{Line: 4}),
		api.Range{Start: api.Position{Line: 4, Column: 1}, End: api.Position{Line: 4, Column: 5}, StartLine: "\tg()", EndLine: "\tg()"})
	testenv.Equal(t, "several", l.Issue(&api.Issue{Line: 3, LineTo: 5}).End, api.Position{Line: 5, Column: 2})
	testenv.Equal(t, "a given end", l.Issue(&api.Issue{Line: 3, Column: 6, EndLine: 4, EndColumn: 3}).End, api.Position{Line: 4, Column: 3})
}

func TestCoverAlwaysHoldsThePoint(t *testing.T) {
	pieces := []string{"package p\n", "func f(", ")", "{", "}", "\n", "\t", "é", "x.y", "\"s", "`", "/*", "*/", "//line a:9\n", " := ", "\xff", "import "}
	texts := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12)
	before := func(a, b api.Position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	for seed := range 300 {
		text := strings.Repeat("package p\n", seed%2) + strings.Join(texts.Example(seed), "")
		l := newText([]byte(text))
		for place := range 5 * 20 {
			issue := api.Issue{Line: place / 20, Column: place % 20, EndLine: seed % 3, EndColumn: seed % 7}
			at := api.Position{Line: max(issue.Line, 1), Column: max(issue.Column, 1)}
			if r := l.Issue(&issue); before(at, r.Start) || before(r.End, at) {
				t.Fatalf("%q: %+v does not hold %v", text, r, at)
			}
		}
	}
}
