package hook

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
)

// begin starts a turn: whatever changed since the last one is somebody else's.
func (h *handling) begin(ctx context.Context) {
	h.Start = h.recordStart(ctx)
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
	base := h.changes(ctx)
	// What is the agent's from before the turnStart is looked at again.
	for _, e := range h.Ledger {
		if _, ok := base[e.Path]; !ok && e.Status != old && e.Status != closed {
			base[e.Path] = earlier{text: readText(e.Path)}
		}
	}
	if len(base) == 0 {
		return "", false
	}

	said := slices.Clone(h.Said)
	h.Reviewed = ""
	var m message
	r := h.newSweep(base)
	if err := r.run(ctx, false); err != nil {
		h.cannotCheck(err.Error())
	} else {
		m = r.close()
		r.record()
		h.endTurn(ctx, r)
	}
	hold = len(m.fresh)+len(m.left) > 0
	if len(h.warnings) > 0 && !h.event.reachesUser() && !h.event.Continued {
		hold = true // only the model can tell the user, and there may be no further edit
	}
	if !hold && !h.event.reachesUser() {
		h.Said = said // they are kept for the next edit
	}
	return h.compose(m), hold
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
// hears nothing, and what is new by then is kept for its next turn.
func (r *review) close() (m message) {
	if r.event.Continued {
		return m
	}
	m.atStop = true
	untold := func(e *entry) bool { return e.Status == owed || e.Status == waiting }
	m.fresh = r.take(closed, func(e *entry) bool { return untold(e) && !e.Guess })
	m.left = r.take(closed, func(e *entry) bool { return e.Status == told && !e.Guess })
	m.guessed = r.take(closed, untold)
	m.fromFix = r.take(closed, func(e *entry) bool { return e.Status == fromFix })
	r.take(closed, func(e *entry) bool { return e.Status == told })
	return m
}

// endTurn makes the swept code the baseline, unless the sweep has to be repeated.
func (h *handling) endTurn(ctx context.Context, r *review) {
	if r.unfinished() {
		h.noteOnce("hotlint: the check of this turn's changes is still running; its findings will come at the next stop.")
	}
	if r.unfinished() || slices.ContainsFunc(slices.Collect(maps.Keys(r.base)), func(path string) bool { return !r.settled(path) }) {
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
