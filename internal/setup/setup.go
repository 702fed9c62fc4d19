// Package setup registers hotlint's MCP server and hooks with coding agents. It
// edits their files in place, and leaves all that is not hotlint's as it was. It
// also makes the link under whose name hotlint stands in for golangci-lint.
package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/hotlint/hotlint/hooks"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// Request says how to register with an agent.
type Request struct {
	User      bool // for all of the user's projects
	Remove    bool
	Fix       bool
	Config    string // resolved, or empty
	BuildTags []string
}

// Change is a file's text before and after. Nil means that there is no file.
type Change struct {
	Path     string
	Old, New []byte
	// private is set for a file of the user's, which may come to hold secrets.
	private bool
	// root is the directory at which the removal of empty ones ends.
	root string
}

// Project returns the directory that project files go to: the repository's
// root, or outside one the working directory.
func Project(e *env.Env) string {
	return cmp.Or(env.Repository(e.Environ, e.Dir), e.Dir)
}

// Plan returns the changes that a request needs, and writes nothing. It fails as
// a whole if any of the agent's files cannot be edited safely.
func Plan(e *env.Env, agent *Agent, req *Request) ([]Change, error) {
	switch {
	case req.User && env.Home(e.Environ) == "":
		return nil, errors.New("--user needs HOME to be set")
	case !req.User && agent.UserOnly:
		return nil, fmt.Errorf("%s reads no MCP servers from a project; use --user", agent.Title)
	case req.Fix && agent.ServerOnly:
		return nil, fmt.Errorf("--fix is for the hook, and %s gets only the MCP server", agent.Title)
	}
	project := Project(e)
	commands, err := newCommands(req, project, installedHotlint(e))
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, f := range agent.files {
		change := Change{Path: env.Resolve(project, agent.existing(filepath.Join(project, f.project))), root: project}
		if req.User {
			change = Change{Path: e.Resolve(agent.existing(agent.userPath(e, f.user))), root: e.Resolve(env.Home(e.Environ)), private: true}
		} else if !env.Within(project, change.Path) {
			return nil, fmt.Errorf("%s leads out of the project, to %s; nothing was changed", f.project, change.Path)
		}
		i := slices.IndexFunc(changes, func(c Change) bool { return c.Path == change.Path })
		if i < 0 {
			if change.Old, err = os.ReadFile(change.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			change.New = change.Old
			i, changes = len(changes), append(changes, change)
		}
		if changes[i].New, err = edit(changes[i].New, f.template, commands, req.Remove); err != nil {
			return nil, fmt.Errorf("cannot edit %s: %w; mend it and try again, nothing was changed", change.Path, err)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return bytes.Equal(c.Old, c.New) }), nil
}

// installedHotlint returns the hotlint on the PATH, or "". One that lies in the
// repository is not for other projects to run.
func installedHotlint(e *env.Env) string {
	path := LookPath(e, "hotlint")
	if root := env.Repository(e.Environ, e.Dir); root != "" && env.Within(root, path) {
		return ""
	}
	return path
}

// Registered reports whether the user's own settings for the agent, or else the
// project's, hold any of hotlint's entries, and whether its hook is among them.
func (a *Agent) Registered(e *env.Env, user bool) (registered, hooked bool) {
	removals, _ := Plan(e, a, &Request{User: user, Remove: true}) // the agent cannot read a broken file either
	return len(removals) > 0, slices.ContainsFunc(removals, func(c Change) bool { return bytes.Contains(c.Old, []byte("hotlint hook")) })
}

// edit adds a template to a file's text or takes it out. It returns nil when
// that leaves nothing.
func edit(raw []byte, name string, commands *commands, remove bool) ([]byte, error) {
	template, err := hooks.Files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	merge := mergeJSON
	switch filepath.Ext(name) {
	case ".toml":
		merge = mergeTOML
	case ".js":
		merge = replacePlugin
	}
	// The parser aliases its input, and the texts are compared afterwards.
	text := source.Normalize(raw)
	edited, err := merge(bytes.Clone(text), commands.fill(source.Normalize(template)), remove)
	switch {
	case err != nil:
		return nil, err
	case bytes.Equal(edited, text):
		return raw, nil
	case len(edited) == 0:
		return nil, nil
	}
	return source.Restore(raw, edited), nil
}

// Apply writes a change.
func (c *Change) Apply() error {
	if c.New == nil {
		err := os.Remove(c.Path)
		for dir := filepath.Dir(c.Path); dir != c.root && env.Within(c.root, dir) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return err
	}
	dirMode, mode := fs.FileMode(0o777), fs.FileMode(0o666)
	if c.private {
		dirMode, mode = 0o700, 0o600
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), dirMode); err != nil {
		return err
	}
	return maybe.WriteFile(c.Path, c.New, mode) // an existing file keeps its mode
}
