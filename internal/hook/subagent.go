package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// reportToParent leaves word that a subagent has edits for its parent to take
// over. It takes no lock, since the parent waits for the subagent's.
func (h *handling) reportToParent() error {
	if h.event.Parent == "" || len(h.Files) == 0 {
		return nil
	}
	parent, err := h.Hook.store(h.event.Parent)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(parent.dir, subagentsDir), 0o700); err != nil {
		return err
	}
	return parent.write(filepath.Join(subagentsDir, filepath.Base(h.dir)), nil)
}

// takeOver makes the edits of the session's subagents its own. What they were
// told stays in their ledgers, so this session hears in full what they left.
func (h *handling) takeOver(ctx context.Context) {
	reports, _ := os.ReadDir(filepath.Join(h.dir, subagentsDir)) // there is none without subagents
	for _, report := range reports {
		if err := h.takeOverFrom(ctx, report.Name()); err != nil {
			h.warnOnce("hotlint cannot check a subagent's edits: " + err.Error())
		}
	}
}

func (h *handling) takeOverFrom(ctx context.Context, name string) error {
	subagent, err := store{filepath.Join(filepath.Dir(h.dir), name)}.lock(ctx)
	if errors.Is(err, os.ErrNotExist) { // it was pruned
		return nil
	} else if err != nil {
		return err
	}
	defer subagent.unlock()
	keep := func(id textID) textID { return h.keep(subagent.text(id)) }
	for path, theirs := range subagent.Files {
		if theirs.Unswept == nil {
			continue
		}
		file := h.edited(path)
		if file.Unswept == nil {
			file.Unswept = &version{keep(theirs.Unswept.Text), theirs.Unswept.Guess}
		}
		if file.Latest != idOf(readText(path)) {
			file.Latest = keep(theirs.Latest)
		}
		for _, made := range theirs.Fixes {
			file.Fixes = append(file.Fixes, madeFix{keep(made.Old), keep(made.New), true})
		}
		delete(subagent.Files, path) // or its text would pass for another session's
	}
	clear(subagent.Batch)
	return errors.Join(subagent.save(), os.Remove(filepath.Join(h.dir, subagentsDir, name)))
}

// sharesCheckout reports whether the session is a subagent's that has no worktree
// to itself. A shell edit there may be anybody's, and is left to the parent.
func (h *handling) sharesCheckout() bool {
	if h.event.Parent == "" {
		return false
	}
	parent, err := h.Hook.store(h.event.Parent)
	if err != nil {
		return true
	}
	start := parent.read().Start
	root := worktreeOf(h.Options.Env, h.event.Dir)
	return start == nil || root == "" || root == start.Root
}
