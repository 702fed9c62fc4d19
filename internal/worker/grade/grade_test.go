package grade

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

var update = flag.Bool("update", false, "rewrite the table in docs/fixes.md")

func TestFile(t *testing.T) {
	// In each source, the text between « and » is replaced.
	for _, c := range []struct {
		rule, source, with string
		want               api.Grade
	}{
		{"misspell", "// «word» end", "the", api.Safe},
		{"misspell", "/* one\n«word» */", "the", api.Safe},
		{"misspell", "// See https://a.org for «word» rest", "the", api.Safe},
		{"misspell", "var «word» int", "the", api.Unsafe},
		{"misspell", "var «word»/* x */ int", "the", api.Unsafe},
		{"misspell", `var _ = "// «word»"`, "the", api.Unsafe},
		{"misspell", "//go:embed «word»\nvar s string", "the", api.Unsafe},
		{"misspell", "//export «word»\nfunc f() {}", "the", api.Unsafe},
		{"misspell", "// int «word»;\nimport \"C\"", "the", api.Unsafe},
		{"misspell", "func Example() {\n// Unordered output:\n// «word»\n}", "the", api.Unsafe},
		{"godot", "«// F runs»\nfunc F() {}", "// F runs.", api.Safe},
		{"godot", "// F runs«»\nfunc F() {}", ".", api.Safe},
		{"godot", "// +kubebuilder:object:root=true«»\ntype T int", ".", api.Unsafe},
		{"godot", "// @Router /users [get]«»\nfunc F() {}", ".", api.Unsafe},
		{"dupword", `var _ = «"a a"»`, `"a"`, api.Unsafe},
		{"gocritic commentFormatting", "«//some text»", "// some text", api.Safe},
		{"gocritic commentFormatting", "«//sys F()»", "// sys F()", api.Unsafe},
		{"tagalign", "type T struct{ A int «`b:\"2\" a:\"1\"`» }", "`a:\"1\"   b:\"2\"`", api.Safe},
		{"tagalign", "type T struct{ A int «`a:\"x y\"`» }", "`a:\"x  y\"`", api.Unsafe},
		{"tagalign", "type T struct{ A int «`a:\"1\" a:\"2\"`» }", "`a:\"2\" a:\"1\"`", api.Unsafe},
		{"nlreturn", "func f() {\nf()\n«»return\n}", "\n", api.Safe},
		{"nlreturn", "func f() {\n//coverage:ignore\n«»return\n}", "\n", api.Unsafe},
		{"wsl", "func Example() {\n/* a */ // b\n«\n»// Output: 1\nf()\n}", "", api.Unsafe},
		{"wsl", "func f() {\n/* a */ //nolint:x\n«\n»f()\n}", "", api.Unsafe},
		{"wsl", "func f() {\nf() /* a */ //nolint:x\n«\n»f()\n}", "", api.Safe},
		{"nlreturn", "func f() int { return «»1 }", "\n", api.Unsafe},
		{"wsl_v5", "func f() {\n//nolint:x\n«var a int\nvar b int»\n}", "var (\na int\nb int\n)", api.Unsafe},
		{"nakedret", "func f() (n int) { if n := 1; n > 0 { f() }; m, n := 1, 2; «return» }", "return n", api.Safe},
		{"nakedret", "func f() (n int) { if n := 1; n > 0 { «return» }; return 0 }", "return n", api.Unsafe},
		{"nakedret", "var f = func() (n int) { for n := range 3 { «return» }; return 0 }", "return n", api.Unsafe},
		{"whitespace", "var _ = `a\n«\n»b`", "", api.Unsafe},
		{"wsl", "func f() {\n«\n//nolint:x\n»}", "//nolint:x\n", api.Safe},
		{"wsl", "func f() {\n«\n//nolint:x\n»}", "", api.Unsafe},
		{"perfsprint integer-format", `var _ = «fmt.Sprintf("%d", »n)`, "strconv.Itoa(", api.Unsafe}, // it was not reviewed
		{"staticcheck S9999", "var _ = «1»", "2", api.Unsafe},
		{"newlinter", "var _ = «1»", "2", api.Unsafe},
		{"revive range", "var _ = «1»", "2", api.NoFix},
	} {
		before, rest, _ := strings.Cut("package p\n\n"+c.source+"\n", "«")
		old, after, _ := strings.Cut(rest, "»")
		linter, code, _ := strings.Cut(c.rule, " ")
		edit := api.Edit{Path: "a_test.go", Start: len(before), End: len(before + old), Text: c.with}
		findings := []api.Finding{{Path: edit.Path, Linter: linter, Code: cmp.Or(code, linter), Fixes: []api.Fix{{Edits: []api.Edit{edit}}}}}
		File(edit.Path, findings, func(string) []byte { return []byte(before + old + after) })
		if got := findings[0].Grade(); got != c.want {
			t.Errorf("%s on %q: got %s, want %s", c.rule, c.source, got, c.want)
		}
	}
}

func TestFileDropsBrokenFixes(t *testing.T) {
	findings := []api.Finding{{Linter: "nlreturn", Fixes: []api.Fix{
		{},
		{Edits: []api.Edit{{Start: 5, End: 99}}},
		{Edits: []api.Edit{{Start: 5, End: 2}}},
		{Edits: []api.Edit{{Start: 0, End: 4}, {Start: 2, End: 6}}},
	}}}
	File("", findings, func(string) []byte { return []byte("package p\n") })
	if len(findings[0].Fixes) != 0 {
		t.Errorf("kept %v", findings[0].Fixes)
	}
}

func TestRule(t *testing.T) {
	for rule, want := range map[[2]string]api.Grade{
		{"staticcheck", "S1002"}:       api.Safe,
		{"staticcheck", "SA1012"}:      api.Unsafe,
		{"staticcheck", "SA4006"}:      api.NoFix,
		{"staticcheck", "staticcheck"}: api.Safe,
		{"errorlint", "errorlint"}:     api.Unsafe,
		{"errcheck", "errcheck"}:       api.NoFix,
		{"revive", "range"}:            api.NoFix,
	} {
		if got := Rule(rule[0], rule[1]); got != want {
			t.Errorf("%v: got %s, want %s", rule, got, want)
		}
	}
}

func TestDocsListTheTable(t *testing.T) {
	const page = "../../../docs/fixes.md"
	const safeHeading, otherHeading = "| Linter | Rules | Safe shapes | Why behaviour is kept |\n|---|---|---|---|\n", "| Linter | Rules | Why not |\n|---|---|---|\n"
	rows := map[string]string{}
	for _, r := range table {
		names := fmt.Sprintf("| %s | %s |", strings.Join(r.linters, ", "), cmp.Or(strings.Join(r.rules, ", "), "all"))
		if r.grade == api.Safe {
			rows[safeHeading] += fmt.Sprintf("%s %s | %s |\n", names, r.shapes, r.why)
		} else {
			rows[otherHeading] += fmt.Sprintf("%s %s |\n", names, r.why)
		}
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	want := string(text)
	for heading, rows := range rows {
		before, rest, _ := strings.Cut(want, heading)
		_, after, _ := strings.Cut(rest, "\n\n")
		want = before + heading + rows + "\n" + after
	}
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(text) != want {
		t.Error("docs/fixes.md is out of date: run this test with -update")
	}
}
