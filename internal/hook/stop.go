package hook

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
)

// prompt begins a turn, unless the prompt is part of the one that is under way.
func (h *handling) prompt(ctx context.Context) {
	repeated := h.event.PromptID != "" && h.event.PromptID == h.PromptID
	if h.PromptID = h.event.PromptID; !repeated && !h.Delegating {
		h.begin(ctx)
	}
}

// begin starts a turn: whatever changed since the last one is somebody else's.
func (h *handling) begin(ctx context.Context) {
	h.Start, h.Blind = h.recordStart(ctx)
	h.Delegating = false
	clear(h.Batch)
	clear(h.Configs)
	h.noteConfigs()
	for path, file := range h.Files {
		if file.Latest != idOf(readText(path)) {
			delete(h.Files, path)
		} else if file.Unswept != nil && h.Start.holds(path) {
			h.Start.Files[path] = *file.Unswept // the last turn ended without a sweep
		}
	}
	h.dropUnusedTexts()
}

// stop sweeps the turn's changes. It returns the text about what they left, and
// whether the agent is to be held back for it.
func (h *handling) stop(ctx context.Context) (text string, hold bool) {
	if h.Delegating = h.event.Delegating; h.Delegating {
		return "", false // their work is half done, and another stop follows it
	}
	h.takeOver(ctx)
	base := h.changes(ctx)
	if h.sharesCheckout() {
		maps.DeleteFunc(base, func(path string, _ earlier) bool { return h.Files[path] == nil })
	}
	// What is the agent's from before the turnStart is looked at again, as is
	// what a changed config may hide.
	reconfigured := h.reconfigured()
	for _, e := range h.Ledger {
		if _, ok := base[e.Path]; !ok && (e.Status != old && e.Status != closed || reconfigured[filepath.Dir(e.Path)]) {
			base[e.Path] = earlier{text: readText(e.Path)}
		}
	}

	said := slices.Clone(h.Said)
	if h.Blind != "" {
		h.warnOnce("hotlint cannot see edits made through the shell: " + h.Blind)
	}
	var m message
	if len(base)+len(h.Vanished) > 0 {
		m = h.sweep(ctx, base)
	}
	if silenced := h.silencedText(m); silenced != "" {
		h.forUser = append(h.forUser, silenced)
	}
	hold = len(m.fresh)+len(m.left)+len(m.silenced)+len(m.vanished) > 0
	if len(h.warnings) > 0 && !h.event.reachesUser() && !h.event.Continued {
		hold = true // only the model can tell the user, and there may be no further edit
	}
	if !hold && !h.event.reachesUser() {
		h.Said = said // they are kept for the next edit
	}
	return h.compose(m), hold
}

// sweep reviews the changes since a baseline, makes the fixes that waited, and ends the turn.
func (h *handling) sweep(ctx context.Context, base baseline) message {
	h.Reviewed = ""
	r := h.newSweep(base)
	err := r.run(ctx, false)
	var fixed []fix.Change
	if err == nil && h.Fix {
		fixed, err = r.fix(ctx, h.asEdited())
	}
	if err != nil {
		h.cannotCheck(err.Error())
		return message{fixed: fixed}
	}
	m := r.close()
	m.fixed = fixed
	r.record()
	m.vanished = h.takeVanished()
	if err := r.exposeDirectives(ctx, &m); err != nil {
		h.cannotCheck(err.Error())
	}
	h.endTurn(ctx, r)
	return m
}

// asEdited returns the files that are as the agent's edit tools left them. Any
// other change may be the user's.
func (h *handling) asEdited() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.Files)), func(path string) bool { return h.Files[path].Latest != idOf(readText(path)) })
}

// newSweep prepares the review of changed units and of their importers.
func (h *handling) newSweep(base baseline) *review {
	r := h.newReview(base)
	r.request.Importers = true
	for path := range base {
		// A package that is gone cannot be named, so its whole module stands in for its importers.
		if dir := filepath.Dir(path); isGo(path) && !baseline(nil).holds(dir) && moduleRoot(dir) != "" {
			r.modules, r.request.Recursive = append(r.modules, moduleRoot(dir)), true
		}
	}
	return r
}

// close takes what there is to say at a stop. An agent that was just held back
// hears only of compile errors here, and what else is new by then is kept for its
// next turn. No finding holds it back twice.
func (r *review) close() (m message) {
	holds := func(e *entry) bool { return !e.Guess && (!r.event.Continued || e.Linter == api.Typecheck) }
	m.fresh = r.take(closed, func(e *entry) bool { return e.untold() && holds(e) })
	m.left = r.take(closed, func(e *entry) bool { return e.Status == told && holds(e) })
	if r.event.Continued {
		return m
	}
	m.guessed = r.take(closed, (*entry).untold)
	m.fromFix = r.take(closed, func(e *entry) bool { return e.Status == fromFix })
	r.take(closed, func(e *entry) bool { return e.Status == told })
	return m
}

// endTurn makes the swept code the baseline, unless the sweep has to be repeated,
// as a subagent's is by its parent.
func (h *handling) endTurn(ctx context.Context, r *review) {
	if r.unfinished() {
		h.noteOnce("hotlint: the check of this turn's changes is still running; its findings will come at the next stop.")
	}
	if r.unfinished() || h.event.Parent != "" || slices.ContainsFunc(slices.Collect(maps.Keys(r.base)), func(path string) bool { return !r.settled(path) }) {
		for path, before := range r.base {
			file := h.edited(path)
			file.Latest, file.Unswept = h.keep(readText(path)), &version{h.keep(before.text), before.guess}
		}
	} else {
		for _, file := range h.Files {
			file.Unswept, file.Fixes = nil, nil
		}
	}
	h.begin(ctx)
}
