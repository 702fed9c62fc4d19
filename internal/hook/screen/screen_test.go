package screen_test

import (
	"testing"

	"github.com/hotlint/hotlint/internal/hook"
	"github.com/hotlint/hotlint/internal/hook/screen"
)

var irrelevant = map[string]bool{
	`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"README.md"}}`:  true,
	`{"cwd":"a\"{","toolArgs":{"a":["\\"]}, "toolName" : "bash"}`:                                  true,
	`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"a.go"}}`:       false,
	`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"a.\u0067o"}}`:  false,
	`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"go.mod"}}`:     false,
	`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"path":"x/.golangci.yml"}}`: false,
	`{"hook_event_name":"Stop","tasks":[{"tool_name":"Bash"}],"last":"\"tool_name\":\"x\""}`:       false,
	`{"prompt":"tool_name","hook_event_name":"UserPromptSubmit"}`:                                  false,
	`{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_name":"Bash"}]}`:                      true,
	`{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_input":{"file_path":"a.go"}}]}`:       false,
	`{"hook_event_name":"PreToolUse","tool_name":"mcp__hotlint__inspect"}`:                         false,
	`{"tool_name":null,"hook_event_name":"Stop"}`:                                                  false,
	`{"tool_name":"","hook_event_name":"Stop"}`:                                                    false,
}

func TestIrrelevant(t *testing.T) {
	for payload, want := range irrelevant {
		if got := screen.Irrelevant([]byte(payload)); got != want {
			t.Errorf("got %v for %s", got, payload)
		}
	}
}

func FuzzNoEditIsScreenedOut(f *testing.F) {
	for payload := range irrelevant {
		f.Add([]byte(payload))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, payload []byte) {
		if screen.Irrelevant(payload) && len(hook.Parse(payload, dir).Edits) > 0 {
			t.Errorf("%s has edits", payload)
		}
	})
}
