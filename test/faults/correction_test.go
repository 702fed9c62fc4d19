//go:build unix

package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/test/testenv"
)

// The planted analyzer reports each file that asks for it, while another file of
// the package has a trigger in a body. An edit of that body leaves the first file's
// issues to be reused, which is wrong until the worker corrects it.
const planted = "another file has the trigger"

// listener is text that no disk cache has an answer for.
func (u *user) listener() string {
	return fmt.Sprintf("package shop\n\n// fault ineffassign listen\n\n// %q\n", u.dir)
}

func trigger(on bool) string {
	if on {
		return "package shop\n\nfunc Ring() {\n\t// trigger\n}\n"
	}
	return "package shop\n\nfunc Ring() {\n\t// silence\n}\n"
}

// editor has listener.go and ring.go open in the language server.
type editor struct {
	*user
	conn    jsonrpc2.Conn
	version int
	shown   atomic.Pointer[string] // the last diagnostics of listener.go
}

type object = map[string]any

func (u *user) edit() *editor {
	u.write("listener.go", u.listener())
	u.write("ring.go", trigger(false))
	cmd := exec.Command(u.binary, "lsp")
	cmd.Dir, cmd.Env = u.dir, u.environ
	in, err := cmd.StdinPipe()
	testenv.Check(u, err)
	out, err := cmd.StdoutPipe()
	testenv.Check(u, err)
	testenv.Check(u, cmd.Start())
	u.Cleanup(func() {
		in.Close()
		testenv.Check(u, cmd.Wait())
	})
	e := &editor{user: u, conn: jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))}
	e.conn.Go(u.Context(), func(_ context.Context, req *jsonrpc2.Request) (any, error) {
		if params := string(req.Params()); req.Method() == "textDocument/publishDiagnostics" && strings.Contains(params, "listener.go") {
			e.shown.Store(&params)
		}
		return nil, nil
	})
	_, err = e.conn.Call(u.Context(), "initialize", e.encode(object{"rootUri": uri.File(u.dir), "capabilities": object{}}), nil)
	testenv.Check(u, err)
	e.notify("didOpen", object{"textDocument": object{"uri": e.uri("ring.go"), "languageId": "go", "text": trigger(false)}})
	e.notify("didOpen", object{"textDocument": object{"uri": e.uri("listener.go"), "languageId": "go", "text": u.listener()}})
	e.awaitPlanted(false)
	return e
}

func (e *editor) uri(name string) uri.URI { return uri.File(filepath.Join(e.dir, name)) }

func (e *editor) encode(params object) jsonrpc2.RawMessage {
	raw, err := json.Marshal(params)
	testenv.Check(e, err)
	return raw
}

func (e *editor) notify(method string, params object) {
	testenv.Check(e, e.conn.Notify(e.Context(), "textDocument/"+method, e.encode(params)))
}

func (e *editor) ring(text string) {
	e.version++
	e.notify("didChange", object{"textDocument": object{"uri": e.uri("ring.go"), "version": e.version}, "contentChanges": []object{{"text": text}}})
}

func (e *editor) awaitPlanted(want bool) {
	e.Helper()
	testenv.Await(e, "the right diagnostics", func() bool {
		shown := e.shown.Load()
		return shown != nil && strings.Contains(*shown, planted) == want
	})
}

func (u *user) awaitStatus(words string) {
	u.Helper()
	testenv.Await(u, words+" in the status", func() bool { return strings.Contains(u.run("status").Stdout, words) })
}

func TestCorrectionReachesAnEditorWithoutADaemon(t *testing.T) {
	e := newUnluckyUser(t).with("HOTLINT_DAEMON=0").edit()
	e.ring(trigger(true))
	e.awaitPlanted(true)
}

func TestCorrectionReachesAnEditorFromEachDaemon(t *testing.T) {
	e := newUnluckyUser(t).with("HOTLINT_DAEMON=1").edit()
	e.ring(trigger(true))
	e.awaitPlanted(true)
	e.awaitStatus(", 1 correction\n")
	if log := testenv.ReadFile(t, filepath.Join(e.state(), "hotlint.log")); !strings.Contains(log, "ineffassign") {
		t.Errorf("the log does not name the analyzer:\n%s", log)
	}

	e.run("stop")
	e.ring(trigger(false) + "\n// Its first check is whole.\n")
	e.awaitPlanted(false)
	e.ring(trigger(true) + "\n// Its first check is whole.\n")
	e.awaitPlanted(true)
	e.awaitStatus(", 1 correction\n")
}

func TestWaitingEditorNeitherKeepsNorStartsADaemon(t *testing.T) {
	u := newUser(t).with("HOTLINT_IDLE=1s", "HOTLINT_DAEMON=1")
	t.Parallel() // it mostly waits
	u.edit()
	u.awaitEnd(u.logged("daemon|worker")...)
	if running := u.running("daemon"); len(running) > 0 {
		t.Errorf("daemon %d has started since", running)
	}
}

func TestCorrectionReachesASubscriber(t *testing.T) {
	u := newUnluckyUser(t)
	u.write("listener.go", u.listener())
	u.write("ring.go", trigger(false))
	cmd := exec.Command(u.binary, "mcp", "--wait=0")
	cmd.Dir, cmd.Env = u.dir, u.environ
	var updated atomic.Bool
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { updated.Store(true) },
	}).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	testenv.Check(t, err)
	defer session.Close()
	const resource = "hotlint://diagnostics/listener.go"
	testenv.Check(t, session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: resource}))

	u.write("ring.new", trigger(true)) // a look must not find the file half written
	testenv.Check(t, os.Rename(filepath.Join(u.dir, "ring.new"), filepath.Join(u.dir, "ring.go")))
	testenv.Await(t, "an update", updated.Load)
	read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource})
	testenv.Check(t, err)
	if text := read.Contents[0].Text; !strings.Contains(text, planted) {
		t.Errorf("the diagnostics are %s", text)
	}
	u.awaitStatus(", 1 correction\n")
}

// editTrigger checks the package before and after an edit that the planted analyzer needs to see.
func (u *user) editTrigger() testenv.Output {
	u.write("listener.go", u.listener())
	u.write("ring.go", trigger(false))
	u.run("check")
	u.write("ring.go", trigger(true))
	return u.run("check")
}

func TestShortcutNeverReachesTheDisk(t *testing.T) {
	u := newUnluckyUser(t).with("HOTLINT_DAEMON=1")
	if out := u.editTrigger(); strings.Contains(out.Stdout, planted) {
		t.Fatalf("no shortcut was taken:\n%s", out.Stdout)
	}
	u.run("stop")
	if out := u.run("check"); !strings.Contains(out.Stdout, planted) {
		t.Errorf("a new worker says:\n%s", out.Stdout)
	}
}

func TestVerifyFailsOnADifference(t *testing.T) {
	out := newUnluckyUser(t).with("HOTLINT_DAEMON=1", "HOTLINT_VERIFY=1").editTrigger()
	if text := out.Stdout + out.Stderr; out.Status != 2 || !strings.Contains(text, "differ in ineffassign") || !strings.Contains(text, planted) {
		t.Errorf("exit status %d:\n%s", out.Status, text)
	}
}
