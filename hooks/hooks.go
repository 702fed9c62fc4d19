// Package hooks holds each agent's ready-made configuration, which hotlint setup
// merges into the agent's own files.
//
// The claude directory is also a Claude Code plugin, and the gemini directory a
// Gemini CLI extension.
package hooks

import "embed"

// Files holds the configuration under the names that it has in this directory.
//
//go:embed claude/hooks claude/.mcp.json claude/permissions.json amp cline codex copilot cursor gemini kiro opencode vscode windsurf zed
var Files embed.FS
