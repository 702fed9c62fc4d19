package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

const manualModule = `
-- go.mod --
module example.com/shop

go 1.24
-- .golangci.yml --
version: "2"
linters:
  default: none
  enable: [errcheck, misspell]
-- shop.go --
package shop

func save() error { return nil }

// Close does not recieve.
func Close() {
	save()
}
`

// TestManual runs each example in the command line's manual and the README.
func TestManual(t *testing.T) {
	manual := testenv.ReadFile(t, filepath.Join(testenv.Root(), "docs", "cli.md")) + testenv.ReadFile(t, filepath.Join(testenv.Root(), "README.md"))
	examples := regexp.MustCompile("(?s)```console\n\\$ hotlint (.*?)\n(.*?)```").FindAllStringSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	dir, environ := testenv.Module(t, manualModule), testenv.Env(t)
	for _, example := range examples {
		args, want := example[1], example[2]
		// JSON is laid out for the reader.
		if compact, err := json.Marshal(json.RawMessage(want)); err == nil {
			want = string(compact) + "\n"
		}
		if got := testenv.Run(t, dir, environ, "", strings.Fields(args)...); got.Stdout != want {
			t.Errorf("hotlint %s printed:\n%s%s\nThe manual has:\n%s", args, got.Stdout, got.Stderr, want)
		}
	}
}

const exampleModule = manualModule + `-- main.go --
package shop

func Open() { save() }
`

// shellExample is a pair of regular expressions.
type shellExample struct{ command, prints string }

// shellExamples says what each command in a page's sh blocks must print, the
// first match deciding. Lines that do not run hotlint are left alone.
var shellExamples = []shellExample{
	{`^hotlint setup \w+ --remove`, `Removed \.mcp\.json`},
	{`^hotlint setup \w+ --fix`, `Updated \.claude/settings\.json`},
	{`^hotlint setup`, `Created \.mcp\.json`},
	{`^hotlint suggest-config >`, `(?s)^version: "2".*bodyclose`},
	{`^hotlint check --format sarif >`, `"ruleId":"errcheck"`},
	{`^hotlint check`, `shop\.go:7:6: .*\(errcheck\)`},
	{`\| hotlint hook$`, `main\.go:3:19: .*\(errcheck\)`},
}

// TestShellExamples runs each page's commands in order, as a reader would.
func TestShellExamples(t *testing.T) {
	runsHotlint, redirection := regexp.MustCompile(`^hotlint |\| hotlint `), regexp.MustCompile(`> (\S+)$`)
	for _, page := range []string{"README.md", "docs/agents.md", "docs/cli.md", "docs/config.md"} {
		t.Run(page, func(t *testing.T) {
			dir, environ := testenv.Module(t, exampleModule), testenv.Env(t)
			lines := strings.Split(strings.Join(blocks(t, page, "sh"), ""), "\n")
			if lines = slices.DeleteFunc(lines, func(line string) bool { return !runsHotlint.MatchString(line) }); len(lines) == 0 {
				t.Fatal("the page has no commands")
			}
			for _, line := range lines {
				i := slices.IndexFunc(shellExamples, func(e shellExample) bool { return regexp.MustCompile(e.command).MatchString(line) })
				if i < 0 {
					t.Fatalf("say in shellExamples what %q prints", line)
				}
				line = strings.Replace(line, "| hotlint hook", "| hotlint hook --budget 10m", 1) // for a busy machine
				got := testenv.RunProgram(t, "sh", dir, environ, "", "-c", line)
				if file := redirection.FindStringSubmatch(line); file != nil {
					got.Stdout = testenv.ReadFile(t, filepath.Join(dir, file[1]))
				}
				if got.Status > 1 || !regexp.MustCompile(shellExamples[i].prints).MatchString(got.Stdout) {
					t.Errorf("%s\nended with status %d and printed:\n%s%s", line, got.Status, got.Stdout, got.Stderr)
				}
			}
		})
	}
}

// TestServerEntry starts the MCP server as the pages' mcp.json entry says.
func TestServerEntry(t *testing.T) {
	const session = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"inspect","arguments":{},"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	dir, environ := testenv.Module(t, manualModule), testenv.Env(t)
	for _, page := range []string{"README.md", "docs/mcp.md"} {
		var entry struct {
			MCPServers map[string]struct {
				Command string
				Args    []string
			}
		}
		testenv.Check(t, json.Unmarshal([]byte(blocks(t, page, "json")[0]), &entry))
		server := entry.MCPServers["hotlint"]
		// env finds the command on the test's PATH, as an agent would on its own.
		got := testenv.RunProgram(t, "env", dir, environ, session, append([]string{server.Command}, server.Args...)...)
		if !strings.Contains(got.Stdout, `"at":"shop.go:7:6"`) {
			t.Errorf("the server of %s answered:\n%s%s", page, got.Stdout, got.Stderr)
		}
	}
}

// blocks returns a page's code blocks in one language. There must be some.
func blocks(t *testing.T, page, language string) (found []string) {
	t.Helper()
	text := testenv.ReadFile(t, filepath.Join(testenv.Root(), page))
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, block[1])
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return found
}
