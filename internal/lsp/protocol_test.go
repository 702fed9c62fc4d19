package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"github.com/hotlint/hotlint/test/testenv"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func request(id int, method, params string) string {
	return frame(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, id, method, params))
}

func notification(method, params string) string {
	return frame(fmt.Sprintf(`{"jsonrpc": "2.0", "method": %q, "params": %s}`, method, params))
}

var initialize = request(1, "initialize", `{"capabilities": {}}`)

func TestBadMessagesGetErrorsAndEndNothing(t *testing.T) {
	t.Parallel()
	_, in, out := startServer(t, testenv.TempDir(t), testenv.Env(t))
	replies := jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in})
	const (
		unopened = `{"textDocument": {"uri": "file:///unopened.go"}}`
		notes    = `"textDocument": {"uri": "file:///notes.txt", "version": 1, "languageId": "text", "text": "abc"}`
		success  = jsonrpc2.Code(0)
		silence  = jsonrpc2.Code(1)
	)
	for _, step := range []struct {
		name, send string
		want       jsonrpc2.Code
	}{
		{"a request before initialize", request(9, "textDocument/hover", unopened), jsonrpc2.ServerNotInitialized},
		{"initialize with bad params", request(9, "initialize", `{"capabilities": 7}`), jsonrpc2.InvalidParams},
		{"initialize", initialize, success},
		{"initialize again", initialize, jsonrpc2.InvalidRequest},
		{"no JSON", frame("{not json"), jsonrpc2.ParseError},
		{"an empty body", frame(""), jsonrpc2.ParseError},
		{"no length", "Content-Type: text\r\n\r\n" + `{"jsonrpc": "2.0"}`, jsonrpc2.ParseError},
		{"a length that is too small", "Content-Length: 3\r\n\r\n" + `{"jsonrpc": "2.0"}`, jsonrpc2.ParseError},
		{"a negative length", "Content-Length: -3\r\n\r\n", jsonrpc2.ParseError},
		{"a batch", frame("[]"), jsonrpc2.InvalidRequest},
		{"no method", frame(`{"jsonrpc": "2.0", "id": 9}`), jsonrpc2.InvalidRequest},
		{"an unknown method", request(9, "textDocument/definition", unopened), jsonrpc2.MethodNotFound},
		{"params of the wrong type", request(9, "textDocument/hover", `[1]`), jsonrpc2.InvalidParams},
		{"an unknown notification", notification("no/such", `{}`), silence},
		{"a bad notification", notification("textDocument/didOpen", `{"textDocument": 7}`), silence},
		{"a bad cancellation", notification("$/cancelRequest", `{}`), silence},
		{"a change to an unopened file", notification("textDocument/didChange", unopened), silence},
		{"closing an unopened file", notification("textDocument/didClose", unopened), silence},
		{"opening some other file", notification("textDocument/didOpen", "{"+notes+"}"), silence},
		{"a change that is null", notification("textDocument/didChange", "{"+notes+`, "contentChanges": [null]}`), silence},
		{"a backward change", notification("textDocument/didChange", "{"+notes+`, "contentChanges": [
			{"range": {"start": {"line": 0, "character": 2}, "end": {"line": 0, "character": 1}}, "text": ""}]}`), silence},
		{"a response to nothing", frame(`{"jsonrpc": "2.0", "id": 77, "result": null}`), silence},
		{"hover in an unopened file", request(9, "textDocument/hover", unopened), jsonrpc2.InvalidParams},
		{"actions in an unopened file", request(9, "textDocument/codeAction", unopened), jsonrpc2.InvalidParams},
		{"formatting an unopened file", request(9, "textDocument/formatting", unopened), jsonrpc2.InvalidParams},
		{"diagnostics of an unopened file", request(9, "textDocument/diagnostic", unopened), jsonrpc2.InvalidParams},
		{"resolving no action", request(9, "codeAction/resolve", `{"title": "x"}`), jsonrpc2.InvalidParams},
		{"hover in the other file", request(9, "textDocument/hover", "{"+notes+"}"), success},
		{"shutdown", request(9, "shutdown", "null"), success},
		{"a request after shutdown", request(9, "textDocument/hover", unopened), jsonrpc2.InvalidRequest},
	} {
		_, err := io.WriteString(in, step.send)
		testenv.Check(t, err)
		for step.want != silence { // a reply to a silent step would be taken for the next one's
			message, _, err := replies.Read(context.Background())
			if err != nil {
				t.Fatalf("%s: %v", step.name, err)
			}
			if reply, ok := message.(*jsonrpc2.Response); ok {
				failure, _ := errors.AsType[*jsonrpc2.Error](reply.Err())
				if got := orZero(failure).Code; got != step.want || (failure == nil) != (step.want == success) {
					t.Errorf("%s: got code %d (%v), want %d", step.name, got, reply.Err(), step.want)
				}
				break
			}
		}
	}
}

func TestWaysToEnd(t *testing.T) {
	t.Parallel()
	dir, environ := module(t, "[ineffassign]", ""), testenv.Env(t)
	open := notification("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {"uri": %q, "version": 1, "text": "package m"}}`, "file://"+dir+"/a.go"))
	shutdown, exit := request(2, "shutdown", "null"), notification("exit", "null")
	for _, c := range []struct {
		name, send      string
		closes          bool
		status, replies int
	}{
		{"shutdown and exit", initialize + open + shutdown + exit, false, 0, 2},
		{"exit alone", initialize + open + exit, false, 1, 1},
		{"input closed", initialize + open, true, 0, 1},
		{"input closed after shutdown", initialize + shutdown, true, 0, 2},
		{"input closed within a message", initialize + open[:40], true, 0, 1},
		{"input closed at once", "", true, 0, 0},
	} {
		process, in, out := startServer(t, dir, environ)
		_, err := io.WriteString(in, c.send)
		testenv.Check(t, err)
		if c.closes {
			in.Close()
		}
		output, err := io.ReadAll(out)
		testenv.Check(t, err)
		_ = process.Wait() // the status is checked below
		if status, replies := process.ProcessState.ExitCode(), strings.Count(string(output), `"result":`); status != c.status || replies != c.replies {
			t.Errorf("%s: status %d and %d replies, want %d and %d\n%s", c.name, status, replies, c.status, c.replies, output)
		}
	}
}
