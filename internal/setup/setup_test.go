package setup_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/hooks"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/setup"
	"github.com/hotlint/hotlint/test/testenv"
)

var writtenCommand = regexp.MustCompile(`"(?:command|bash)": (".*hotlint hook.*"),`)

// TestWrittenCommands runs what setup writes through a shell: for a teammate
// without hotlint, and with a stand-in that shows what it was given.
func TestWrittenCommands(t *testing.T) {
	const config = `it's a "b" & c; ` + "`d`" + `\é.yml`
	events := map[string]int{"claude": 8, "codex": 7, "copilot": 6, "gemini": 5, "cursor": 5, "vscode": 5}
	shell, standIn := t.TempDir(), t.TempDir()
	testenv.Check(t, os.Symlink("/bin/sh", filepath.Join(shell, "sh")))
	script := "#!/bin/sh\nread -r line\nprintf '%s\\n' \"$line\" \"$@\"\necho noise >&2\nexit 2\n"
	testenv.Check(t, os.WriteFile(filepath.Join(standIn, "hotlint"), []byte(script), 0o777))

	for _, agent := range setup.Agents {
		if agent.ServerOnly || agent.Name == "opencode" { // they run no shell
			continue
		}
		t.Run(agent.Name, func(t *testing.T) {
			dir := testenv.TempDir(t)
			testenv.WriteFile(t, filepath.Join(dir, config), "")
			changes, err := setup.Plan(&env.Env{Dir: dir}, &agent, &setup.Request{Fix: true, Config: filepath.Join(dir, config)})
			testenv.Check(t, err)
			var commands []string
			for _, change := range changes {
				if strings.Contains(string(change.New), dir) {
					t.Errorf("%s holds an absolute path", change.Path)
				}
				for _, m := range writtenCommand.FindAllSubmatch(change.New, -1) {
					var command string
					testenv.Check(t, json.Unmarshal(m[1], &command))
					commands = append(commands, command)
				}
			}
			if len(commands) != events[agent.Name] || len(slices.Compact(slices.Clone(commands))) != 1 {
				t.Fatalf("the hooks are %q", commands)
			}
			for path, want := range map[string]string{shell: "", shell + ":" + standIn: "{}\nhook\n--fix\n--config\n" + config + "\n"} {
				out := testenv.RunProgram(t, "/bin/sh", dir, []string{"PATH=" + path}, "{}\n", "-c", commands[0])
				if out != (testenv.Output{Stdout: want}) {
					t.Errorf("%s came to %+v, want %q", commands[0], out, want)
				}
			}
		})
	}
}

func TestEveryAgentUndoesItself(t *testing.T) {
	environ := testenv.Env(t)
	for _, scope := range []string{"--user=false", "--user"} {
		dir, home := testenv.TempDir(t), testenv.TempDir(t)
		run := func(args ...string) testenv.Output {
			return testenv.Run(t, dir, append(slices.Clip(environ), "HOME="+home, "XDG_CONFIG_HOME=", "PATH="+home), "", append([]string{"setup", scope}, args...)...)
		}
		if out := run(); !strings.HasPrefix(out.Stdout, "Found no agent") {
			t.Errorf("before set-up: %+v", out)
		}
		// The linked goimports makes its cache directory in any process.
		before := listing(t, dir, home)
		var names []string
		for _, agent := range setup.Agents {
			if !agent.UserOnly || scope == "--user" {
				names = append(names, agent.Name)
			}
		}
		for _, name := range names {
			if out := run(name); out.Status != 0 || !strings.HasPrefix(out.Stdout, "Created") || !strings.Contains(out.Stderr, "not on your PATH") {
				t.Errorf("setup %s %s: %+v", scope, name, out)
			}
			if out := run(name); out.Stdout != "Nothing to change.\n" {
				t.Errorf("setup %s %s again: %+v", scope, name, out)
			}
		}
		if out := run(); strings.Count(out.Stdout, "Found ") != len(names) {
			t.Errorf("after set-up: %+v", out)
		}
		for _, name := range names {
			run(name, "--remove")
		}
		if after := listing(t, dir, home); !slices.Equal(after, before) {
			t.Errorf("setup %s --remove left %q, want %q", scope, after, before)
		}
	}
}

func listing(t *testing.T, roots ...string) (paths []string) {
	t.Helper()
	for _, root := range roots {
		testenv.Check(t, filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		}))
	}
	return paths
}

// TestExtension keeps the Gemini CLI manifest's server equal to what setup writes.
func TestExtension(t *testing.T) {
	var manifest, template struct {
		Servers map[string]struct {
			Command string
			Args    []string
		} `json:"mcpServers"`
	}
	data, err := hooks.Files.ReadFile("gemini/mcp.json")
	testenv.Check(t, err)
	testenv.Check(t, json.Unmarshal(data, &template))
	testenv.Check(t, json.Unmarshal([]byte(testenv.ReadFile(t, filepath.Join(testenv.Root(), "hooks/gemini/gemini-extension.json"))), &manifest))
	if got, want := manifest.Servers["hotlint"], template.Servers["hotlint"]; got.Command != want.Command || !slices.Equal(got.Args, want.Args) {
		t.Errorf("the extension runs %v, want %v", got, want)
	}
}
