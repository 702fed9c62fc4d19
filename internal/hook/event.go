package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// MaxPayload is the size of the largest event that is worth parsing, in bytes.
const MaxPayload = 256 << 20

// agent is a name in hotlint setup.
type agent string

const (
	claude   agent = "claude"
	codex    agent = "codex"
	gemini   agent = "gemini"
	cursor   agent = "cursor"
	copilot  agent = "copilot"
	vscode   agent = "vscode"
	opencode agent = "opencode" // through the plugin in package hooks, which speaks as Claude Code does
)

type kind int

const (
	ignored kind = iota
	sessionStart
	prompt
	beforeEdit
	afterEdit
	afterBatch // every tool call of one reply is done
	beforeCall // one of hotlint's own MCP tools is about to be called
	stop
)

// kinds maps every agent's event names, in lower case, to what they mean.
var kinds = map[string]kind{
	"sessionstart":       sessionStart,
	"userpromptsubmit":   prompt,
	"beforeagent":        prompt,
	"beforesubmitprompt": prompt,
	"subagentstart":      prompt,
	"pretooluse":         beforeEdit,
	"beforetool":         beforeEdit,
	"posttooluse":        afterEdit,
	"aftertool":          afterEdit,
	"posttoolbatch":      afterBatch,
	"subagentstop":       stop,
	"stop":               stop,
	"afteragent":         stop,
}

// Event is a payload with the differences between agents taken out.
type Event struct {
	Agent   agent
	Kind    kind
	Session string // a subagent has one of its own
	Parent  string // the session that started this one, if it is a subagent's
	Dir     string // the agent's working directory
	Edits   []edit // of the files that hotlint cares about
	// Continued is set on a stop that follows one at which the agent was held back.
	Continued bool
	// Delegating is set on a stop at which the agent's subagents are still at work.
	Delegating bool
	// PromptID is the same for all prompts of one turn, where the agent has any.
	PromptID string
	// Arguments are those of a call of one of hotlint's tools.
	Arguments arguments
}

// payload is the union of what the agents send.
type payload struct {
	Event          string   `json:"hook_event_name"`
	EventCamel     string   `json:"hookEventName"`
	Session        string   `json:"session_id"`
	SessionCamel   string   `json:"sessionId"`
	Conversation   string   `json:"conversation_id"`
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Source         string   `json:"source"`
	Status         string   `json:"status"`
	StopHookActive bool     `json:"stop_hook_active"`
	LoopCount      int      `json:"loop_count"`
	Prompt         *string  `json:"prompt"`
	PromptID       string   `json:"prompt_id"`

	Subagent      string `json:"agent_id"`
	SubagentCamel string `json:"agentId"`
	Parent        string `json:"parentAgentId"`
	Tasks         []task `json:"background_tasks"`

	Tool      string       `json:"tool_name"`
	ToolCamel string       `json:"toolName"`
	Input     toolInput    `json:"tool_input"`
	Args      toolInput    `json:"toolArgs"`
	Response  toolResponse `json:"tool_response"`

	// Of these it only counts whether they are there, even as null.
	OpenCode        json.RawMessage `json:"opencode"`
	CursorVersion   json.RawMessage `json:"cursor_version"`
	TurnID          json.RawMessage `json:"turn_id"`
	Timestamp       json.RawMessage `json:"timestamp"`
	Result          json.RawMessage `json:"tool_result"`
	ResultCamel     json.RawMessage `json:"toolResult"`
	StopReason      json.RawMessage `json:"stop_reason"`
	StopReasonCamel json.RawMessage `json:"stopReason"`
}

// task is something that Claude Code runs in the background.
type task struct{ Type, Status string }

// decode fills in what it can: a field of an unexpected type costs only that field.
func decode[T any](data []byte, into *T) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// Parse reads a payload. What is malformed, unknown or about no Go code becomes
// an event that is ignored. The directory stands in where the payload names none.
func Parse(data []byte, dir string) *Event {
	var p payload
	if !decode(source.Normalize(data), &p) {
		return &Event{}
	}
	if p.Cwd == "" && len(p.WorkspaceRoots) > 0 {
		p.Cwd = p.WorkspaceRoots[0]
	}
	dir = env.Resolve(dir, p.Cwd)
	event := &Event{
		Agent:     p.agent(),
		Kind:      p.kind(),
		Session:   cmp.Or(p.Conversation, p.Session, p.SessionCamel, dir),
		Dir:       dir,
		Continued: p.StopHookActive || p.LoopCount > 0,
		PromptID:  p.PromptID,
	}
	switch {
	case p.Parent != "":
		event.Session, event.Parent = cmp.Or(p.SubagentCamel, event.Session), p.Parent
	case p.Subagent != "":
		event.Session, event.Parent = event.Session+"/"+p.Subagent, event.Session
	default:
		event.Delegating = slices.Contains(p.Tasks, task{"subagent", "running"})
	}
	if event.Kind == beforeEdit && event.Agent == claude && ownTool.MatchString(p.Tool) {
		event.Kind, event.Arguments = beforeCall, argumentsIn(data)
	}
	if event.Kind == beforeEdit || event.Kind == afterEdit {
		if event.Edits = p.edits(dir); len(event.Edits) == 0 {
			event.Kind = ignored
		}
	}
	return event
}

// agent tells the sender by the payload, as several agents also run the hooks
// that were registered for Claude Code.
func (p *payload) agent() agent {
	switch {
	case p.OpenCode != nil:
		return opencode
	case p.CursorVersion != nil || p.Conversation != "":
		return cursor
	case p.Result != nil || p.StopReason != nil || p.Event == "" && p.EventCamel == "":
		return copilot
	case p.TurnID != nil:
		return codex
	case strings.HasPrefix(p.Event, "Before") || strings.HasPrefix(p.Event, "After"):
		return gemini
	case p.Timestamp != nil || p.EventCamel != "":
		return vscode
	}
	return claude
}

func (p *payload) kind() kind {
	name := cmp.Or(p.Event, p.EventCamel)
	switch {
	case p.Source == "compact": // a start in the middle of a turn
		return ignored
	case p.Status == "aborted" || p.Status == "error":
		return ignored
	case p.Prompt != nil && isNotification(*p.Prompt):
		return ignored
	case p.Parent != "" && p.SessionCamel == p.SubagentCamel && p.StopReasonCamel != nil:
		return ignored // Copilot CLI drops the reply, and sends subagentStop next
	case strings.HasPrefix(strings.ToLower(name), "subagent") && p.Subagent == "":
		return ignored // from an agent that runs Claude Code's hooks, and would pass for the parent's
	case name != "":
		return kinds[strings.ToLower(name)]
	// Copilot CLI names no event.
	case p.ResultCamel != nil:
		return afterEdit
	case p.ToolCamel != "":
		return beforeEdit
	case p.StopReasonCamel != nil:
		return stop
	case p.SessionCamel != "" && p.Source != "":
		return sessionStart
	case p.SessionCamel != "" && p.Prompt != nil:
		return prompt
	}
	return ignored
}

// isNotification reports whether a prompt is Claude Code's own word that a
// background task has ended, which may come in the middle of a turn.
func isNotification(prompt string) bool {
	return strings.HasPrefix(prompt, "<task-notification>")
}
