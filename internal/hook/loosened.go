package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// An earlier config cannot be inspected with, as its paths start at its place in
// the project. So the ledger shows what a change of it hides: the findings that
// vanish while their lines stay.

// configOf identifies the text of the config that applies to a directory.
func (h *handling) configOf(dir string) textID {
	if h.Options.Config != "" {
		return idOf(readText(h.Options.Config))
	}
	var texts []byte
	if nearest := env.Nearest(dir, api.ConfigNames...); nearest != "" {
		for _, name := range api.ConfigNames {
			texts = append(texts, readText(filepath.Join(nearest, name))...)
		}
	}
	return idOf(texts)
}

// noteConfigs remembers the config of each directory that is new to the ledger.
func (h *handling) noteConfigs() {
	for _, e := range h.Ledger {
		dir := filepath.Dir(e.Path)
		if _, known := h.Configs[dir]; !known {
			h.Configs[dir] = h.configOf(dir)
		}
	}
}

// reconfigured returns the directories of the ledger whose config has changed in this turn.
func (h *handling) reconfigured() map[string]bool {
	changed := map[string]bool{}
	for dir, config := range h.Configs {
		changed[dir] = config != h.configOf(dir)
	}
	return changed
}

// noteVanished keeps an entry for the stop, if the line of its finding is still there.
func (h *handling) noteVanished(e entry) {
	lines := strings.Split("\n"+string(readText(e.Path)), "\n") // from 1
	if e.At.Line >= len(lines) || lines[e.At.Line] != e.Line {
		e.At.Line = slices.Index(lines, e.Line)
	}
	if e.At.Line > 0 && e.Linter != api.Typecheck {
		h.Vanished = append(h.Vanished, api.Finding{Path: e.Path, At: e.At, Linter: e.Linter})
	}
}

// takeVanished returns what the turn's changes of a config hid, but for those that were undone.
func (h *handling) takeVanished() []api.Finding {
	vanished, changed := h.Vanished, h.reconfigured()
	h.Vanished = nil
	return slices.DeleteFunc(vanished, func(f api.Finding) bool { return !changed[filepath.Dir(f.Path)] })
}
