package lsp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

// expectReport compares diagnostics with those of a report about one file.
func expectReport(t *testing.T, got []diagnostic, reportJSON []byte) {
	t.Helper()
	var want report.Report
	testenv.Check(t, json.Unmarshal(reportJSON, &want))
	var plain []report.LSPDiagnostic
	for _, d := range got {
		plain = append(plain, d.LSPDiagnostic)
	}
	if len(want.Files) != 1 || !reflect.DeepEqual(plain, want.Files[0].Diagnostics) {
		t.Errorf("the server published\n%+v\nand the report is\n%s", plain, reportJSON)
	}
}

func TestSameDiagnosticsAsInspect(t *testing.T) {
	t.Parallel()
	dir := module(t, "[errcheck, govet, ineffassign, misspell, staticcheck, unused]", `formatters:
  enable: [gofmt]
-- a.go --
package m
-- old/old.go --
package old

// Deprecated: use nothing.
func Call() error { return nil }
`)
	const text = `package m

import "example.com/m/old"

func spare()  {}

func Run(n int, p *int) int {
	_ = "😀 é"; old.Call()
	n = 1 /* 世界 */; n = n
	n = 2
	if p == nil {
		println("none")
	}
	return *p
}
`
	e := startEditor(t, dir, nil)
	server := exec.Command(testenv.Binary(t), "mcp", "--wait=10m")
	server.Dir, server.Env = dir, e.environ
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	testenv.Check(t, err)
	defer agent.Close()
	compare := func(text string) []diagnostic {
		t.Helper()
		name := fmt.Sprintf("a%d.go", len(text)) // one for each text
		e.openText(name, text)
		defer e.close(name)
		result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "inspect", Arguments: object{"paths": []string{name}, "source_code": text, "limit": 100}})
		testenv.Check(t, err)
		diagnostics := e.diagnostics(name)
		expectReport(t, diagnostics, e.encode(result.StructuredContent))
		return diagnostics
	}

	diagnostics := compare(text)
	byCode := func(code string) diagnostic {
		t.Helper()
		i := slices.IndexFunc(diagnostics, func(d diagnostic) bool { return d.Code == code })
		if i < 0 {
			t.Fatalf("no %s among %q", code, brief(diagnostics))
		}
		return diagnostics[i]
	}
	if d := byCode("SA1019"); !slices.Equal(d.Tags, []protocol.DiagnosticTag{protocol.DiagnosticTagDeprecated}) || d.Range.Start != (protocol.Position{Line: 7, Character: 13}) ||
		!strings.HasSuffix(d.CodeDescription.Href, "SA1019") {
		t.Errorf("want a tag, a link and a start after the emoji: %+v", d)
	}
	if d := byCode("unused"); !slices.Equal(d.Tags, []protocol.DiagnosticTag{protocol.DiagnosticTagUnnecessary}) {
		t.Errorf("want a tag: %+v", d)
	}
	if !slices.ContainsFunc(diagnostics, func(d diagnostic) bool { return len(d.RelatedInformation) > 0 }) {
		t.Errorf("no related information in %+v", diagnostics)
	}
	compare(strings.ReplaceAll(text, "\n", "\r\n"))
	compare(strings.Replace(text, "return *p", "return missing", 1))
}

func TestPositionsInEachEncoding(t *testing.T) {
	t.Parallel()
	dir := module(t, "[misspell]", "")
	for _, encoding := range encodings {
		e := startEditor(t, dir, capabilities(`{"general": {"positionEncodings": ["ebcdic", "`+string(encoding)+`", "utf-16"]}}`))
		if e.encoding != encoding {
			t.Fatalf("the server chose %s, want %s", e.encoding, encoding)
		}
		name := "a b+é.go"
		e.openText(name, source.ByteOrderMark+"package m // 😀 é one\r\n")
		e.replace(name, "one", misspelled)
		if got, want := e.expect(name, "1:misspell")[0].Range, e.span(name, misspelled); got != want {
			t.Errorf("%s: the range is %+v, want %+v", encoding, got, want)
		}
	}
}

const misspelled = "bec" + "uase"

const importing = `-- lib/lib.go --
package lib

func Save() { helper() }
-- lib/helper.go --
package lib

func helper() {}
-- app/app.go --
package app

import "example.com/m/lib"

func Run() { lib.Save() }
`

func TestEditUpdatesSiblingsAndImporters(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[errcheck, unused]", importing), nil)
	e.open("lib/helper.go", "app/app.go", "lib/lib.go")
	e.expect("lib/helper.go")
	e.expect("app/app.go")

	e.replace("lib/lib.go", "{ helper() }", "error { return nil }")
	e.expect("lib/lib.go")
	e.eventually("lib/helper.go", "3:unused")
	e.eventually("app/app.go", "5:errcheck")

	published := len(e.publications("lib/lib.go"))
	e.notify("textDocument/didSave", object{"textDocument": e.about("lib/lib.go")})
	e.until("diagnostics on save", func() bool { return len(e.publications("lib/lib.go")) > published })

	e.close("lib/lib.go") // its text on disk counts again
	e.eventually("lib/helper.go")
	e.eventually("app/app.go")

	e.replace("lib/helper.go", "{}", "{}\n\nfunc spare() {}")
	e.expect("lib/helper.go", "5:unused")
	e.close("lib/helper.go")
	e.eventually("lib/helper.go")
}

const pulling = `{"textDocument": {"diagnostic": {"relatedDocumentSupport": true}, "publishDiagnostics": {}},
	"workspace": {"diagnostics": {"refreshSupport": true}}}`

func TestPull(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[errcheck]", importing), capabilities(pulling))
	pull := func(name string, want ...string) (answer fullReport) {
		t.Helper()
		e.call("textDocument/diagnostic", object{"textDocument": e.about(name)}, &answer)
		if got := brief(answer.Items); answer.Kind != "full" || answer.Items == nil || !slices.Equal(got, want) {
			t.Fatalf("%s: got %+v, want %q", name, answer, want)
		}
		return answer
	}
	refreshAfter := func(change func()) {
		t.Helper()
		refreshes := func() int { return len(all[object](e, "workspace/diagnostic/refresh")) }
		before := refreshes()
		change()
		e.until("a refresh", func() bool { return refreshes() > before })
	}
	e.open("app/app.go", "lib/lib.go")
	pull("app/app.go")
	refreshAfter(func() { e.replace("lib/lib.go", "{ helper() }", "error { return nil }") })
	pull("app/app.go", "5:errcheck")
	// An editor may not ask about a buffer that it changes out of sight.
	refreshAfter(func() { e.replace("app/app.go", "lib.Save()", "_ = lib.Save()") })
	pull("app/app.go")

	refreshAfter(func() { e.write(".golangci.yml", config("[errcheck")) })
	if related := pull("app/app.go").RelatedDocuments[e.uri(".golangci.yml")]; len(related.Items) != 1 {
		t.Errorf("the config has %+v, want one diagnostic", related)
	}
	refreshAfter(func() { e.write(".golangci.yml", config("[errcheck]")) })
	if related, ok := pull("app/app.go").RelatedDocuments[e.uri(".golangci.yml")]; !ok || len(related.Items) != 0 {
		t.Errorf("the config's diagnostic was not cleared: %+v", related)
	}
	if pushed := all[object](e, "textDocument/publishDiagnostics"); pushed != nil {
		t.Errorf("diagnostics were pushed as well: %v", pushed)
	}
}

const twoFindings = `-- a.go --
package m

func fail() error { return nil }

func One() {
	fail()
}

func Two() {
	fail() // two
}
`

func TestFindingsStayWhileTheCodeDoesNotCompile(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[errcheck, misspell]", twoFindings+"-- b.go --\npackage m\n"), nil)
	e.open("a.go")
	e.expect("a.go", "6:errcheck", "10:errcheck")

	e.replace("a.go", "func One() {\n", "func One() {\n\tmissing() // "+misspelled+"\n")
	e.expect("a.go", "6:typecheck", "6:misspell", "7:errcheck", "11:errcheck")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"hotlint": object{"compileErrors": false}}})
	e.eventually("a.go", "6:misspell", "7:errcheck", "11:errcheck")
	e.replace("a.go", "missing() // "+misspelled, "if (\n") // a syntax error
	e.expect("a.go", "8:errcheck", "12:errcheck")
	e.replace("a.go", "fail() // two", "_ = fail()")
	e.expect("a.go", "8:errcheck")
	e.replace("a.go", "\tif (\n\n\tfail()", "\t_ = fail()")
	e.expect("a.go")

	// An error in a closed file is shown there, and blocks as one in this file does.
	e.replace("a.go", "_ = fail()", "fail()")
	e.expect("a.go", "6:errcheck")
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"compileErrors": true}})
	e.write("b.go", "package m\n\nvar _ = missing\n")
	e.eventually("b.go", "3:typecheck")
	e.expect("a.go", "6:errcheck")
	e.write("b.go", "package m\n")
	e.eventually("b.go")
}

func TestSettings(t *testing.T) {
	t.Parallel()
	dir := module(t, "[]", "-- strict.yml --\n"+config("[errcheck]")+`-- a.go --
package m

func Run() { tagged() }
-- tagged.go --
//go:build extra

package m

func tagged() error { return nil }
`)
	e := startEditor(t, dir, object{"initializationOptions": object{"config": "strict.yml"}}, "--compile-errors=false")
	e.open("a.go")
	e.expect("a.go")
	set := func(settings object) { e.notify("workspace/didChangeConfiguration", object{"settings": settings}) }
	set(object{"compileErrors": true, "gopls": object{"staticcheck": true}})
	e.eventually("a.go", "3:typecheck")
	set(object{"compileErrors": false, "buildTags": "extra"})
	e.until("a message", func() bool { return len(e.shown()) == 1 && strings.Contains(e.shown()[0], "a list of strings") })
	e.replace("a.go", "Run", "Start")
	e.expect("a.go", "3:typecheck")
	set(object{"buildTags": []string{"extra"}})
	e.eventually("a.go", "3:errcheck")
}

func TestSinceSetting(t *testing.T) {
	t.Parallel()
	dir := module(t, "[errcheck]", "-- a.go --\npackage m\n\nfunc fail() error { return nil }\n\nfunc Old() { fail() }\n")
	environ := testenv.Env(t)
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "base"}} {
		testenv.Git(t, dir, environ, args...)
	}
	e := startEditorWith(t, dir, environ, object{"initializationOptions": object{"since": "HEAD"}})
	e.open("a.go")
	e.expect("a.go")
	e.replace("a.go", "func Old", "func New() { fail() }\n\nfunc Old")
	e.expect("a.go", "5:errcheck")
}

func TestTwoThousandRapidChanges(t *testing.T) {
	t.Parallel()
	// Keeping each version of this text would take 300 MB.
	padding := strings.Repeat("// "+strings.Repeat("word ", 20)+"\n", 1500)
	// A worker lets more garbage pile up than the bound below allows, and how much depends on
	// the pauses that it gets. Under this soft limit, only what is kept makes a process grow.
	environ := append(testenv.Env(t), "GOMEMLIMIT=32MiB")
	e := startEditorWith(t, module(t, "[errcheck, ineffassign, unused]", twoFindings), environ, nil)
	const head = "package m\n\nfunc Typed(n int) {\n"
	e.openText("typed.go", head+"}\n\n"+padding)
	e.expect("typed.go")

	statements := []string{"\tfail()\n", "\tn = 1\n", "\t_ = \"😀\"; fail()\n", "\tprintln(n)\n", "\tif (\n", "\tmissing()\n"}
	random := rand.New(rand.NewPCG(6, 2000))
	var body []string
	b := e.buffers["typed.go"]
	splice := func(at, remove int, add ...string) {
		body = slices.Replace(body, at, at+remove, add...)
		b.version++
		e.notify("textDocument/didChange", object{
			"textDocument": object{"uri": e.uri("typed.go"), "version": b.version},
			"contentChanges": []object{{
				"range": protocol.Range{Start: protocol.Position{Line: uint32(3 + at)}, End: protocol.Position{Line: uint32(3 + at + remove)}},
				"text":  strings.Join(add, ""),
			}},
		})
	}
	var early map[string]int
	for change := 1; change <= 2000; change++ {
		if len(body) > 20+random.IntN(10) {
			splice(random.IntN(len(body)), 1)
		} else {
			splice(random.IntN(len(body)+1), 0, statements[random.IntN(len(statements))])
		}
		if change%25 == 0 { // or hardly any check would run
			e.diagnostics("typed.go")
		}
		if change == 500 {
			early = e.residentMB()
		}
	}
	for i, statement := range slices.Backward(slices.Clone(body)) { // what does not compile keeps old findings, unlike a cold check
		if slices.Contains(statements[4:], statement) {
			splice(i, 1)
		}
	}
	last := e.diagnostics("typed.go")
	late := e.residentMB()

	cold := append(testenv.Env(t), "HOTLINT_DAEMON=0", "HOTLINT_CACHE="+t.TempDir())
	final := head + strings.Join(body, "") + "}\n\n" + padding
	expectReport(t, last, []byte(testenv.Run(t, e.dir, cold, final, "check", "--format=json", "--stdin-path=typed.go").Stdout))
	publications := e.publications("typed.go")
	if !slices.IsSortedFunc(publications, func(a, b publishParams) int { return int(*a.Version - *b.Version) }) {
		t.Error("versions were published out of order")
	}
	t.Logf("%d publications, %d diagnostics in the last; resident MB after 500 changes: %v, at the end: %v", len(publications), len(last), early, late)
	for _, process := range []string{"server", "daemon", "worker"} {
		if early[process] == 0 || late[process]-early[process] > 20 {
			t.Errorf("the memory of the %s is not level", process)
		}
	}
}

// residentMB measures the server, the daemon and its one worker.
func (e *editor) residentMB() map[string]int {
	e.t.Helper()
	status := fmt.Sprintf("server %d:\n", e.process.Process.Pid) + testenv.Run(e.t, e.dir, e.environ, "", "status").Stdout
	sizes := map[string]int{}
	for _, process := range regexp.MustCompile(`(?m)^(\w+) (\d+):`).FindAllStringSubmatch(status, -1) {
		size, err := strconv.Atoi(strings.TrimSpace(testenv.RunProgram(e.t, "ps", e.dir, nil, "", "-o", "rss=", "-p", process[2]).Stdout))
		testenv.Check(e.t, err)
		sizes[process[1]] = size >> 10
	}
	return sizes
}
