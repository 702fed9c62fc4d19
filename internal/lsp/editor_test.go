package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

// patience only ends a test that would hang.
const patience = 2 * time.Minute

type object = map[string]any

// editor is a client. It knows the protocol only as JSON, and counts characters
// with code of its own.
type editor struct {
	t        *testing.T
	dir      string
	environ  []string
	process  *exec.Cmd
	conn     jsonrpc2.Conn
	encoding report.Encoding
	offered  offer
	buffers  map[string]*buffer // by name

	mu    sync.Mutex
	heard []event
}

// offer is a part of the server's capabilities.
type offer struct {
	PositionEncoding           report.Encoding
	DocumentFormattingProvider bool
	CodeActionProvider         struct{ ResolveProvider bool }
}

type buffer struct {
	text    string
	version int32
}

// event is a notification or request from the server.
type event struct {
	method string
	params json.RawMessage
}

// startEditor runs the real binary in dir. The params add to those of initialize.
func startEditor(t *testing.T, dir string, params object, args ...string) *editor {
	t.Helper()
	return startEditorWith(t, dir, testenv.Env(t), params, args...)
}

func startEditorWith(t *testing.T, dir string, environ []string, params object, args ...string) *editor {
	t.Helper()
	process, in, out := startServer(t, dir, environ, args...)
	e := connectEditor(t, dir, out, in, params)
	e.environ, e.process = environ, process
	return e
}

func startServer(t *testing.T, dir string, environ []string, args ...string) (*exec.Cmd, io.WriteCloser, io.ReadCloser) {
	t.Helper()
	process := exec.Command(testenv.Binary(t), append([]string{"lsp"}, args...)...)
	process.Dir, process.Env, process.Stderr = dir, environ, t.Output()
	in, err := process.StdinPipe()
	testenv.Check(t, err)
	out, err := process.StdoutPipe()
	testenv.Check(t, err)
	testenv.Check(t, process.Start())
	t.Cleanup(func() {
		if process.ProcessState == nil {
			in.Close()
			if err := process.Wait(); err != nil {
				t.Errorf("after its input closed, the server ended with: %v", err)
			}
		}
	})
	return process, in, out
}

func connectEditor(t *testing.T, dir string, from io.Reader, to io.WriteCloser, params object) *editor {
	t.Helper()
	e := &editor{t: t, dir: dir, buffers: map[string]*buffer{}}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{from, to}))
	e.conn.Go(context.Background(), func(_ context.Context, req *jsonrpc2.Request) (any, error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.heard = append(e.heard, event{strings.Clone(req.Method()), slices.Clone([]byte(req.Params()))})
		return nil, nil
	})
	all := object{"rootUri": uri.File(dir), "capabilities": object{}}
	maps.Copy(all, params)
	var result struct {
		Capabilities offer
	}
	e.call("initialize", all, &result)
	e.offered, e.encoding = result.Capabilities, result.Capabilities.PositionEncoding
	e.notify("initialized", object{})
	return e
}

// capabilities are params for startEditor.
func capabilities(text string) object { return object{"capabilities": json.RawMessage(text)} }

func (e *editor) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(e.t.Context(), patience)
	defer cancel()
	var raw jsonrpc2.RawMessage
	if _, err := e.conn.Call(ctx, method, e.encode(params), &raw); err != nil || result == nil || len(raw) == 0 {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (e *editor) encode(params any) jsonrpc2.RawMessage {
	raw, err := json.Marshal(params)
	testenv.Check(e.t, err)
	return raw
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	testenv.Check(e.t, e.try(method, params, result))
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	testenv.Check(e.t, e.conn.Notify(e.t.Context(), method, e.encode(params)))
}

// uri takes a path below the editor's directory, an absolute one, or a URI.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(e.dir, name)
	}
	return string(uri.File(name))
}

func (e *editor) about(name string) object { return object{"uri": e.uri(name)} }

func (e *editor) open(names ...string) {
	e.t.Helper()
	for _, name := range names {
		e.openText(name, testenv.ReadFile(e.t, uri.MustParse(e.uri(name)).FsPath()))
	}
}

func (e *editor) openText(name, text string) {
	e.t.Helper()
	language := "go"
	if filepath.Ext(name) == ".yml" {
		language = "yaml"
	}
	e.buffers[name] = &buffer{text, 1}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": language, "version": 1, "text": text}})
}

func (e *editor) close(name string) {
	e.t.Helper()
	delete(e.buffers, name)
	e.notify("textDocument/didClose", object{"textDocument": e.about(name)})
}

// span returns where a buffer first has some text.
func (e *editor) span(name, part string) protocol.Range {
	e.t.Helper()
	text := e.buffers[name].text
	start := strings.Index(text, part)
	if start < 0 {
		e.t.Fatalf("%s has no %q:\n%s", name, part, text)
	}
	return protocol.Range{Start: modelPosition(text, start, e.encoding), End: modelPosition(text, start+len(part), e.encoding)}
}

// replace types over the first occurrence of some text.
func (e *editor) replace(name, old, text string) {
	e.t.Helper()
	e.edit(name, []protocol.TextEdit{{Range: e.span(name, old), NewText: text}})
}

// edit applies edits that all refer to the buffer's present text.
func (e *editor) edit(name string, edits []protocol.TextEdit) {
	e.t.Helper()
	b := e.buffers[name]
	changes := []object{}
	for _, edit := range slices.Backward(edits) {
		changes = append(changes, object{"range": edit.Range, "text": edit.NewText})
	}
	b.text = modelApply(e.t, b.text, edits, e.encoding)
	b.version++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": b.version}, "contentChanges": changes})
}

// all decodes what the server has sent under one method.
func all[P any](e *editor, method string) []P {
	e.mu.Lock()
	defer e.mu.Unlock()
	var list []P
	for _, heard := range e.heard {
		if heard.method == method {
			var params P
			if len(heard.params) > 0 {
				testenv.Check(e.t, json.Unmarshal(heard.params, &params))
			}
			list = append(list, params)
		}
	}
	return list
}

func (e *editor) until(what string, done func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.mu.Lock()
			defer e.mu.Unlock()
			for _, heard := range e.heard[max(0, len(e.heard)-10):] {
				e.t.Logf("%s %s", heard.method, heard.params)
			}
			e.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (e *editor) publications(name string) []publishParams {
	return slices.DeleteFunc(all[publishParams](e, "textDocument/publishDiagnostics"), func(p publishParams) bool {
		return p.URI != e.uri(name)
	})
}

// latest returns the last diagnostics published, if they are for the buffer's version.
func (e *editor) latest(name string) ([]diagnostic, bool) {
	list := e.publications(name)
	if len(list) == 0 {
		return nil, false
	}
	last, b := list[len(list)-1], e.buffers[name]
	return last.Diagnostics, b == nil || orZero(last.Version) == b.version
}

// diagnostics waits for those of the buffer's version.
func (e *editor) diagnostics(name string) (diagnostics []diagnostic) {
	e.t.Helper()
	e.until("diagnostics for "+name, func() (ok bool) {
		diagnostics, ok = e.latest(name)
		return ok
	})
	return diagnostics
}

// expect checks the first diagnostics for the buffer's version, each as "line:code".
func (e *editor) expect(name string, want ...string) []diagnostic {
	e.t.Helper()
	diagnostics := e.diagnostics(name)
	if got := brief(diagnostics); !slices.Equal(got, want) {
		e.t.Fatalf("%s has %q, want %q\n%+v\nmessages: %q", name, got, want, diagnostics, e.shown())
	}
	return diagnostics
}

// eventually waits for diagnostics that no edit of the file itself brings about.
func (e *editor) eventually(name string, want ...string) (diagnostics []diagnostic) {
	e.t.Helper()
	e.until(fmt.Sprintf("%s to have %q", name, want), func() (ok bool) {
		diagnostics, ok = e.latest(name)
		return ok && slices.Equal(brief(diagnostics), want)
	})
	return diagnostics
}

func brief(diagnostics []diagnostic) []string {
	var list []string
	for _, d := range diagnostics {
		list = append(list, fmt.Sprintf("%d:%s", d.Range.Start.Line+1, d.Code))
	}
	return list
}

// shown returns the messages put before the user.
func (e *editor) shown() []string {
	var texts []string
	for _, m := range all[struct{ Message string }](e, "window/showMessage") {
		texts = append(texts, m.Message)
	}
	return texts
}

func (e *editor) actions(name, at string, only ...string) (actions []codeAction) {
	e.t.Helper()
	e.call("textDocument/codeAction", object{
		"textDocument": e.about(name), "range": e.span(name, at), "context": object{"diagnostics": []object{}, "only": only},
	}, &actions)
	return actions
}

// pick returns the first action on some text whose title has the given words.
func (e *editor) pick(name, at, words string) codeAction {
	e.t.Helper()
	actions := e.actions(name, at)
	i := slices.IndexFunc(actions, func(action codeAction) bool { return strings.Contains(action.Title, words) })
	if i < 0 {
		e.t.Fatalf("no action has %q in its title: %+v", words, actions)
	}
	return actions[i]
}

// apply makes an action's edit, which must be for the version of one open buffer.
func (e *editor) apply(name string, action codeAction) {
	e.t.Helper()
	if action.Edit == nil {
		e.call("codeAction/resolve", action, &action)
	}
	changes := action.Edit.DocumentChanges
	if len(changes) != 1 || changes[0].TextDocument.URI != e.uri(name) || orZero(changes[0].TextDocument.Version) != e.buffers[name].version {
		e.t.Fatalf("the edit is not for version %d of %s: %+v", e.buffers[name].version, name, changes)
	}
	e.edit(name, changes[0].Edits)
}

func (e *editor) expectText(name, want string) {
	e.t.Helper()
	if got := e.buffers[name].text; got != want {
		e.t.Fatalf("%s is\n%s\nwant\n%s\n(%q)", name, got, want, got)
	}
}

func (e *editor) write(name, text string) {
	e.t.Helper()
	testenv.WriteFile(e.t, filepath.Join(e.dir, name), text)
}

// module writes a module with some linters, given as YAML, and a txtar's files.
func module(t *testing.T, linters, archive string) string {
	t.Helper()
	return testenv.Module(t, goModFile+"-- .golangci.yml --\n"+config(linters)+archive)
}

const goModFile = "-- go.mod --\nmodule example.com/m\n\ngo 1.24\n"

func config(linters string) string {
	return "version: \"2\"\nlinters:\n  default: none\n  enable: " + linters + "\n"
}
