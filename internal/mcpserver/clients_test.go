package mcpserver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestTextAloneForClientsThatShowJSON(t *testing.T) {
	var many strings.Builder
	for i := range 60 {
		fmt.Fprintf(&many, "\nfunc Is%d(b bool) bool { return b == true }\n", i)
	}
	p := newProject(t, shopHeader+"-- many.go --\npackage shop\n"+many.String())
	server := p.serve(t)
	eachRevision(t, func(t *testing.T, w way) {
		client := mcp.NewClient(&mcp.Implementation{Name: "claude-code", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
		s := connect(t, w.revision, client, server.transport())
		alone := s.call(t, "inspect", nil)
		if len(s.outputSchemas) > 0 || alone.json != "null" || s.call(t, "explain", args{"code": "S1002"}).json != "null" {
			t.Errorf("got %d output schemas, and %s", len(s.outputSchemas), alone.json)
		}
		// The next client of the same server has both forms, and so a shorter page.
		both := connect(t, w.revision, plainClient(), server.transport()).call(t, "inspect", nil)
		perText, perJSON := len(alone.text)/strings.Count(alone.text, "many.go:"), len(both.json)/max(both.Summary.Shown, 1)
		t.Logf("a finding takes %d bytes as text, and %d as JSON", perText, perJSON)
		if both.Summary.Shown == 0 || strings.Count(alone.text, "many.go:") <= both.Summary.Shown || 2*perText > perJSON {
			t.Errorf("the text is\n%s\nand the JSON is\n%s", alone.text, both.json)
		}
	})
}

func TestNullIsAbsent(t *testing.T) {
	s := newProject(t, shop).connect(t, way{revision: oldRevision}, plainClient())
	s.call(t, "inspect", args{"paths": []string{"open.go"}, "limit": nil, "enable": nil, "cursor": nil}).wantFindings(t, safeFinding)
	s.refuse(t, "explain", args{"code": nil}, "required", "code")
}

func TestInstructionsLeaveEditsToAWorkingHook(t *testing.T) {
	p := newProject(t, shop)
	asks := func(client string, want bool) {
		t.Helper()
		for _, revision := range []string{oldRevision, newRevision} {
			s := p.connect(t, way{revision: revision}, mcp.NewClient(&mcp.Implementation{Name: client, Version: "1"}, nil))
			text := s.InitializeResult().Instructions
			wantText(t, text, "Before finishing")
			testenv.Equal(t, client+" is asked to inspect its edits", strings.Contains(text, "After editing"), want)
		}
	}
	testenv.Run(t, p.dir, p.environ, "", "setup", "claude")
	asks("claude-code", true)
	testenv.Run(t, p.dir, p.environ, `{"hook_event_name": "UserPromptSubmit", "session_id": "s"}`, "hook")
	asks("claude-code", false)
	asks("codex-mcp-client", true)
	testenv.Check(t, os.Remove(filepath.Join(p.dir, ".claude/settings.json")))
	asks("claude-code", true)
}
