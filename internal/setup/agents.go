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
	program    string
	// files are relative to the project or to the home directory.
	files []file
}

// file is where one template of package hooks belongs.
type file struct{ template, project, user string }

// Agents lists the agents in the order that they are shown.
var Agents = []Agent{
	{"claude", "Claude Code", "Start a new session, trust the folder, and approve the hotlint server if asked.", true, "claude", []file{
		{"claude/.mcp.json", ".mcp.json", ".claude.json"},
		{"claude/hooks/hooks.json", ".claude/settings.json", ".claude/settings.json"},
		{"claude/permissions.json", ".claude/settings.json", ".claude/settings.json"},
	}},
	{"codex", "Codex", "Start a new session in a trusted project, and trust the hooks in /hooks.", false, "codex", []file{
		{"codex/config.toml", ".codex/config.toml", ".codex/config.toml"},
		{"codex/hooks.json", ".codex/hooks.json", ".codex/hooks.json"},
	}},
	{"gemini", "Gemini CLI", "Start a new session in a trusted folder.", true, "gemini", []file{
		{"gemini/mcp.json", ".gemini/settings.json", ".gemini/settings.json"},
		{"gemini/hooks/hooks.json", ".gemini/settings.json", ".gemini/settings.json"},
	}},
	{"cursor", "Cursor", "Enable the hotlint server in Cursor's MCP settings.", false, "cursor", []file{
		{"cursor/mcp.json", ".cursor/mcp.json", ".cursor/mcp.json"},
		{"cursor/hooks.json", ".cursor/hooks.json", ".cursor/hooks.json"},
	}},
	{"copilot", "Copilot CLI", "Start a new session in a trusted folder.", false, "copilot", []file{
		{"copilot/mcp.json", ".github/mcp.json", ".copilot/mcp-config.json"},
		{"copilot/hooks.json", ".github/hooks/hotlint.json", ".copilot/hooks/hotlint.json"},
	}},
	{"vscode", "VS Code", "Start a new chat, and trust the hotlint server when asked.", false, "code", []file{
		{"vscode/mcp.json", ".vscode/mcp.json", vscodeProfile + "mcp.json"},
		{"vscode/hooks.json", ".github/hooks/hotlint-vscode.json", ".copilot/hooks/hotlint-vscode.json"},
	}},
}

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
	case a.Name == "vscode" && runtime.GOOS == "windows":
		moves = []move{{".config/", e.Getenv("APPDATA")}}
	}
	for _, m := range moves {
		if rest, ok := strings.CutPrefix(name, m.prefix); ok && m.dir != "" {
			return filepath.Join(m.dir, rest)
		}
	}
	return filepath.Join(env.Home(e.Environ), name)
}

// Detected reports whether the agent is on the PATH or has settings for the
// user or the project.
func (a *Agent) Detected(e *env.Env) bool {
	if LookPath(e, a.program) != "" {
		return true
	}
	for _, f := range a.files {
		paths := []string{a.userPath(e, f.user), filepath.Join(Project(e), f.project)}
		// A directory named for the agent is evidence too.
		for _, path := range paths {
			if dir := filepath.Dir(path); filepath.Base(dir) == "."+a.Name {
				paths = append(paths, dir)
			}
		}
		if slices.ContainsFunc(paths, env.Exists) {
			return true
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
