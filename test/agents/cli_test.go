package agents

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/test/testenv"
)

// A cli is how one agent is started, and what it calls its tools. Paths are absolute.
type cli struct {
	name string // of its program, and for hotlint setup
	// start points the agent at a model, and returns its arguments and variables.
	start func(s *session, url string) (args, environ []string)
	// ended is set for an agent that goes on after its command, in sessions that hold it back once.
	ended    func(s *session) bool
	read     func(path string) call
	edit     func(path, old, text string) call // of whole lines
	create   func(path, text string) call
	shell    func(command string) call
	mcp      func(tool string, arguments object) call
	delegate func(conversation string) call
}

func use(tool string, arguments object) call { return call{tool: tool, arguments: arguments} }

// with returns the call with one more argument.
func (c call) with(name string, value any) call {
	c.arguments[name] = value
	return c
}

const madeUpKey = "no-key"

var claude = cli{
	name: "claude",
	start: func(_ *session, url string) ([]string, []string) {
		return []string{"-p", prompt("main"), "--permission-mode", "acceptEdits", "--allowedTools", "Agent,Bash,EnterWorktree,mcp__hotlint"},
			[]string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + madeUpKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	},
	read: func(path string) call { return use("Read", object{"file_path": path}) },
	edit: func(path, old, text string) call {
		return use("Edit", object{"file_path": path, "old_string": old, "new_string": text})
	},
	create: func(path, text string) call { return use("Write", object{"file_path": path, "content": text}) },
	shell:  func(command string) call { return use("Bash", object{"command": command}) },
	mcp:    func(tool string, arguments object) call { return use("mcp__hotlint__"+tool, arguments) },
	delegate: func(name string) call {
		return use("Agent", object{"subagent_type": "general-purpose", "description": name, "prompt": prompt(name), "run_in_background": false})
	},
}

func codexShell(command string) call {
	return use("exec_command", object{"cmd": command, "login": false, "yield_time_ms": 30000})
}

func codexPatch(header, removed, added string) call {
	patch := "*** Begin Patch\n" + header + "\n"
	for line := range strings.Lines(removed) {
		patch += "-" + line
	}
	for line := range strings.Lines(added) {
		patch += "+" + line
	}
	return call{tool: "apply_patch", text: patch + "*** End Patch\n"}
}

var codex = cli{
	name: "codex",
	start: func(s *session, url string) ([]string, []string) {
		// Later models reach their tools only through JavaScript. The sandbox makes a .git
		// in each directory that it may write to, which in /tmp would mislead every other test.
		testenv.WriteFile(s.t, filepath.Join(s.home(), ".codex/config.toml"), fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
[sandbox_workspace_write]
exclude_slash_tmp = true
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
base_url = %q
[projects.%q]
trust_level = "trusted"
`, url+"/v1", s.dir))
		return []string{
			"exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust",
			"--config", `mcp_servers.hotlint.tools.autofix.approval_mode="approve"`, prompt("main"),
		}, []string{"SCRIPTED_KEY=" + madeUpKey}
	},
	read:   func(path string) call { return codexShell("cat " + path) },
	edit:   func(path, old, text string) call { return codexPatch("*** Update File: "+path+"\n@@", old, text) },
	create: func(path, text string) call { return codexPatch("*** Add File: "+path, "", text) },
	shell:  codexShell,
	mcp: func(tool string, arguments object) call {
		return call{namespace: "mcp__hotlint", tool: tool, arguments: arguments}
	},
}

var gemini = cli{
	name: "gemini",
	start: func(s *session, url string) ([]string, []string) {
		testenv.WriteFile(s.t, filepath.Join(s.home(), ".gemini/trustedFolders.json"), marshal(object{s.dir: "TRUST_FOLDER"}))
		testenv.WriteFile(s.t, filepath.Join(s.home(), ".gemini/settings.json"), marshal(object{
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy":  object{"usageStatisticsEnabled": false},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		}))
		return []string{"--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt("main")},
			[]string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + madeUpKey}
	},
	read: func(path string) call { return use("read_file", object{"file_path": path}) },
	edit: func(path, old, text string) call {
		return use("replace", object{"file_path": path, "old_string": old, "new_string": text, "instruction": "Replace it."})
	},
	create: func(path, text string) call { return use("write_file", object{"file_path": path, "content": text}) },
	shell:  func(command string) call { return use("run_shell_command", object{"command": command}) },
	mcp:    func(tool string, arguments object) call { return use("mcp_hotlint_"+tool, arguments) },
}

var copilot = cli{
	name: "copilot",
	start: func(_ *session, url string) ([]string, []string) {
		return []string{"--trust-folder", "--allow-all-tools", "-p", prompt("main")}, []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4.5",
			"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey, "COPILOT_PROVIDER_WIRE_API=completions",
		}
	},
	read: func(path string) call { return use("view", object{"path": path}) },
	edit: func(path, old, text string) call {
		return use("edit", object{"path": path, "old_str": old, "new_str": text})
	},
	create: func(path, text string) call { return use("create", object{"path": path, "file_text": text}) },
	shell:  func(command string) call { return use("bash", object{"command": command, "description": "A command."}) },
	mcp:    func(tool string, arguments object) call { return use("hotlint-"+tool, arguments) },
	delegate: func(name string) call {
		return use("task", object{"agent_type": "general-purpose", "name": name, "description": name, "prompt": prompt(name), "mode": "sync"})
	},
}

var opencode = cli{
	name: "opencode",
	start: func(s *session, url string) ([]string, []string) {
		testenv.WriteFile(s.t, filepath.Join(s.home(), ".config/opencode/opencode.json"), marshal(object{
			"autoupdate": false, "share": "disabled", "model": "scripted/model",
			"provider": object{"scripted": object{
				"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": madeUpKey}, "models": object{"model": object{}},
			}},
		}))
		settings := []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true",
		}
		// On its own, run exits before the plugin has checked the turn. Its server lives on, as under its terminal interface.
		server := s.command(settings, "serve", "--hostname", "127.0.0.1", "--port", "0")
		output, err := server.StdoutPipe()
		testenv.Check(s.t, err)
		testenv.Check(s.t, server.Start())
		s.t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if _, address, ok := strings.Cut(lines.Text(), "listening on "); ok {
				return []string{"run", "--attach", address, "--dir", s.dir, "--title", "scripted", prompt("main")}, settings
			}
		}
		s.t.Fatal("OpenCode's server did not start")
		return nil, nil
	},
	ended: func(s *session) bool { return strings.Contains(s.events(), `"stop_hook_active":true`) },
	read:  func(path string) call { return use("read", object{"filePath": path}) },
	edit: func(path, old, text string) call {
		return use("edit", object{"filePath": path, "oldString": old, "newString": text})
	},
	create: func(path, text string) call { return use("write", object{"filePath": path, "content": text}) },
	shell:  func(command string) call { return use("bash", object{"command": command, "description": "A command."}) },
	mcp:    func(tool string, arguments object) call { return use("hotlint_"+tool, arguments) },
	delegate: func(name string) call {
		return use("task", object{"subagent_type": "general", "description": name, "prompt": prompt(name)})
	},
}
