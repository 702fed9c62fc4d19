package lsp

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

// heldService holds each inspection until the test answers it, which puts events
// in orders that the real runtime gives only by chance.
type heldService struct {
	api.Service
	calls     chan *heldCall
	corrected chan string
}

type heldCall struct {
	ctx       context.Context
	req       *api.InspectRequest
	progress  func(api.Progress)
	answers   chan string
	corrected chan<- string // the service's
}

// Inspect returns one finding with the code that the test gives, even if it was cancelled.
func (h heldService) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	call := &heldCall{ctx, req, progress, make(chan string, 1), h.corrected}
	h.calls <- call
	code := <-call.answers
	if code == "panic" {
		panic("a fault")
	}
	return &api.Result{Findings: []api.Finding{{Path: req.Paths[0], Linter: "test", Code: code}}}, nil
}

func startHeld(t *testing.T, params object) (*editor, func() *heldCall) {
	t.Helper()
	dir, service := testenv.TempDir(t), heldService{calls: make(chan *heldCall, 16), corrected: make(chan string)}
	serverIn, editorOut := io.Pipe()
	editorIn, serverOut := io.Pipe()
	ended := make(chan error)
	go func() {
		ended <- Serve(context.Background(), serverIn, serverOut, Config{Service: service, Dir: dir})
	}()
	t.Cleanup(func() {
		editorOut.Close()
		testenv.Check(t, <-ended)
		serverOut.Close()
	})
	return connectEditor(t, dir, editorIn, editorOut, params), func() *heldCall {
		t.Helper()
		select {
		case call := <-service.calls:
			return call
		case <-time.After(patience):
			t.Fatal("no inspection came")
			return nil
		}
	}
}

// drain returns once the server has handled all that was sent.
func (e *editor) drain() { _ = e.try("test/unknown", nil, nil) }

func TestSupersededWorkIsCancelledAndNeverPublished(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "one")
	next().answers <- "first"
	e.expect("a.go", "1:first")

	e.replace("a.go", "one", "two")
	late := next()
	for range 50 {
		e.replace("a.go", "two", "two!")
	}
	e.drain()
	if late.ctx.Err() == nil {
		t.Error("the check of an old version was not cancelled")
	}
	late.answers <- "late"
	last := next()
	if got := string(last.req.Query.Overlay.Files[filepath.Join(e.dir, "a.go")]); got != e.buffers["a.go"].text {
		t.Errorf("the next check is of %q, not of the newest text", got)
	}
	last.answers <- "last"
	e.expect("a.go", "1:last")
	if got := e.publications("a.go"); len(got) != 2 {
		t.Errorf("published %+v, want only the first and the last", got)
	}
}

func TestTypingDoesNotRestartTheFirstLoad(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "one")
	load := next()
	e.replace("a.go", "one", "two")
	e.drain()
	if load.ctx.Err() != nil {
		t.Error("the first load was cancelled")
	}
	load.answers <- "late"
	next().answers <- "last"
	e.expect("a.go", "1:last")
	if got := e.publications("a.go"); len(got) != 1 {
		t.Errorf("published %+v, want only the last", got)
	}
}

func TestSlowDirectoryHoldsUpNoOther(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("slow/a.go", "")
	slow := next()
	e.openText("quick/b.go", "")
	next().answers <- "quick"
	e.expect("quick/b.go", "1:quick")

	e.close("slow/a.go")
	e.drain()
	if slow.ctx.Err() == nil {
		t.Error("the check of a closed file goes on")
	}
	slow.answers <- "late"
}

func TestProgressDuringTheFirstLoad(t *testing.T) {
	e, next := startHeld(t, capabilities(`{"window": {"workDoneProgress": true}}`))
	e.openText("a.go", "")
	load := next()
	load.progress(api.Progress{Done: 3, Total: 12})
	reports := func() []progressParams { return all[progressParams](e, "$/progress") }
	e.until("a report", func() bool { return len(reports()) == 2 })
	load.answers <- "done"
	e.until("the end", func() bool { return len(reports()) == 3 })

	token := all[progressParams](e, "window/workDoneProgress/create")[0].Token
	for i, kind := range []string{"begin", "report", "end"} {
		if got := reports()[i]; got.Token != token || got.Value.Kind != kind {
			t.Errorf("report %d is %+v, want a %s for %s", i, got, kind, token)
		}
	}
	if got := reports()[1].Value; got.Message != "3/12 packages" || orZero(got.Percentage) != 25 {
		t.Errorf("the report is %+v", got)
	}
}

func TestCancelledRequestIsAnswered(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "")
	load := next()
	answered := make(chan error, 1)
	go func() { answered <- e.try("textDocument/diagnostic", object{"textDocument": e.about("a.go")}, nil) }()
	e.until("the answer", func() bool {
		e.notify("$/cancelRequest", object{"id": 2}) // initialize was 1
		return len(answered) > 0
	})
	if err := <-answered; !errors.Is(err, protocol.ErrRequestCancelled) {
		t.Errorf("got %v, want RequestCancelled", err)
	}
	load.answers <- "done"
}

func TestPanicDoesNotEndTheSession(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "package a")
	next().answers <- "panic"
	e.until("a message", func() bool { return len(e.shown()) == 1 })
	// A request that waits for that check is not left hanging.
	e.call("textDocument/diagnostic", object{"textDocument": e.about("a.go")}, nil)

	// The held service has no Format.
	if err := e.try("textDocument/formatting", object{"textDocument": e.about("a.go")}, nil); !errors.Is(err, jsonrpc2.ErrInternal) {
		t.Errorf("got %v, want InternalError", err)
	}
	e.replace("a.go", "package a", "package b")
	next().answers <- "well"
	e.expect("a.go", "1:well")
}

func TestWatchedFilesAreRegisteredAndFollowed(t *testing.T) {
	e, next := startHeld(t, capabilities(`{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`))
	type registration struct {
		Registrations []struct {
			RegisterOptions struct {
				Watchers []struct{ GlobPattern string }
			}
		}
	}
	e.until("the registration", func() bool { return all[registration](e, "client/registerCapability") != nil })
	watchers := all[registration](e, "client/registerCapability")[0].Registrations[0].RegisterOptions.Watchers
	for _, pattern := range []string{"**/*.go", "**/go.mod", "**/.golangci.yml"} {
		if !slices.Contains(watchers, struct{ GlobPattern string }{pattern}) {
			t.Errorf("%s is not among %v", pattern, watchers)
		}
	}
	e.openText("a.go", "")
	next().answers <- "before"
	e.expect("a.go", "1:before")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri("far/away.go"), "type": 2}}})
	next().answers <- "after"
	e.eventually("a.go", "1:after")
}
