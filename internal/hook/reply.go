package hook

import (
	"bytes"
	"encoding/json"
)

// reply is the union of what the agents accept. Each gets only its own keys,
// since Codex rejects a reply with any other.
type reply struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`

	CopilotContext string `json:"additionalContext,omitempty"`
	CursorContext  string `json:"additional_context,omitempty"`
	CursorFollowUp string `json:"followup_message,omitempty"`
}

type specific struct {
	Event    string    `json:"hookEventName"`
	Context  string    `json:"additionalContext,omitempty"`
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Input    arguments `json:"updatedInput,omitempty"`
}

// progress is a line before the reply, which Copilot CLI shows in its timeline.
type progress struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// passOn asks the model to do what the hook cannot.
const passOn = "\nTell the user what hotlint could not check or run, as it has no way to reach them."

// encode returns a value's line of output, or nothing for the zero value.
func encode[T reply | progress](value T) []byte {
	if value == *new(T) {
		return nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings always encode
	return out.Bytes()
}

// contextReply adds a text to the result of the agent's edit, and shows the user a warning.
func (e *Event) contextReply(text, warning string) []byte {
	if text == "" {
		return e.output(reply{}, warning)
	}
	var r reply
	switch e.Agent {
	case cursor:
		r.CursorContext = withPassOn(text, warning)
	case copilot:
		r.CopilotContext = text
	case gemini:
		r.Specific = &specific{Event: "AfterTool", Context: text}
	default:
		r.Specific = &specific{Event: "PostToolUse", Context: text}
		if e.Kind == afterBatch {
			r.Specific.Event = "PostToolBatch"
		}
	}
	return e.output(r, warning)
}

// stopReply sends the agent back to work with a text if hold is set, and shows the
// user a warning. Otherwise the model is no longer listening, and the whole text
// goes to the user where it can.
func (e *Event) stopReply(text, warning string, hold bool) []byte {
	var r reply
	switch {
	case !hold:
		return e.output(r, text)
	case e.Agent == cursor:
		r.CursorFollowUp = withPassOn(text, warning)
	case e.Agent == gemini:
		r.Decision, r.Reason = "deny", text
	case e.Agent == vscode && e.Parent == "":
		r.Specific = &specific{Event: "Stop", Decision: "block", Reason: text}
	default:
		r.Decision, r.Reason = "block", text
	}
	return e.output(r, warning)
}

func withPassOn(text, warning string) string {
	if warning == "" {
		return text
	}
	return text + passOn
}

// output returns a reply together with a text for the user. Either may be empty.
func (e *Event) output(r reply, toUser string) []byte {
	switch {
	case toUser == "" || !e.reachesUser():
	case e.Agent == copilot:
		return append(encode(progress{"progress", toUser}), encode(r)...)
	default:
		r.SystemMessage = toUser
	}
	return encode(r)
}

// reachesUser reports whether the agent shows a hook's message to its user.
func (e *Event) reachesUser() bool { return e.Agent != cursor }
