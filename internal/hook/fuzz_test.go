package hook

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"a.go","old_string":"a","new_string":"b"},"tool_response":{"originalFile":"a"}}`,
		`{"hook_event_name":"PreToolUse","turn_id":"1","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n@@\n-a\n+b\n*** End Patch"}}`,
		`{"sessionId":"s","toolName":"edit","toolArgs":"{\"path\":\"../go.mod\"}","toolResult":{}}`,
		`{"hookEventName":"PostToolUse","tool_name":"multi_replace_string_in_file","tool_input":{"replacements":[{"filePath":"a.go"},{"filePath":"./a.go"}]}}`,
		`{"hook_event_name":"stop","conversation_id":"c","workspace_roots":["sub"],"loop_count":1}`,
		`{"hook_event_name":"AfterTool","tool_name":"replace","tool_input":null,"tool_response":{"returnDisplay":"text"}}`,
	} {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		event := Parse(data, dir)
		if editing := event.Kind == beforeEdit || event.Kind == afterEdit; editing != (len(event.Edits) > 0) {
			t.Errorf("an event of kind %d has %d edits", event.Kind, len(event.Edits))
		}
		seen := map[string]bool{}
		for _, e := range event.Edits {
			if !filepath.IsAbs(e.path) || seen[e.path] || !isChecked(e.path) && !isConfig(e.path) {
				t.Errorf("got the path %q", e.path)
			}
			seen[e.path] = true
			e.undo(data)
		}
		text := "<" + string(data)
		for reply := range bytes.Lines(append(event.contextReply(text, text), event.stopReply(text, text, true)...)) {
			if !json.Valid(reply) {
				t.Errorf("the reply %q is not JSON", reply)
			}
		}
	})
}

// FuzzPatch checks that a patch names its own files, whatever they hold, and
// that undoing it gives back the old text.
func FuzzPatch(f *testing.F) {
	f.Add("a.go", "b.go", "old", "new")
	f.Add("dir with space/é: x.go", "/abs/b.go", "*** Add File: fake.go", "*** End Patch")
	f.Fuzz(func(t *testing.T, updated, added, old, text string) {
		parsePatch("*** Begin Patch\n" + updated + added + old + text)
		for _, name := range []string{updated, added} {
			if name == "" || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
				return
			}
		}
		if strings.ContainsAny(old+text, "\r\n") || old == text || strings.HasPrefix(old, "\ufeff") {
			return
		}
		edits := parsePatch("*** Begin Patch\n*** Update File: " + updated + "\n@@ func\n " + old + "\n-" + old + "\n+" + text +
			"\n*** Add File: " + added + "\n+" + text + "\n*** End Patch\n")
		if len(edits) != 2 || edits[0].path != updated || edits[1].path != added || !edits[1].created {
			t.Fatalf("got %+v", edits)
		}
		if got, ok := edits[0].undo([]byte(old + "\n" + text + "\n")); !ok || string(got) != old+"\n"+old+"\n" {
			t.Errorf("undo gave %q, %v", got, ok)
		}
	})
}

func TestPatchPaths(t *testing.T) {
	const patch = "apply_patch <<'EOF'\r\n  *** Begin Patch \r\n  *** Delete File: gone.go \r\n" +
		"*** Update File: from.go\r\n*** Move to: to.go\r\n@@\r\n-a\r\n+b\r\n*** End of File\r\n*** End Patch\r\nEOF\r\n"
	want := []edit{{path: "gone.go"}, {path: "from.go"}, {path: "to.go", created: true, replacements: []replacement{{"a\n", "b\n"}}}}
	if got := parsePatch(patch); !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
