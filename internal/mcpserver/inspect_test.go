package mcpserver_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

var stdio = way{revision: newRevision}

func TestInspectFixInspect(t *testing.T) {
	p := newProject(t, shop)
	run := func(t *testing.T, w way) {
		p.write(t, "open.go", safeFile)
		s := p.connect(t, w, plainClient())
		s.call(t, "inspect", args{"paths": []string{"open.go"}}).wantFindings(t, safeFinding)
		s.call(t, "inspect", args{"paths": []string{"till"}}).wantFindings(t, unfixableFinding)
		s.call(t, "inspect", args{"paths": []string{"open.go"}, "source_code": "// Unsaved.\n" + safeFile}).wantFindings(t, "open.go:6:5 staticcheck")

		fixed := s.call(t, "autofix", args{"paths": []string{"."}})
		fixed.wantFindings(t, unsafeFinding, unfixableFinding)
		fixed.wantInBoth(t, "if lit {", "unsafe would try to fix 1 more")
		if !fixed.Written {
			t.Error("the result does not say that it wrote")
		}
		p.wantFile(t, "open.go", strings.Replace(safeFile, " == true", "", 1))
		s.call(t, "inspect", nil).wantFindings(t, unsafeFinding, unfixableFinding)
	}
	eachWay(t, run)
	for _, revision := range mcp.SupportedProtocolVersions() {
		if revision < oldRevision {
			t.Run(revision, func(t *testing.T) { run(t, way{revision: revision}) })
		}
	}
}

func TestInspectArguments(t *testing.T) {
	p := newProject(t, shop)
	p.commit(t)
	const usesTill = "package main\n\nimport \"example.com/shop/till\"\n\nfunc main() {\n\tn := till.Total(1, 2)\n\tn = 3\n\tprintln(n)\n}\n"
	eachRevision(t, func(t *testing.T, w way) {
		s := p.connect(t, w, plainClient())
		for _, c := range []struct {
			arguments args
			want      []string
		}{
			{args{"paths": []string{"./..."}}, []string{safeFinding, unsafeFinding, unfixableFinding}},
			{args{"recursive": false}, []string{safeFinding, unsafeFinding}},
			{args{"paths": []string{filepath.Join(p.dir, "sign.go"), "file://" + p.dir + "/till"}}, []string{unsafeFinding, unfixableFinding}},
			{args{"disable": []string{"dupword"}}, []string{safeFinding, unfixableFinding}},
			{args{"enable_only": []string{"dupword"}}, []string{unsafeFinding}},
			{args{"paths": []string{"till"}, "enable": []string{"nlreturn"}}, []string{unfixableFinding, "till/till.go:10:2 nlreturn"}},
			{args{"paths": []string{"till"}}, []string{unfixableFinding}},
			{args{"new_from_rev": "HEAD"}, nil},
			{args{"since": "HEAD"}, nil},
			{args{"paths": []string{"till/till.go"}, "platforms": []string{"all"}}, []string{unfixableFinding}},
			{args{"paths": []string{"till/till.go"}, "source_code": "", "cursor": "", "new_from_rev": "", "enable": []string{}}, []string{unfixableFinding}},
			{args{"paths": []string{"new dir/é.go"}, "source_code": usesTill}, []string{"new dir/é.go:6:2 ineffassign", "new dir/é.go:6:2 staticcheck", "new dir/é.go:6:7 staticcheck"}},
			{args{"source_code": usesTill, "disable": []string{"staticcheck"}}, []string{"inline/source.go:6:2 ineffassign"}},
			{args{"source_code": "\ufeff" + strings.ReplaceAll(safeFile, "\n", "\r\n")}, []string{"inline/source.go:5:5 staticcheck"}},
			{args{"source_code": strings.Replace(unfixableFile, "package till", "package till_test", 1)}, []string{"inline/source_test.go:8:2 ineffassign"}},
		} {
			t.Run("", func(t *testing.T) {
				t.Log(c.arguments)
				s.call(t, "inspect", c.arguments).wantFindings(t, c.want...)
			})
		}
	})
	if status := testenv.Git(t, p.dir, p.environ, "status", "--porcelain"); status != "" {
		t.Errorf("looking changed the project:\n%s", status)
	}
}

func TestStandaloneSourceInWorkspace(t *testing.T) {
	p := newProject(t, `
-- go.work --
go 1.24

use (
	./a
	./b
)
-- a/go.mod --
module example.com/a

go 1.24
-- a/inline/taken.go --
package taken
-- b/go.mod --
module example.com/b

go 1.24
-- b/b.go --
package b

const N = 1
`)
	r := p.connect(t, stdio, plainClient()).call(t, "inspect", args{"source_code": "package x\n\nimport \"example.com/b\"\n\nvar S string = b.N\n"})
	r.wantFindings(t, "a/inline_source/source.go:5:16 typecheck")
}

func TestReportEqualsCheck(t *testing.T) {
	p := newProject(t, shop)
	checked := testenv.Run(t, p.dir, p.environ, "", "check", "--format", "json")
	inspected := p.connect(t, stdio, plainClient()).call(t, "inspect", nil)
	if got, want := marshal(t, unmarshal[any](t, inspected.json)), marshal(t, unmarshal[any](t, checked.Stdout)); got != want {
		t.Errorf("inspect gives\n%s\ncheck gives\n%s", got, want)
	}
}

func TestBadInput(t *testing.T) {
	p := newProject(t, shop+`
-- notes.txt --
not Go
-- syntax/a.go --
package syntax

func F( {
-- badconfig/.golangci.yml --
version: "2"
linters: [
-- badconfig/a.go --
package badconfig
-- badmodule/go.mod --
modul example.com/bad
-- badmodule/a.go --
package badmodule
`)
	s := p.connect(t, stdio, plainClient())
	for _, tool := range []string{"inspect", "autofix"} {
		for _, c := range []struct {
			arguments args
			reason    string
		}{
			{args{"paths": []string{"missing.go"}}, "missing.go"},
			{args{"paths": []string{"notes.txt"}}, "Go file"},
			{args{"paths": []string{"badconfig"}}, ".golangci.yml"},
			{args{"paths": []string{"badmodule"}}, "go.mod"},
			{args{"paths": []string{"."}, "enable": []string{"errchek"}}, "errcheck"},
			{args{"paths": []string{"till"}, "source_code": safeFile}, "the one file"},
			{args{"paths": []string{"a.go", "b.go"}, "source_code": safeFile}, "the one file"},
			{args{"path": "open.go"}, "path"},
			{args{"paths": "open.go"}, "array"},
		} {
			s.refuse(t, tool, c.arguments, c.reason)
		}
		for _, arguments := range []args{{"paths": []string{"syntax"}}, {"source_code": "x := 1"}} {
			if r := s.try(t, tool, arguments); r.Report == nil || r.Summary.ByLinter["typecheck"] == 0 || r.Summary.Complete {
				t.Errorf("%s %v does not report the syntax error: %s", tool, arguments, r.text)
			}
		}
	}
	s.refuse(t, "autofix", nil, "needs paths or source_code")
	s.refuse(t, "inspect", args{"limit": -1}, "minimum")
	s.refuse(t, "inspect", args{"cursor": "nonsense"}, "stale")
	s.call(t, "inspect", args{"paths": []string{"open.go"}}).wantFindings(t, safeFinding)
}

func TestNoGoCommand(t *testing.T) {
	p := newProject(t, shop)
	p.environ = append(p.environ, "PATH="+t.TempDir())
	s := p.connect(t, stdio, plainClient())
	s.refuse(t, "inspect", nil, "go command", "PATH")
	s.refuse(t, "autofix", args{"paths": []string{"."}}, "go command")
}

// noisy returns a file with n findings of ineffassign, one every six lines.
func noisy(prefix string, n int) string {
	var text strings.Builder
	text.WriteString("package shop\n")
	for i := range n {
		fmt.Fprintf(&text, "\nfunc %s%d() int {\n\tn := 1\n\tn = 2\n\treturn n\n}\n", prefix, i)
	}
	return text.String()
}

func TestPaging(t *testing.T) {
	p := newProject(t, shopHeader+"-- z/broken.go --\npackage z\n\nvar N int = \"\"\n")
	eachWay(t, func(t *testing.T, w way) {
		p.write(t, "a.go", noisy("A", 40))
		p.write(t, "b.go", noisy("B", 110))
		s := p.connect(t, w, plainClient())
		whole := s.call(t, "inspect", args{"limit": 1000})
		want := findings(whole.Report)
		if len(want) != 151 || !strings.HasSuffix(want[0], "typecheck") || whole.NextCursor != "" {
			t.Fatalf("with a limit: %s", whole.text)
		}

		var got, cursors []string
		for r := s.call(t, "inspect", nil); ; r = s.call(t, "inspect", args{"cursor": r.NextCursor}) {
			r.wantSmall(t)
			r.wantFindings(t, want[len(got):len(got)+r.Summary.Shown]...)
			got = append(got, findings(r.Report)...)
			if r.Summary.Diagnostics != 151 || r.Summary.ByLinter["ineffassign"] != 150 {
				t.Errorf("the totals are %+v", r.Summary)
			}
			if r.NextCursor == "" {
				break
			}
			r.wantInBoth(t, "call inspect with cursor "+r.NextCursor)
			cursors = append(cursors, r.NextCursor)
		}
		if !slices.Equal(got, want) || len(cursors) > 6 {
			t.Errorf("%d pages have %d findings", len(cursors)+1, len(got))
		}

		s.call(t, "inspect", args{"limit": 0}).wantFindings(t)
		two := s.call(t, "inspect", args{"limit": 2})
		s.call(t, "inspect", args{"cursor": two.NextCursor, "limit": 3}).wantFindings(t, want[2:5]...)

		p.write(t, "a.go", "package shop\n")
		s.refuse(t, "inspect", args{"cursor": cursors[0]}, "stale", "a.go has changed")
		s.call(t, "inspect", args{"cursor": cursors[len(cursors)-1]})
	})
}

func TestLongMessagesAndManySkipsFit(t *testing.T) {
	p := newProject(t, shopHeader)
	p.write(t, "long.go", "package shop\n\nvar _ = "+strings.Repeat("é", 9000)+"\n")
	const broken = 50
	for i := range broken {
		p.write(t, fmt.Sprintf("%s%d/a.go", strings.Repeat("p", 100), i), "package p\n\nvar _ = missing\n")
	}
	s := p.connect(t, stdio, plainClient())
	whole := s.call(t, "inspect", args{"paths": []string{"long.go"}, "limit": 1})
	whole.wantInBoth(t, strings.Repeat("é", 9000))

	var skips []report.Skip
	shown := 0
	for r := s.try(t, "inspect", nil); ; r = s.try(t, "inspect", args{"cursor": r.NextCursor}) {
		r.wantSmall(t)
		skips, shown = append(skips, r.Skipped...), shown+r.Summary.Shown
		if r.NextCursor == "" {
			break
		}
	}
	if len(skips) != broken+1 || shown != broken+1 {
		t.Errorf("the pages have %d skips and %d findings", len(skips), shown)
	}
}

func TestEnableAllSamplesEachLinter(t *testing.T) {
	p := newProject(t, shop)
	p.write(t, "a.go", noisy("A", 60))
	eachRevision(t, func(t *testing.T, w way) {
		r := p.connect(t, w, plainClient()).call(t, "inspect", args{"enable": []string{"all"}})
		r.wantSmall(t)
		r.wantInBoth(t, "The config enables only these: dupword, gofmt, ineffassign, staticcheck")
		if r.Summary.ByLinter["nlreturn"] != 61 {
			t.Errorf("the counts are %v", r.Summary.ByLinter)
		}
		for linter, n := range r.Summary.ByLinter {
			wantText(t, r.text, "("+linter+")", fmt.Sprintf("%s %d", linter, n))
		}
	})
}

// holdGoList makes the go command wait at "go list" until the function is called.
// The channel is closed once it waits.
func (p *project) holdGoList(t *testing.T) (held <-chan struct{}, release func()) {
	t.Helper()
	gate := testenv.NewGate(t, p.environ)
	p.environ = append(p.environ, gate.Path)
	waiting := make(chan struct{})
	go func() {
		for t.Context().Err() == nil {
			if gate.Reached() {
				close(waiting)
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	return waiting, gate.Open
}

func TestPartialAnswer(t *testing.T) {
	p := newProject(t, shop)
	_, release := p.holdGoList(t)
	s := p.connect(t, stdio, plainClient(), "--wait", "100ms")
	partial := s.call(t, "inspect", nil)
	partial.wantInBoth(t, "pending", "repeat the call")
	if partial.Summary.Complete {
		t.Error("the partial answer says that it is complete")
	}
	s.refuse(t, "autofix", args{"paths": []string{"."}}, "nothing was changed")
	s.refuse(t, "suggest_config", nil, "still running")
	p.wantFile(t, "open.go", safeFile)

	release()
	for !partial.Summary.Complete {
		partial = s.call(t, "inspect", nil)
	}
	partial.wantFindings(t, safeFinding, unsafeFinding, unfixableFinding)
}

func TestCancelledAutofixWritesNothing(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		p := newProject(t, shop)
		held, release := p.holdGoList(t)
		s := p.connect(t, w, plainClient())
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-held; cancel() }()
		if _, err := s.CallTool(ctx, &mcp.CallToolParams{Name: "autofix", Arguments: args{"paths": []string{"."}}}); err == nil {
			t.Fatal("the call was not cancelled")
		}
		// The client sends its notice in the background, and a round trip lets it arrive.
		s.refuse(t, "autofix", nil)
		release()
		s.call(t, "inspect", nil).wantFindings(t, safeFinding, unsafeFinding, unfixableFinding)
		testenv.Check(t, s.Close())
		p.wantFile(t, "open.go", safeFile)
	})
}

func TestProgressAndLogging(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		p := newProject(t, strings.Replace(shop, "[dupword,", "[nosuchlinter, dupword,", 1))
		progress, logs := make(chan *mcp.ProgressNotificationParams, 100), make(chan *mcp.LoggingMessageParams, 100)
		s := p.connect(t, w, newClient(mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params },
			LoggingMessageHandler:       func(_ context.Context, r *mcp.LoggingMessageRequest) { logs <- r.Params },
		}))
		params := &mcp.CallToolParams{Name: "inspect", Meta: mcp.Meta{"progressToken": "mine"}}
		if w.revision == oldRevision {
			testenv.Check(t, s.Ping(t.Context(), nil))
			testenv.Check(t, s.SetLoggingLevel(t.Context(), &mcp.SetLoggingLevelParams{Level: "info"}))
		} else {
			params.Meta[mcp.MetaKeyLogLevel] = "info"
		}
		_, err := s.CallTool(t.Context(), params)
		testenv.Check(t, err)
		if first := receive(t, progress); first.ProgressToken != "mine" || first.Progress > first.Total {
			t.Errorf("the progress is %+v", first)
		}
		wantText(t, fmt.Sprint(receive(t, logs).Data), "nosuchlinter")
	})
}

// receive fails where a bare receive would hang.
func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing arrived")
	}
	return value
}
