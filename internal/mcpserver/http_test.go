package mcpserver_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/test/testenv"
)

// send makes one request with the headers that MCP wants, changed by "Name: value" lines.
func (s *httpServer) send(t *testing.T, method, body string, headers ...string) (status int, text, session string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, s.url, strings.NewReader(body))
	testenv.Check(t, err)
	req.Close = true
	usual := []string{"Content-Type: application/json", "Accept: application/json, text/event-stream", "Authorization: Bearer " + token}
	for _, header := range append(usual, headers...) {
		name, value, _ := strings.Cut(header, ":")
		req.Header.Set(name, strings.TrimSpace(value))
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	testenv.Check(t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	testenv.Check(t, err)
	return resp.StatusCode, string(data), resp.Header.Get("Mcp-Session-Id")
}

func TestBareHTTPClient(t *testing.T) {
	server := newProject(t, shop).serve(t)
	_, text, session := server.send(t, "POST", initialize("2025-03-26", "{}"))
	wantText(t, text, "hotlint")
	for _, headers := range [][]string{{"Mcp-Session-Id: " + session}, nil} {
		_, text, _ = server.send(t, "POST", listTools, headers...)
		wantText(t, text, "autofix")
		_, text, _ = server.send(t, "POST", toolCall("inspect", "{}"), headers...)
		wantText(t, text, "open.go:5:5")
	}
}

func TestHTTPRefusals(t *testing.T) {
	p := newProject(t, shop)
	server := p.serve(t)
	wantText(t, server.url, "http://127.0.0.1:")
	_, _, session := server.send(t, "POST", initialize(oldRevision, "{}"))
	const fixAll = `{"paths":["."]}`
	for _, c := range []struct {
		body    string
		headers []string
	}{
		{toolCall("autofix", fixAll), []string{"Mcp-Session-Id: " + session}},
		{toolCall("autofix", fixAll+","+newMeta), []string{"Mcp-Protocol-Version: " + newRevision, "Mcp-Method: tools/call", "Mcp-Name: autofix"}},
	} {
		p.reset(t)
		for header, want := range map[string]int{
			"Authorization:":              http.StatusUnauthorized,
			"Authorization: Bearer wrong": http.StatusUnauthorized,
			"Origin: http://other.test":   http.StatusForbidden,
			"Origin: http://127.0.0.1:1":  http.StatusForbidden,
			"Origin: null":                http.StatusForbidden,
			"Host: other.test":            http.StatusForbidden,
		} {
			for _, method := range []string{"POST", "GET", "DELETE"} {
				if status, text, _ := server.send(t, method, c.body, append(c.headers, header)...); status != want || strings.Contains(text, "open.go") {
					t.Errorf("%s with %s: %d %s", method, header, status, text)
				}
			}
		}
		if status, _, _ := server.send(t, "POST", c.body+strings.Repeat(" ", 4<<20), c.headers...); status != http.StatusRequestEntityTooLarge {
			t.Errorf("a large body gets %d", status)
		}
		p.wantFile(t, "open.go", safeFile)

		server.send(t, "POST", c.body, append(c.headers, "Origin: "+strings.TrimSuffix(server.url, "/mcp"))...)
		p.wantFile(t, "open.go", safeFixed)
	}
}

func TestGeneratedToken(t *testing.T) {
	p := newProject(t, shop)
	p.environ = append(p.environ, "HOTLINT_TOKEN=")
	server := p.serve(t)
	generated := regexp.MustCompile(`token is (\S{20,})`).FindStringSubmatch(server.printed)
	if generated == nil {
		t.Fatalf("the server printed %s", server.printed)
	}
	for header, want := range map[string]int{"Authorization:": http.StatusUnauthorized, "Authorization: Bearer " + generated[1]: http.StatusOK} {
		if status, _, _ := server.send(t, "POST", initialize(oldRevision, "{}"), header); status != want {
			t.Errorf("%s gets %d", header, status)
		}
	}
	if status, _, _ := p.serve(t, "--no-auth").send(t, "POST", initialize(oldRevision, "{}"), "Authorization:"); status != http.StatusOK {
		t.Errorf("with --no-auth, no token gets %d", status)
	}
}

func TestTwentyClientsKeepTheirOverlays(t *testing.T) {
	p := newProject(t, shop)
	server := p.serve(t)
	var clients sync.WaitGroup
	for i := range 20 {
		s := connect(t, []string{oldRevision, newRevision}[i%2], plainClient(), server.transport())
		clients.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				for round := range 3 {
					name, shift := fmt.Sprintf("sum%d", i), i+20*round
					text := strings.Repeat("\n", shift) + strings.ReplaceAll(unfixableFile, "sum", name)
					r := s.call(t, "inspect", args{"paths": []string{"till/till.go"}, "source_code": text, "disable": []string{"gofmt"}})
					r.wantFindings(t, fmt.Sprintf("till/till.go:%d:2 ineffassign", 8+shift))
					wantText(t, r.text, "assignment to "+name+" ")
				}
			})
		})
	}
	clients.Wait()
	p.wantFile(t, "till/till.go", unfixableFile)
}

func TestSIGTERMFinishesRunningCalls(t *testing.T) {
	eachRevision(t, func(t *testing.T, w way) {
		p := newProject(t, shop)
		held, release := p.holdGoList(t)
		server := p.serve(t)
		// This one only listens, which must not keep the server alive.
		listener := connect(t, w.revision, newClient(mcp.ClientOptions{
			ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) {},
		}), server.transport())
		testenv.Check(t, listener.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "hotlint://diagnostics/missing.go"}))

		body, headers := toolCall("autofix", `{"paths":["."]},`+newMeta), []string{"Mcp-Protocol-Version: " + newRevision, "Mcp-Method: tools/call", "Mcp-Name: autofix"}
		if w.revision == oldRevision {
			_, _, session := server.send(t, "POST", initialize(oldRevision, "{}"))
			body, headers = toolCall("autofix", `{"paths":["."]}`), []string{"Mcp-Session-Id: " + session}
		}
		stopped := make(chan error, 1)
		go func() {
			<-held
			go func() { stopped <- server.stop() }()
			for listening(server.url) {
				time.Sleep(10 * time.Millisecond)
			}
			release()
		}()
		_, text, _ := server.send(t, "POST", body, headers...)
		wantText(t, text, "made 1 fix")
		p.wantFile(t, "open.go", safeFixed)
		testenv.Check(t, receive(t, stopped))
	})
}

func listening(url string) bool {
	conn, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(url, "http://"), "/mcp"))
	return err == nil && conn.Close() == nil
}

// In the manual's console blocks, the commands follow "$ " and the other lines
// are their output, with "…" for anything.
func TestManualsWalkThrough(t *testing.T) {
	manual := testenv.ReadFile(t, filepath.Join(testenv.Root(), "docs/mcp.md"))
	_, walk, _ := strings.Cut(manual, "## A walk-through with curl")
	p := newProject(t, "-- go.mod --\nmodule example.com/hello\n\ngo 1.24\n-- hello.go --\n"+regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(walk)[1])
	server := p.serve(t)
	var script, want strings.Builder
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(walk, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok || strings.HasPrefix(line, "    ") {
				script.WriteString(strings.ReplaceAll(command, "http://127.0.0.1:8080/mcp", server.url))
			} else {
				want.WriteString(strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*") + `\s+`)
			}
		}
	}
	out := testenv.RunProgram(t, "bash", p.dir, p.environ, script.String(), "-e")
	if want.Len() == 0 || out.Status != 0 || !regexp.MustCompile("^"+want.String()+"$").MatchString(out.Stdout) {
		t.Errorf("status %d, output:\n%s%s\nwant %s", out.Status, out.Stdout, out.Stderr, &want)
	}
}
