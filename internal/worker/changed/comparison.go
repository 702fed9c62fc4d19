package changed

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
)

// comparison finds the changed lines in the part of a module that one work tree holds.
type comparison struct {
	// named holds the roots of the named paths' work trees, whose revision a call means.
	named      map[string]bool
	root       string // the work tree's, or empty if there is none
	dir        string // the top of that part, where the changes' names start
	overlay    api.Overlay
	scratchDir string
	git        *git.Git // runs in dir
}

// changes compares the files, as the overlay shows them, with the past.
func (c *comparison) changes(ctx context.Context, past baseline) (_ git.Changes, err error) {
	if c.git, err = git.Open(ctx, c.dir, os.Environ()); err != nil {
		return nil, err
	}
	changed, err := c.changesSince(ctx, past)
	if err != nil || past != unstaged || len(changed) > 0 {
		return changed, err
	}
	// With nothing unstaged, issues.new means the last commit.
	return c.changesSince(ctx, baseline{revision: "HEAD~"})
}

func (c *comparison) changesSince(ctx context.Context, past baseline) (git.Changes, error) {
	commits, err := c.commits(ctx, c.git, c.root, past)
	if err != nil {
		return nil, err
	}
	untracked, err := c.git.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	changed, err := c.savedChanges(ctx, commits)
	if err != nil {
		return nil, err
	}
	for _, name := range untracked {
		changed[name] = &git.Change{Whole: true}
	}
	for path, text := range c.overlay.Files {
		if env.Within(c.dir, path) && git.WorkTree(path) == c.root {
			if err := c.applyUnsaved(ctx, commits, changed, filepath.ToSlash(env.Relative(c.dir, path)), text); err != nil {
				return nil, err
			}
		}
	}
	return changed, nil
}

// savedChanges returns those of the tracked files.
func (c *comparison) savedChanges(ctx context.Context, commits []string) (git.Changes, error) {
	patch, err := c.git.Diff(ctx, slices.Concat([]string{"--relative"}, commits, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	changed, err := git.ParsePatch(patch)
	if err != nil || !bytes.Contains(patch, []byte("\nBinary files ")) {
		return changed, err
	}
	// An attribute can make git call source binary. Asking for all files as text
	// would print the true binaries too.
	patch, err = c.git.Diff(ctx, slices.Concat([]string{"--relative", "--text"}, commits, []string{"--", "*.go", "go.mod"})...)
	if err != nil {
		return nil, err
	}
	asText, err := git.ParsePatch(patch)
	maps.Copy(changed, asText)
	return changed, err
}

// applyUnsaved gives a file the change that git would see once it was saved.
func (c *comparison) applyUnsaved(ctx context.Context, commits []string, changed git.Changes, name string, text []byte) error {
	oldName := name
	if saved := changed[name]; saved != nil {
		if oldName = saved.OldName; oldName == "" {
			saved.Whole = true
			return nil
		}
	}
	stage := ":0"
	if len(commits) > 0 {
		stage = commits[0]
	}
	blob := stage + ":./" + oldName
	old, ok := c.git.Blobs(ctx, blob)[blob]
	if !ok { // it is not in the past, so it is new unless git ignores it
		if ignored, err := c.git.Ignores(ctx, "./"+name); ignored || err != nil {
			return err
		}
		changed[name] = &git.Change{Whole: true}
		return nil
	}
	if len(commits) == 2 { // a range does not look at the work tree
		return nil
	}
	unsaved, err := c.diffTexts(ctx, old, text)
	if delete(changed, name); unsaved != nil {
		changed[name] = unsaved
	}
	return err
}

// diffTexts compares two texts with git, whose choice among equally short
// patches decides which lines are new. It returns nil if they are the same.
func (c *comparison) diffTexts(ctx context.Context, before, after []byte) (*git.Change, error) {
	dir, err := os.MkdirTemp(c.scratchDir, "diff")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string][]byte{"old": before, "new": after} {
		if err := os.WriteFile(filepath.Join(dir, name), source.Normalize(text), 0o600); err != nil {
			return nil, err
		}
	}
	patch, err := c.git.In(dir).Diff(ctx, "--no-index", "--text", "--", "old", "new")
	if !git.AnsweredNo(err) {
		return nil, err
	}
	changed, err := git.ParsePatch(patch)
	return changed["new"], err
}
