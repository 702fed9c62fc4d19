package lsp

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

const resolving = `{"textDocument": {"codeAction": {"dataSupport": true, "resolveSupport": {"properties": ["edit"]}}}}`

func TestQuickFixRepairsImports(t *testing.T) {
	t.Parallel()
	const before = `package m

import "fmt"

func Label(n int) string {
	return "😀" + fmt.Sprintf("%d", n)
}
`
	after := strings.NewReplacer(`"fmt"`, `"strconv"`, `fmt.Sprintf("%d", n)`, "strconv.Itoa(n)").Replace(before)
	dir := module(t, "[perfsprint]", "-- a.go --\n"+before)
	for _, c := range []struct{ capabilities, mark, newline string }{{"{}", "", "\n"}, {resolving, source.ByteOrderMark, "\r\n"}} {
		e := startEditor(t, dir, capabilities(c.capabilities))
		e.openText("a.go", c.mark+strings.ReplaceAll(before, "\n", c.newline))
		action := e.pick("a.go", "Sprintf", "perfsprint)")
		if !action.IsPreferred || action.Kind != "quickfix" || len(action.Diagnostics) != 1 || (action.Edit == nil) != (c.capabilities == resolving) {
			t.Errorf("the action is %+v", action)
		}
		e.apply("a.go", action)
		e.expectText("a.go", c.mark+strings.ReplaceAll(after, "\n", c.newline))
		e.expect("a.go")
		if err := e.try("codeAction/resolve", action, nil); !errors.Is(err, protocol.ErrContentModified) {
			t.Errorf("resolving an action for old text gave %v", err)
		}
	}
	if got := testenv.ReadFile(t, filepath.Join(dir, "a.go")); got != before {
		t.Errorf("the file was written:\n%s", got)
	}
}

func TestQuickFixIgnoresTheTeamsCache(t *testing.T) {
	t.Parallel()
	dir := module(t, "[perfsprint]", "-- a.go --\npackage m\n\nimport \"fmt\"\n\nvar Label = fmt.Sprintf(\"%d\", 12345)\n")
	cache := testenv.NewTeamCache(t)
	machine := func() []string {
		return append(testenv.Env(t), "HOTLINT_DAEMON=0", "HOTLINT_CACHE="+t.TempDir(), cache.Variable(""))
	}
	testenv.Run(t, dir, machine(), "", "check")
	cache.Forge("strconv.Itoa(", "strconv.Itob(")
	e := startEditorWith(t, dir, machine(), capabilities(resolving))
	e.open("a.go")
	e.apply("a.go", e.pick("a.go", "Sprintf", "perfsprint)"))
	testenv.Contains(t, e.buffers["a.go"].text, "strconv.Itoa(12345)")
}

func TestIgnoreWritesOnlyAName(t *testing.T) {
	testenv.Equal(t, "a name", canIgnore(&api.Finding{Linter: "kube-api_2"}), true)
	testenv.Equal(t, "code", canIgnore(&api.Finding{Linter: "xy\nfunc init(){}"}), false)
}

func TestEachAlternativeIsOffered(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[staticcheck]", `-- a.go --
package m

func Neither(a, b, c int) bool {
	return !(a == 1 || !(b == 2 && c == 3))
}
`), nil)
	e.open("a.go")
	var results []string
	preferred := 0
	for _, action := range e.actions("a.go", "!(a", "quickfix") {
		if action.Data.Do == fixOne && action.Data.Finding.At.Column == 9 {
			results = append(results, modelApply(t, e.buffers["a.go"].text, action.Edit.DocumentChanges[0].Edits, e.encoding))
			if action.IsPreferred {
				preferred++
			}
		}
	}
	slices.Sort(results)
	if len(slices.Compact(results)) < 2 || preferred > 1 {
		t.Errorf("want different alternatives, at most one of them preferred; got %d of %q", preferred, results)
	}
	if actions := e.actions("a.go", "package", "quickfix"); len(actions) != 0 {
		t.Errorf("a line without findings has %+v", actions)
	}
}

func TestFixAllTakesOnlySafeFixes(t *testing.T) {
	t.Parallel()
	const text = `package m

// It is here ` + misspelled + ` of one fix.
func Run(n int) int {
	return   int(n)
}

const Key = "` + misspelled + `"
`
	e := startEditor(t, module(t, "[misspell]", "formatters:\n  enable: [gofmt]\n-- a.go --\n"+text+"-- b.go --\npackage m // "+misspelled+"\n"), capabilities(resolving))
	e.open("b.go", "a.go")
	if action := e.pick("a.go", "const Key", "unsafe"); action.IsPreferred {
		t.Errorf("an unsafe fix is preferred: %+v", action)
	}
	if actions := e.actions("a.go", "const Key", "source.organizeImports"); len(actions) != 0 {
		t.Errorf("another kind was asked for: %+v", actions)
	}
	actions := e.actions("a.go", "package", "source.fixAll")
	if len(actions) != 1 || actions[0].Kind != "source.fixAll.hotlint" || actions[0].Edit == nil {
		t.Fatalf("got %+v, want fix-all with its edit", actions)
	}
	e.apply("a.go", actions[0])
	e.expectText("a.go", strings.Replace(strings.Replace(text, misspelled, "because", 1), "   int", " int", 1))
	e.expect("a.go", "8:misspell")
	if actions := e.actions("a.go", "package", "source.fixAll.hotlint"); len(actions) != 0 {
		t.Errorf("nothing safe is left, but got %+v", actions)
	}
}

func TestFixThatBreaksTheBuildIsRefused(t *testing.T) {
	t.Parallel()
	dir := module(t, "[misspell]", "-- a.go --\npackage m\n\nconst "+misspelled+" = 1\n-- b.go --\npackage m\n\nconst because = 2\n")
	eager := startEditor(t, dir, nil)
	eager.open("a.go")
	if actions := eager.actions("a.go", misspelled, "quickfix"); len(actions) != 1 || actions[0].Data.Do != ignore {
		t.Errorf("got %+v, want only the action to ignore it", actions)
	}
	lazy := startEditor(t, dir, capabilities(resolving))
	lazy.open("a.go")
	if err := lazy.try("codeAction/resolve", lazy.pick("a.go", misspelled, "unsafe"), nil); err == nil || !strings.Contains(err.Error(), "redeclared") {
		t.Errorf("got %v, want the compile error", err)
	}
}

func TestIgnoreOnThisLine(t *testing.T) {
	t.Parallel()
	const strict = "  settings:\n    lll: {line-length: 60}\n    nolintlint: {require-explanation: true, require-specific: true}\n"
	long := strings.Repeat("x", 45)
	for settings, cases := range map[string][]struct{ linter, at, before, after string }{
		"": {
			{"errcheck", "fail(0)", "fail(0)", "fail(0) //nolint:errcheck"},
			{"errcheck", "fail(", `fail("// text")`, `fail("// text") //nolint:errcheck`},
			{"errcheck", "fail(0)", "fail(0) /* why */", "fail(0) /* why */ //nolint:errcheck"},
			{"errcheck", "fail(", "fail(`one\ntwo`)", "//nolint:errcheck\n\tfail(`one\ntwo`)"},
			{"misspell", misspelled, "_ = `one\n" + misspelled + "\ntwo`", "//nolint:misspell\n\t_ = `one\n" + misspelled + "\ntwo`"},
			{"misspell", misspelled, "// " + misspelled + "\n\t_ = 0", "// " + misspelled + "\n\t//nolint:misspell\n\t_ = 0"},
			{"errcheck", "fail(0)", "fail(0)\n\t_ = 1000000 // aligned", "fail(0)     //nolint:errcheck\n\t_ = 1000000 // aligned"},
		},
		strict: {
			{"errcheck", "fail(0)", "fail(0)", "fail(0) //nolint:errcheck // TODO: say why"},
			{"errcheck", "fail(0)", "fail(0) // it cannot", "fail(0) //nolint:errcheck // it cannot"},
			{"errcheck", "fail(", `fail("` + misspelled + `") //nolint:misspell // why`, `fail("` + misspelled + `") //nolint:misspell,errcheck // why`},
			{"errcheck", "fail(", `fail("` + long + `")`, "//nolint:errcheck // TODO: say why\n\tfail(\"" + long + `")`},
		},
	} {
		e := startEditor(t, module(t, "[errcheck, lll, misspell, nolintlint]", settings+`formatters:
  enable: [gofmt]
-- fail.go --
package m

func fail(any) error { return nil }
`), capabilities(resolving))
		file := func(body string) string { return "package m\n\nfunc Run() {\n\t" + body + "\n}\n" }
		e.openText("a.go", file(""))
		for _, c := range cases {
			t.Logf("ignoring %s in %q", c.linter, c.before)
			e.replace("a.go", e.buffers["a.go"].text, file(c.before))
			e.apply("a.go", e.pick("a.go", c.at, "Ignore "+c.linter))
			e.expectText("a.go", file(c.after))
			e.expect("a.go")
		}
	}
}

func TestFormatting(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[]", "formatters:\n  enable: [gofumpt]\n"), nil)
	format := func() (edits []protocol.TextEdit) {
		e.call("textDocument/formatting", object{"textDocument": e.about("a.go"), "options": object{"tabSize": 4, "insertSpaces": true}}, &edits)
		return edits
	}
	e.openText("a.go", "package m\r\n\r\nfunc Run() {\r\n\r\n\tprintln(\"😀\",1)\r\n}\r\n")
	at := protocol.Position{Line: 4, Character: 14}
	want := []protocol.TextEdit{
		{Range: protocol.Range{Start: protocol.Position{Line: 3}, End: protocol.Position{Line: 4}}, NewText: ""}, // gofumpt's, not gofmt's
		{Range: protocol.Range{Start: at, End: at}, NewText: " "},
	}
	if edits := format(); !slices.Equal(edits, want) {
		t.Fatalf("got %+v, want %+v", edits, want)
	}
	e.edit("a.go", want)
	if edits := format(); len(edits) != 0 {
		t.Errorf("formatted text gets %+v", edits)
	}
	e.replace("a.go", ", 1)", ",(")
	if edits := format(); len(edits) != 0 {
		t.Errorf("text with a syntax error gets %+v", edits)
	}
}

func TestFormattingKeepsWhatIsNotLayout(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[]", "formatters:\n  enable: [gofmt]\n"), nil)
	const marked = "package m\n\n// Tag is checked.\n// +check:rule=\"it != ''\"\ntype Tag string\n\n"
	const messy, neat = "var Two = 1+1\n", "var Two = 1 + 1\n"
	for _, c := range []struct{ name, header, want string }{
		{"a.go", marked, neat},
		{"made.go", "// This file is produced by a tool. Do not edit.\n\npackage m\n\n", messy},
		{"web/node_modules/x/x.go", "package x\n\n", messy},
	} {
		e.openText(c.name, c.header+messy)
		var edits []protocol.TextEdit
		e.call("textDocument/formatting", object{"textDocument": e.about(c.name), "options": object{"tabSize": 4, "insertSpaces": true}}, &edits)
		e.edit(c.name, edits)
		e.expectText(c.name, c.header+c.want)
	}
}

func TestHover(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[staticcheck]", `-- a.go --
package m

func Same(n int) bool {
	println("😀") //nolint:errcheck, gosec,nosuch // lll
	return n == n
}
`), capabilities(`{"textDocument": {"hover": {"contentFormat": ["markdown"]}}}`))
	e.open("a.go")
	e.expect("a.go", "5:SA4000")
	for part, want := range map[string]string{
		"errcheck": "unchecked errors", "gosec": "security", "n == n": "identical expressions",
		"nosuch": "", "lll": "", "println": "",
	} {
		var got *hover
		e.call("textDocument/hover", object{"textDocument": e.about("a.go"), "position": e.span("a.go", part).Start}, &got)
		if want == "" && got == nil {
			continue
		}
		if want == "" || got == nil || !strings.Contains(got.Contents.Value, want) || got.Contents.Kind != "markdown" || got.Range != e.span("a.go", part) {
			t.Errorf("%s: got %+v, want %q", part, got, want)
		}
	}
}
