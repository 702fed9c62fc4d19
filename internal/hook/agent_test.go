package hook_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

type object = map[string]any

// change is one call of an edit tool. An empty old makes the file.
type change struct{ path, old, new, before string }

// dialect is how one agent speaks: by a recording, or else by its documentation.
type dialect struct {
	name                           string
	start, prompt, pre, post, stop string
	// envelope returns the keys of an event, and tool those of an edit.
	envelope func(event, session, dir string) object
	tool     func(c change, dir string, after bool) object
	stopping func(continued bool) object
	// context and hold are its replies, with TEXT for the text.
	context, hold string
}

func snakeEnvelope(extra object) func(event, session, dir string) object {
	return func(event, session, dir string) object {
		return with(object{"hook_event_name": event, "session_id": session, "cwd": dir, "transcript_path": nil}, extra)
	}
}

func with(base object, more ...object) object {
	all := maps.Clone(base)
	for _, m := range more {
		maps.Copy(all, m)
	}
	return all
}

func stopHookActive(continued bool) object { return object{"stop_hook_active": continued} }

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func patchOf(c change, dir string) string {
	name, _ := filepath.Rel(dir, c.path)
	prefixed := func(prefix, text string) (out string) {
		for line := range strings.Lines(text) {
			out += prefix + strings.TrimSuffix(line, "\n") + "\n"
		}
		return out
	}
	if c.old == "" {
		return "*** Begin Patch\n*** Add File: " + name + "\n" + prefixed("+", c.new) + "*** End Patch\n"
	}
	return "*** Begin Patch\n*** Update File: " + name + "\n@@\n" + prefixed("-", c.old) + prefixed("+", c.new) + "*** End Patch\n"
}

const (
	postToolContext = `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":TEXT}}`
	block           = `{"decision":"block","reason":TEXT}`
	toUser          = `{"systemMessage":TEXT}`
	timestamp       = "2026-02-09T10:30:00.000Z"
)

var claude = recorded(dialect{
	name: "claude", start: "SessionStart", prompt: "UserPromptSubmit", pre: "PreToolUse", post: "PostToolUse", stop: "Stop",
	context: postToolContext, hold: block,
})

var codex = recorded(dialect{
	name: "codex", start: "SessionStart", prompt: "UserPromptSubmit", pre: "PreToolUse", post: "PostToolUse", stop: "Stop",
	context: postToolContext, hold: block,
})

var gemini = recorded(dialect{
	name: "gemini", start: "SessionStart", prompt: "BeforeAgent", pre: "BeforeTool", post: "AfterTool", stop: "AfterAgent",
	context: `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":TEXT}}`, hold: `{"decision":"deny","reason":TEXT}`,
})

var cursor = dialect{
	"cursor", "sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "stop",
	func(event, session, dir string) object {
		return object{"hook_event_name": event, "conversation_id": session, "cursor_version": "2.4.0", "workspace_roots": []string{dir}}
	},
	func(c change, _ string, _ bool) object {
		return object{"tool_name": "Write", "tool_input": object{"file_path": c.path, "content": strings.Replace(c.before, c.old, c.new, 1)}, "tool_output": "{}"}
	},
	func(continued bool) object {
		return object{"status": "completed", "loop_count": map[bool]int{true: 1}[continued]}
	},
	`{"additional_context":TEXT}`, `{"followup_message":TEXT}`,
}

func copilotCall(c change) (string, object) {
	if c.old == "" {
		return "create", object{"path": c.path, "file_text": c.new}
	}
	return "edit", object{"path": c.path, "old_str": c.old, "new_str": c.new}
}

var copilot = recorded(dialect{
	name: "copilot", start: "sessionStart", prompt: "userPromptSubmitted", pre: "preToolUse", post: "postToolUse", stop: "agentStop",
	context: `{"additionalContext":TEXT}`, hold: block,
})

// copilotAsClaude is Copilot CLI running the hooks that were registered for Claude Code.
var copilotAsClaude = dialect{
	"copilot-as-claude", "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop",
	snakeEnvelope(object{"timestamp": timestamp}),
	func(c change, _ string, after bool) object {
		name, args := copilotCall(c)
		call := object{"tool_name": map[string]string{"create": "Write", "edit": "Edit"}[name], "tool_input": args}
		if after {
			call["tool_result"] = object{"result_type": "success", "text_result_for_llm": "done"}
		}
		return call
	},
	func(continued bool) object { return with(stopHookActive(continued), object{"stop_reason": "end_turn"}) },
	copilot.context, block,
}

var vscode = dialect{
	"vscode", "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop",
	snakeEnvelope(object{"timestamp": timestamp}),
	func(c change, _ string, _ bool) object {
		if c.old == "" {
			return object{"tool_name": "create_file", "tool_input": object{"filePath": c.path, "content": c.new}, "tool_response": "done"}
		}
		replacements := []object{{"filePath": c.path, "oldString": c.old, "newString": c.new}}
		return object{"tool_name": "multi_replace_string_in_file", "tool_input": object{"replacements": replacements}, "tool_response": "done"}
	},
	stopHookActive, postToolContext, `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":TEXT}}`,
}

var dialects = []dialect{claude, codex, gemini, cursor, copilot, copilotAsClaude, vscode}

// agent plays one session against the real binary.
type agent struct {
	dialect
	t       *testing.T
	dir     string
	environ []string
	session string
	flags   []string
	// noPre leaves out the events before edits.
	noPre bool
	// batches follows each edit with the event that ends a batch.
	batches bool
	// identity holds the keys that mark a subagent's events.
	identity object
}

func (a *agent) payload(event string, keys ...object) string {
	return marshal(with(a.envelope(event, a.session, a.dir), append(keys, a.identity)...))
}

// send delivers a payload, from outside the project, and returns the output.
func (a *agent) send(payload string) string {
	a.t.Helper()
	out := testenv.Run(a.t, filepath.Dir(a.dir), a.environ, payload, append([]string{"hook"}, a.flags...)...)
	if out.Status != 0 || out.Stderr != "" {
		a.t.Errorf("the hook ended with status %d and said %q", out.Status, out.Stderr)
	}
	return out.Stdout
}

// textIn returns the text of a reply, which must be empty or have exactly a shape.
func (a *agent) textIn(reply, shape string) string {
	a.t.Helper()
	if reply == "" {
		return ""
	}
	prefix, suffix, _ := strings.Cut(shape+"\n", "TEXT")
	var text string
	if !strings.HasPrefix(reply, prefix) || !strings.HasSuffix(reply, suffix) ||
		json.Unmarshal([]byte(reply[len(prefix):len(reply)-len(suffix)]), &text) != nil || text == "" {
		a.t.Fatalf("got the reply %s, want the shape %s", reply, shape)
	}
	return text
}

func (a *agent) silently(payload string) {
	a.t.Helper()
	if reply := a.send(payload); reply != "" {
		a.t.Errorf("got the reply %s to %.200s", reply, payload)
	}
}

func (a *agent) begin() *agent {
	a.t.Helper()
	a.silently(a.payload(a.start))
	return a
}

func (a *agent) newTurn() {
	a.t.Helper()
	a.silently(a.payload(a.prompt))
}

func (a *agent) read(name string) string { return testenv.ReadFile(a.t, filepath.Join(a.dir, name)) }

func (a *agent) changeOf(name, old, text string) change {
	a.t.Helper()
	c := change{path: filepath.Join(a.dir, name), old: old, new: text}
	if old != "" {
		if c.before = a.read(name); !strings.Contains(c.before, old) {
			a.t.Fatalf("%s does not hold %q", name, old)
		}
	}
	return c
}

// write changes a file behind the hook's back.
func (a *agent) write(name, old, text string) {
	a.t.Helper()
	c := a.changeOf(name, old, text)
	testenv.WriteFile(a.t, c.path, strings.Replace(c.before, old, text, 1))
}

// apply makes an edit and returns the event that is to follow it.
func (a *agent) apply(name, old, text string) string {
	a.t.Helper()
	c := a.changeOf(name, old, text)
	if !a.noPre {
		a.silently(a.payload(a.pre, a.tool(c, a.dir, false)))
	}
	a.write(name, old, text)
	return a.payload(a.post, a.tool(c, a.dir, true))
}

// edit makes an edit and returns what the agent hears.
func (a *agent) edit(name, old, text string) string {
	a.t.Helper()
	if a.batches {
		a.silently(a.apply(name, old, text))
		return a.endBatch()
	}
	return a.textIn(a.send(a.apply(name, old, text)), a.context)
}

// endBatch sends Claude Code's event after the tool calls of a reply, and returns what the agent hears.
func (a *agent) endBatch() string {
	a.t.Helper()
	calls := object{"tool_calls": []object{{"tool_name": "Read", "tool_input": object{"file_path": "shop.go"}}}}
	return a.textIn(a.send(a.payload("PostToolBatch", calls)), strings.Replace(a.context, "PostToolUse", "PostToolBatch", 1))
}

// batching begins a session whose first batch has shown that it has any.
func (a *agent) batching() *agent {
	a.t.Helper()
	a.hears(a.begin().endBatch())
	a.batches = true
	return a
}

// finish stops and returns the text that the agent is held back with.
func (a *agent) finish(continued bool) string {
	a.t.Helper()
	return a.textIn(a.send(a.payload(a.stop, a.stopping(continued))), a.hold)
}

func (a *agent) remove(name string) { testenv.Check(a.t, os.RemoveAll(filepath.Join(a.dir, name))) }

func (a *agent) git(args ...string) {
	a.t.Helper()
	testenv.Git(a.t, a.dir, a.environ, args...)
}

func (a *agent) commit() {
	a.t.Helper()
	a.git("add", "-A")
	a.git("commit", "-qm", "work")
}

var (
	toldLine     = regexp.MustCompile(`(?m)^(.+):(\d+):\d+: .* \((\w+)\)(?: \[autofix\])?$`)
	remindedLine = regexp.MustCompile(`(?m)^(.+):(\d+):\d+ \((\w+)\)$`)
)

func listed(pattern *regexp.Regexp, text string) []string {
	var findings []string
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		findings = append(findings, fmt.Sprintf("%s:%s %s", m[1], m[2], m[3]))
	}
	return findings
}

// hears checks that a text tells just some findings, each as "path:line linter".
// One that it only reminds of has " again" after that. None means no text at all.
func (a *agent) hears(text string, want ...string) string {
	a.t.Helper()
	got := listed(toldLine, text)
	for _, finding := range listed(remindedLine, text) {
		got = append(got, finding+" again")
	}
	if !slices.Equal(got, want) || len(want) == 0 && text != "" {
		a.t.Errorf("\n got %q\nwant %q\nin the text:\n%s", got, want, text)
	}
	return text
}

// mends checks that a text says only that one compile error has gone.
func (a *agent) mends(text string) string {
	a.t.Helper()
	testenv.Equal(a.t, "the text", text, "hotlint: this edit mended 1 compile error reported earlier.")
	return text
}

// at returns "path:line" for the one line of a file that holds some code.
func (a *agent) at(name, code string) string {
	a.t.Helper()
	text := a.read(name)
	if n := strings.Count(text, code); n != 1 {
		a.t.Fatalf("%s holds %q %d times", name, code, n)
	}
	before, _, _ := strings.Cut(text, code)
	return fmt.Sprintf("%s:%d", name, strings.Count(before, "\n")+1)
}
