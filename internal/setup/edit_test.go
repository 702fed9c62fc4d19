package setup

import (
	"bytes"
	"strings"
	"testing"
)

var (
	plain  = &commands{server: []string{"mcp"}}
	tagged = &commands{server: []string{"mcp", "--build-tags", "x"}, hook: []string{"--build-tags", "x"}}
)

func mustEdit(t *testing.T, text []byte, template string, c *commands, remove bool) []byte {
	t.Helper()
	edited, err := edit(text, template, c, remove)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return edited
}

func TestRoundTrip(t *testing.T) {
	documents := []string{
		`{"a":1}`,
		"{\n\t\"a\": 1 // last\n}\n",
		"/* top */ {\n    \"a\": [1, 2,],\n    // tail\n} // end\n",
		"{ // only a comment\n}\n",
		`{"hooks":{"Stop":[{"hooks":[{"command":"x"}]}],"stop":[{"command":"y"} /* y */ ]},"mcpServers":{"é":{}}, "version": 1}`,
		"{\n  \"hooks\": {\n    \"PostToolUse\": [\n      // none yet\n    ]\n  },\n  \"mcpServers\": { /* none */ }\n}",
	}
	cases := map[string][]string{
		"claude/hooks/hooks.json": documents,
		"claude/.mcp.json":        documents,
		"cursor/hooks.json":       {documents[4], "{\n  \"version\": 1,\n  \"hooks\": {\"stop\": [{\"command\": \"y\"}]}\n}\n"},
		"codex/config.toml": {
			"model = \"o\"\n", "model = \"o\"", "# only a comment\n\n",
			"[mcp_servers.other]\nargs = [\n  [\"a\"],\n]\n\n[[profiles]]\nname = \"x\" # mine\n",
		},
	}
	for template, texts := range cases {
		for _, text := range texts {
			for _, original := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
				added := mustEdit(t, []byte(original), template, plain, false)
				changed := mustEdit(t, added, template, tagged, false)
				if !bytes.Contains(added, []byte("hotlint")) || !bytes.Contains(changed, []byte("--build-tags")) {
					t.Errorf("%s into %q gave %q, then %q", template, original, added, changed)
				}
				if again := mustEdit(t, changed, template, plain, false); !bytes.Equal(again, added) {
					t.Errorf("%s: changing the flags back gave\n%q, want\n%q", template, again, added)
				}
				if removed := mustEdit(t, changed, template, plain, true); string(removed) != original {
					t.Errorf("%s: removing gave\n%q, want\n%q", template, removed, original)
				}
			}
		}
	}
}

func TestUsersOwnChanges(t *testing.T) {
	for _, c := range []struct {
		name, template, text string
		remove               bool
		want                 string
	}{
		{
			"a server keeps its variables", "gemini/mcp.json",
			`{"mcpServers": {"hotlint": {"command": "old", "env": {"A": "b", "GOAUTH": "off", "GOPRIVATE": "c"}, "args": []}}}`, false,
			`{"mcpServers": {"hotlint": {"command": "hotlint", "env": {"A": "b", "GOAUTH": "off", "GOPRIVATE": "c"}, "args": ["mcp", "--build-tags", "x"]}}}`,
		},
		{
			"the user's permissions stay", "claude/permissions.json",
			`{"permissions": {"allow": ["mcp__hotlint__autofix", "mcp__hotlint__inspect"]}}`, true,
			`{"permissions": {"allow": ["mcp__hotlint__autofix"]}}`,
		},
		{
			"a shared group keeps its other hook", "claude/hooks/hooks.json",
			"{\"hooks\": {\"Stop\": [{\"hooks\": [ // ours\n{\"command\": \"hotlint hook\"}, {\"command\": \"hotlint hooks\"}]}]}}", true,
			"{\"hooks\": {\"Stop\": [{\"hooks\": [ // ours\n {\"command\": \"hotlint hooks\"}]}]}}",
		},
		{
			"a table keeps its other keys", "codex/config.toml",
			"[mcp_servers.\"hotlint\"]\ncommand = \"old\"\ncwd = \"a\"\n[mcp_servers.hotlint.env]\nargs = \"b\"\n", false,
			"[mcp_servers.\"hotlint\"]\ncommand = \"hotlint\"\nargs = [\"mcp\", \"--build-tags\", \"x\"]\ncwd = \"a\"\n[mcp_servers.hotlint.env]\nargs = \"b\"\n",
		},
		{
			"a table goes with its subtables", "codex/config.toml",
			"[mcp_servers.hotlint]\nargs = [\n  \"mcp\",\n]\n[mcp_servers.hotlint.env]\nA = \"b\"\n# Next.\n[mcp_servers.hotlint2]\n", true,
			"# Next.\n[mcp_servers.hotlint2]\n",
		},
	} {
		if got := mustEdit(t, []byte(c.text), c.template, tagged, c.remove); string(got) != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestTOMLThatLinesCannotEdit(t *testing.T) {
	for _, text := range []string{
		"mcp_servers = { other = { command = \"x\" } }\n",
		"[mcp_servers]\nhotlint = { command = \"old\" }\n",
		"note = '''\n[mcp_servers.hotlint]\n'''\n[mcp_servers.hotlint]\ncommand = \"old\"\n",
	} {
		if got, err := edit([]byte(text), "codex/config.toml", plain, false); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}
