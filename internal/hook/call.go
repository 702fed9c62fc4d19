package hook

import (
	"encoding/json"
	"path/filepath"
	"regexp"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
)

// Claude Code's subagents share one MCP server, which cannot tell that a caller
// works in a worktree. The hook can, and adds it to the call's arguments.

// ownTool matches the names that Claude Code gives to hotlint's tools.
var ownTool = regexp.MustCompile(`^mcp__(plugin_hotlint_)?hotlint__`)

// arguments are a tool's, each as the model wrote it.
type arguments map[string]json.RawMessage

func argumentsIn(payload []byte) arguments {
	var call struct {
		Input arguments `json:"tool_input"`
	}
	if decode(source.Normalize(payload), &call); call.Input == nil {
		return arguments{}
	}
	return call.Input
}

// callReply points a call at the worktree that its caller is in, if there is one.
func (e *Event) callReply(environ []string) []byte {
	root := worktreeOf(environ, e.Dir)
	if root == "" {
		return nil
	}
	e.Arguments["checkout"], _ = json.Marshal(root) // a string always encodes
	return encode(reply{Specific: &specific{Event: "PreToolUse", Input: e.Arguments}})
}

// worktreeOf returns the root of the linked worktree that holds a directory, or "".
func worktreeOf(environ []string, dir string) string {
	root := env.Repository(environ, dir)
	// Unlike a submodule, it shares a directory with another checkout.
	if root == "" || !env.Exists(filepath.Join(git.Dir(root), "commondir")) {
		return ""
	}
	return root
}
