package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A tool gets ready at a site, which is not timed, and returns the part that is.
type tool func(context.Context, *site) (asker, error)

// An asker has a tool look at the site after a change.
type asker func(context.Context, *change) (answer, error)

type answer struct {
	text   string // must hold the change's proof
	maxRSS int64  // of a process that has ended, in bytes
}

func (a answer) hasCompileError() bool { return strings.Contains(a.text, "(typecheck)") }

// object is a JSON message of some protocol.
type object = map[string]any

// execute runs a program for which status 1 means that it has findings.
func execute(cmd *exec.Cmd) (answer, error) {
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return answer{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, out)
	}
	return answer{string(out), maxRSS(cmd.ProcessState)}, nil
}

// process is a tool that starts anew each time.
func process(args func(*site) []string) tool {
	return func(_ context.Context, s *site) (asker, error) {
		return func(ctx context.Context, _ *change) (answer, error) {
			args := args(s)
			return execute(s.command(ctx, args[0], args[1:]...))
		}, nil
	}
}

func hotlint(command ...string) tool {
	return process(func(s *site) []string { return append([]string{s.hotlint}, s.checkArguments(command...)...) })
}

func (s *site) checkArguments(command ...string) []string {
	dirs, recursive := s.scope()
	return slices.Concat(command, []string{fmt.Sprint("--no-recurse=", !recursive)}, dirs)
}

func golangciLint(flags ...string) tool {
	return process(func(s *site) []string { return slices.Concat([]string{s.golangci}, s.runArguments(), flags) })
}

// runThroughLink is hotlint in golangci-lint's place.
var runThroughLink = process(func(s *site) []string { return append([]string{s.link}, s.runArguments()...) })

func (s *site) runArguments() []string {
	patterns := append([]string{s.packageDir()}, s.alsoLookAt...)
	if s.whole {
		patterns = s.patterns()
	}
	return append([]string{
		"run", "--allow-parallel-runners", "--timeout=0", "--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false",
	}, patterns...)
}

// fixing makes a tool's answer the file that it leaves.
func fixing(fixer tool) tool {
	return func(ctx context.Context, s *site) (asker, error) {
		ask, err := fixer(ctx, s)
		return func(ctx context.Context, c *change) (answer, error) {
			a, err := ask(ctx, c)
			if err != nil {
				return a, err
			}
			text, err := os.ReadFile(c.path)
			return answer{string(text), a.maxRSS}, err
		}, err
	}
}

// hook plays one session of Claude Code.
func hook(_ context.Context, s *site) (asker, error) {
	session := fmt.Sprint(serial())
	return func(ctx context.Context, c *change) (answer, error) {
		event, err := json.Marshal(object{
			"hook_event_name": "PostToolUse", "session_id": session, "cwd": s.root, "tool_name": "Write",
			"tool_input":    object{"file_path": c.path, "content": c.after},
			"tool_response": object{"type": "update", "originalFile": c.before},
		})
		if err != nil {
			return answer{}, err
		}
		cmd := s.command(ctx, s.hotlint, "hook", "--budget=10m")
		cmd.Stdin = bytes.NewReader(event)
		return execute(cmd)
	}, nil
}

// idleHook tells the hook of an edit that is none of its business.
func idleHook(ctx context.Context, s *site) (asker, error) {
	// A session's first event starts the daemon, where there is to be one.
	if _, err := execute(s.command(ctx, s.hotlint, "linters")); err != nil {
		return nil, err
	}
	ask, err := hook(ctx, s)
	return func(ctx context.Context, _ *change) (answer, error) {
		a, err := ask(ctx, &change{path: filepath.Join(s.root, "README.md"), before: "old", after: "new"})
		if err == nil && strings.TrimSpace(a.text) != "" {
			err = fmt.Errorf("the hook should be silent, and said %s", a.text)
		}
		return a, err
	}, err
}
