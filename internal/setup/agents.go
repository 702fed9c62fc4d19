package setup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
)

// Agent is a coding agent that hotlint can be registered with.
type Agent struct {
	Name, Title string
	// Next is what the user still has to do in the agent.
	Next string
	// OnlyAtRoot is set for an agent that ignores the project's settings when it is started in a subdirectory.
	OnlyAtRoot bool
	// UserOnly is set for one that has no settings in a project, and ServerOnly for one that gets no hook.
	UserOnly, ServerOnly bool
	program              string
	// jsonc is set for one that may keep its settings in a .jsonc in place of a .json.
	jsonc bool
	// files are relative to the project or to the home directory.
	files []file
}

// file is where one template of package hooks belongs.
type file struct{ template, project, user string }

// Agents lists the agents in the order that they are shown.
var Agents = []Agent{{
	Name: "claude", Title: "Claude Code", program: "claude", OnlyAtRoot: true,
	Next: "Start a new session, trust the folder, and approve the hotlint server if asked.",
	files: []file{
		{"claude/.mcp.json", ".mcp.json", ".claude.json"},
		{"claude/hooks/hooks.json", ".claude/settings.json", ".claude/settings.json"},
		{"claude/permissions.json", ".claude/settings.json", ".claude/settings.json"},
	},
}, {
	Name: "codex", Title: "Codex", program: "codex",
	Next: "Start a new session in a trusted project, and trust the hooks in /hooks.",
	files: []file{
		{"codex/config.toml", ".codex/config.toml", ".codex/config.toml"},
		{"codex/hooks.json", ".codex/hooks.json", ".codex/hooks.json"},
	},
}, {
	Name: "gemini", Title: "Gemini CLI", program: "gemini", OnlyAtRoot: true,
	Next: "Start a new session in a trusted folder.",
	files: []file{
		{"gemini/mcp.json", ".gemini/settings.json", ".gemini/settings.json"},
		{"gemini/hooks/hooks.json", ".gemini/settings.json", ".gemini/settings.json"},
	},
}, {
	Name: "cursor", Title: "Cursor", program: "cursor",
	Next: "Enable the hotlint server in Cursor's MCP settings.",
	files: []file{
		{"cursor/mcp.json", ".cursor/mcp.json", ".cursor/mcp.json"},
		{"cursor/hooks.json", ".cursor/hooks.json", ".cursor/hooks.json"},
	},
}, {
	Name: "copilot", Title: "Copilot CLI", program: "copilot",
	Next: "Start a new session in a trusted folder.",
	files: []file{
		{"copilot/mcp.json", ".github/mcp.json", ".copilot/mcp-config.json"},
		{"copilot/hooks.json", ".github/hooks/hotlint.json", ".copilot/hooks/hotlint.json"},
	},
}, {
	Name: "vscode", Title: "VS Code", program: "code",
	Next: "Start a new chat, and trust the hotlint server when asked.",
	files: []file{
		{"vscode/mcp.json", ".vscode/mcp.json", vscodeProfile + "mcp.json"},
		{"vscode/hooks.json", ".github/hooks/hotlint-vscode.json", ".copilot/hooks/hotlint-vscode.json"},
	},
}, {
	Name: "opencode", Title: "OpenCode", program: "opencode", jsonc: true,
	Next: "Start a new session.",
	files: []file{
		{"opencode/opencode.json", "opencode.json", ".config/opencode/opencode.json"},
		{"opencode/hotlint.js", ".opencode/plugins/hotlint.js", ".config/opencode/plugins/hotlint.js"},
	},
}, {
	Name: "cline", Title: "Cline", program: "cline", UserOnly: true, ServerOnly: true,
	Next:  "Start a new task.",
	files: []file{{"cline/mcp.json", "", ".cline/data/settings/cline_mcp_settings.json"}},
}, {
	Name: "windsurf", Title: "Windsurf", program: "windsurf", UserOnly: true, ServerOnly: true,
	Next:  "Refresh the MCP servers in Cascade.",
	files: []file{{"windsurf/mcp.json", "", ".codeium/windsurf/mcp_config.json"}},
}, {
	Name: "kiro", Title: "Kiro", program: "kiro", ServerOnly: true,
	Next:  "Start a new chat.",
	files: []file{{"kiro/mcp.json", ".kiro/settings/mcp.json", ".kiro/settings/mcp.json"}},
}, {
	Name: "zed", Title: "Zed", program: "zed", ServerOnly: true,
	Next:  "Start a new thread in a trusted project.",
	files: []file{{"zed/mcp.json", ".zed/settings.json", ".config/zed/settings.json"}},
}, {
	Name: "amp", Title: "Amp", program: "amp", ServerOnly: true, jsonc: true,
	Next:  "Start a new thread. A project's server first needs: amp mcp approve hotlint",
	files: []file{{"amp/mcp.json", ".amp/settings.json", ".config/amp/settings.json"}},
}}

const vscodeProfile = ".config/Code/User/"

// Names returns the agents' names.
func Names() []string {
	var names []string
	for _, agent := range Agents {
		names = append(names, agent.Name)
	}
	return names
}

// Find returns the agent of a name.
func Find(name string) (*Agent, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return nil, fmt.Errorf("unknown agent %q; choose one of %s", name, strings.Join(Names(), ", "))
	}
	return &Agents[i], nil
}

// userPath returns where an agent keeps a file that by default lies in the home directory.
func (a *Agent) userPath(e *env.Env, name string) string {
	type move struct{ prefix, dir string }
	moves := []move{
		{".claude/", e.Getenv("CLAUDE_CONFIG_DIR")},
		{".codex/", e.Getenv("CODEX_HOME")},
		{".config/", e.Getenv("XDG_CONFIG_HOME")},
	}
	switch {
	case a.Name == "claude":
		moves = append(moves, move{"", e.Getenv("CLAUDE_CONFIG_DIR")})
	case a.Name == "gemini":
		moves = []move{{"", e.Getenv("GEMINI_CLI_HOME")}}
	case a.Name == "copilot":
		moves = []move{{".copilot/", e.Getenv("COPILOT_HOME")}}
	case a.Name == "vscode" && runtime.GOOS == "darwin":
		moves = []move{{".config/", filepath.Join(env.Home(e.Environ), "Library", "Application Support")}}
	case (a.Name == "vscode" || a.Name == "zed") && runtime.GOOS == "windows":
		moves = []move{{".config/", e.Getenv("APPDATA")}}
	}
	for _, m := range moves {
		if rest, ok := strings.CutPrefix(name, m.prefix); ok && m.dir != "" {
			return filepath.Join(m.dir, rest)
		}
	}
	return filepath.Join(env.Home(e.Environ), name)
}

// existing returns the .jsonc that the agent reads in place of a missing .json, or else the path.
func (a *Agent) existing(path string) string {
	if a.jsonc && !env.Exists(path) && env.Exists(path+"c") {
		return path + "c"
	}
	return path
}

// Detected reports whether the agent is on the PATH or has settings for the
// user or the project.
func (a *Agent) Detected(e *env.Env) bool {
	if LookPath(e, a.program) != "" {
		return true
	}
	for _, f := range a.files {
		paths := []string{a.existing(a.userPath(e, f.user))}
		if !a.UserOnly {
			paths = append(paths, a.existing(filepath.Join(Project(e), f.project)))
		}
		for _, path := range paths {
			// A directory named for the agent is evidence too.
			if dir := filepath.Dir(path); env.Exists(path) || filepath.Base(dir) == "."+a.Name && env.Exists(dir) {
				return true
			}
		}
	}
	return false
}

// LookPath returns where the caller's PATH leads for a program, or "".
func LookPath(e *env.Env, program string) string {
	for _, dir := range filepath.SplitList(e.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(e.Resolve(dir), program)); err == nil {
			return path
		}
	}
	return ""
}
