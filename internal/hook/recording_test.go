package hook_test

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"maps"
	"strings"
)

// recordings hold what each agent sent in test/agents' plain session: a start, a
// prompt, an edit, a new file and two stops. `.ci/agents -run Plain -record` renews them.
//
//go:embed testdata/*.jsonl
var recordings embed.FS

func recording(agent string) (payloads []object) {
	text, err := recordings.ReadFile("testdata/" + agent + ".jsonl")
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(text)) {
		var payload object
		if err := json.Unmarshal([]byte(line), &payload); err != nil {
			panic(err)
		}
		payloads = append(payloads, payload)
	}
	return payloads
}

// refill returns a payload with other values for those of its strings, at any depth, that are not empty.
func refill(payload object, values map[string]string) object {
	filled := maps.Clone(payload)
	for key, value := range payload {
		switch value := value.(type) {
		case object:
			filled[key] = refill(value, values)
		case string:
			if other, given := values[key]; given && value != "" {
				filled[key] = other
			}
		}
	}
	return filled
}

// recorded completes a dialect with the payloads of its agent's recording.
func recorded(d dialect) dialect {
	payloads := recording(d.name)
	var edits, stops []object
	for _, payload := range payloads {
		if _, isStop := payload["stop_hook_active"]; isStop {
			stops = append(stops, payload)
		} else if payload["tool_input"] != nil && payload["mcp_server"] == nil || payload["toolArgs"] != nil {
			edits = append(edits, payload)
		}
	}
	// Each event is the keys that all have, and its own.
	common := maps.Clone(payloads[1])
	delete(common, "prompt")
	own := func(payload object) object {
		keys := maps.Clone(payload)
		maps.DeleteFunc(keys, func(key string, _ any) bool { return common[key] != nil })
		return keys
	}
	whole := map[string]object{d.start: payloads[0], d.prompt: payloads[1]}
	d.envelope = func(event, session, dir string) object {
		return refill(with(common, whole[event]), map[string]string{
			"hook_event_name": event, "session_id": session, "sessionId": session, "cwd": dir, "prompt_id": rand.Text(),
		})
	}
	d.stopping = func(continued bool) object { return own(stops[map[bool]int{true: 1}[continued]]) }
	d.tool = func(c change, dir string, after bool) object {
		pair := edits[:2]
		if c.old == "" {
			pair = edits[2:]
		}
		return refill(own(pair[map[bool]int{true: 1}[after]]), map[string]string{
			"file_path": c.path, "filePath": c.path, "path": c.path, "command": patchOf(c, dir),
			"old_string": c.old, "old_str": c.old, "new_string": c.new, "new_str": c.new, "content": c.new, "file_text": c.new,
			"originalFile": c.before, "originalContent": c.before,
		})
	}
	return d
}
