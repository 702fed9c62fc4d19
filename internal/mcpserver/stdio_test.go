package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/hotlint/hotlint/test/testenv"
)

func initialize(revision, capabilities string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"bare","version":"1"}}}`, revision, capabilities)
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

const (
	listTools = `{"jsonrpc":"2.0","id":9,"method":"tools/list"}`
	newMeta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

// pipe sends lines to the server and closes its input at once. It returns the
// results by id, and the codes of the errors.
func (p *project) pipe(t *testing.T, lines ...string) (results map[int]string, failures []int64) {
	t.Helper()
	out := testenv.Run(t, p.dir, p.environ, strings.Join(lines, "\r\n"), "mcp", "--wait=10m")
	if out.Status != 0 || out.Stderr != "" {
		t.Fatalf("the server ended with status %d: %s", out.Status, out.Stderr)
	}
	results = map[int]string{}
	for line := range strings.Lines(out.Stdout) {
		if !strings.HasPrefix(line, "[") {
			line = "[" + line + "]"
		}
		for _, message := range unmarshal[[]struct {
			ID     int
			Result json.RawMessage
			Error  *jsonrpc.Error
		}](t, line) {
			if message.Error != nil {
				failures = append(failures, message.Error.Code)
			} else if message.Result != nil {
				results[message.ID] = string(message.Result)
			}
		}
	}
	return results, failures
}

func TestPipedRequests(t *testing.T) {
	p := newProject(t, shop)
	inspect := toolCall("inspect", `{"paths":["open.go"]}`)

	t.Run("bare client", func(t *testing.T) {
		results, _ := p.pipe(t, initialize(oldRevision, "{}"), listTools, inspect)
		wantText(t, results[9], "autofix")
		wantText(t, results[1], "open.go:5:5")
	})
	t.Run("malformed lines", func(t *testing.T) {
		results, failures := p.pipe(t, "\ufeff"+initialize(oldRevision, "{}"), "", "hello", `{"id":3`, `{"id":4}`, "7", "["+listTools+"]", inspect)
		wantText(t, results[1], "open.go:5:5")
		if want := []int64{-32700, -32700, -32600, -32600, -32600}; !slices.Equal(failures, want) {
			t.Errorf("the errors are %d, want %d", failures, want)
		}
	})
	t.Run("batches", func(t *testing.T) {
		results, failures := p.pipe(t, initialize("2025-03-26", "{}"), "[]", "["+listTools+","+listTools+"]", "["+listTools+","+inspect+"]")
		wantText(t, results[1], "open.go:5:5")
		if len(failures) != 2 {
			t.Errorf("the errors are %d", failures)
		}
	})
	t.Run("listening and cancelled", func(t *testing.T) {
		results, _ := p.pipe(t,
			`{"jsonrpc":"2.0","id":2,"method":"subscriptions/listen","params":{`+newMeta+`,"notifications":{"resourceSubscriptions":["hotlint://diagnostics/till"]}}}`,
			`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{`+newMeta+`,"name":"inspect"}}`,
			`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`,
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{`+newMeta+`,"name":"inspect"}}`)
		wantText(t, results[1], "open.go:5:5")
	})
	t.Run("questions that nobody can answer", func(t *testing.T) {
		results, _ := p.pipe(t, initialize(oldRevision, `{"roots":{},"elicitation":{}}`), toolCall("autofix", `{"paths":["sign.go"],"unsafe":true}`))
		wantText(t, results[1], "did not accept")
		p.wantFile(t, "sign.go", unsafeFile)
	})
}

func TestBadFlags(t *testing.T) {
	p := newProject(t, shop)
	for flags, want := range map[string]string{
		"--no-auth":                  "needs --http",
		"--http 0.0.0.0:0 --no-auth": "loopback only",
		"--http 99999":               "PORT or HOST:PORT",
		"--http=":                    "PORT or HOST:PORT",
		"--root missing":             "not a directory",
		"--wait -1s":                 "negative",
	} {
		out := testenv.Run(t, p.dir, p.environ, "", append([]string{"mcp"}, strings.Fields(flags)...)...)
		if out.Status != 2 || !strings.Contains(out.Stderr, want) {
			t.Errorf("%s: status %d, %q", flags, out.Status, out.Stderr)
		}
	}
}
