package hook

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// afterEdit returns the text about what an edit brought about, unless that can
// wait for the end of its batch.
func (h *handling) afterEdit(ctx context.Context) string {
	replaced := map[string]textID{}
	for _, e := range h.event.Edits {
		if isConfig(e.path) {
			h.checkConfig(ctx, e.path)
		} else {
			replaced[e.path] = h.noteEdit(ctx, &e)
		}
	}
	for path, text := range replaced {
		if _, again := h.Batch[path]; !again {
			h.Batch[path] = text
		}
	}
	if h.Batches {
		return h.compose(message{})
	}
	return h.reviewEdits(ctx, replaced, h.unsettled(replaced))
}

// afterBatch returns the text about what the edits of one reply brought about together.
func (h *handling) afterBatch(ctx context.Context) string {
	replaced := h.Batch
	h.Batch, h.Batches = map[string]textID{}, true
	if len(replaced) == 0 {
		return ""
	}
	base := h.unsettled(replaced)
	// The edits of a session's first batch were reviewed one by one, but not fixed.
	for path := range replaced {
		if _, ok := base[path]; !ok && h.Fix {
			unswept := h.edited(path).Unswept
			base[path] = earlier{readText(path), unswept == nil || unswept.Guess}
		}
	}
	return h.reviewEdits(ctx, replaced, base)
}

// reviewEdits returns the text about what edits brought about, given the texts that they replaced.
func (h *handling) reviewEdits(ctx context.Context, replaced map[string]textID, base baseline) string {
	if len(base) == 0 {
		return h.compose(message{})
	}

	wasLate := h.anyLate()
	current := h.Reviewed == fingerprint(replaced) && len(base) == len(replaced)
	h.Reviewed = ""
	r := h.newReview(base)
	err := r.run(ctx, current)
	var text message
	// After a single edit, a fix would change the text that the reply's next edit expects.
	fixLater := h.event.Kind != afterBatch
	if err == nil && h.Fix && !fixLater {
		text.fixed, err = r.fix(ctx, slices.Sorted(maps.Keys(replaced)))
	}
	if err != nil {
		h.cannotCheck(err.Error())
		return h.compose(text)
	}
	text.fresh = r.take(told, func(e *entry) bool { return e.Status == owed && !e.Guess && (!fixLater || !e.Fixable) })
	text.guessed = r.take(told, func(e *entry) bool { return e.Status == owed && e.Guess })
	text.fromFix = r.take(closed, func(e *entry) bool { return e.Status == fromFix })
	errorsTold := toldErrors(r.entries) + toldErrors(r.unpaired)
	r.record()
	// The agent hears at once all that its reply's edits were told, so it may read of an error that is no more.
	if gone := errorsTold - toldErrors(h.Ledger); gone > 0 && !h.Batches {
		h.notes = append(h.notes, "hotlint: this edit mended "+report.Count(gone, "compile error")+" reported earlier.")
	}

	if h.anyLate() && !wasLate {
		h.notes = append(h.notes, "hotlint: the check is still running; its findings will come with your next edit, or when you stop.")
	}
	written := map[string]textID{}
	for path := range replaced {
		if file := h.Files[path]; file.Unsettled == nil {
			written[path] = file.Latest
		}
	}
	if len(written) == len(replaced) {
		h.Reviewed = fingerprint(written)
	}
	return h.compose(text)
}

func toldErrors(entries []entry) (n int) {
	for _, e := range entries {
		if e.Status == told && e.Linter == api.Typecheck {
			n++
		}
	}
	return n
}

// fingerprint identifies some files with their texts.
func fingerprint(texts map[string]textID) string { return hashName(fmt.Appendf(nil, "%q", texts)) }

func (h *handling) anyLate() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.Files)), func(file *editedFile) bool { return file.Late })
}

// noteEdit adds an edit to its file's history and returns the text that it replaced.
func (h *handling) noteEdit(ctx context.Context, e *edit) textID {
	now := readText(e.path)
	before := h.textBefore(ctx, e, now)
	was, is := &version{Text: h.keep(before.text), Guess: before.guess}, h.keep(now)

	file := h.edited(e.path)
	// A repeated or overtaken event finds the file as it was last seen.
	interrupted := file.Latest != was.Text && file.Latest != is
	if file.Unsettled == nil || interrupted {
		file.Unsettled = was
	}
	if file.Unswept == nil || interrupted {
		file.Unswept = was
	}
	file.Latest = is
	return was.Text
}

// textBefore returns the best account of a file's text before an edit.
func (h *handling) textBefore(ctx context.Context, e *edit, now []byte) earlier {
	stashed, wasStashed := h.unstash(e.path)
	file := h.Files[e.path]
	switch {
	case e.known:
		return earlier{text: e.old}
	case wasStashed:
		return earlier{text: stashed}
	case file != nil && file.Latest == idOf(now):
		return earlier{text: now}
	}
	if text, ok := e.undo(now); ok {
		return earlier{text: text}
	}
	return h.lastSeen(ctx, e.path)
}

// unsettled returns the baseline of every edit that is still to be checked in
// the units of the given files, and in those that the budget cut short.
func (h *handling) unsettled(edited map[string]textID) baseline {
	units := map[string]bool{}
	for path, file := range h.Files {
		if _, ok := edited[path]; ok || file.Late {
			units[unitOf(path)] = true
		}
	}
	base := baseline{}
	for path, file := range h.Files {
		if file.Unsettled == nil || !units[unitOf(path)] {
			continue
		}
		if _, ok := edited[path]; !ok && file.Latest != idOf(readText(path)) {
			file.Unsettled, file.Late = nil, false // something else changed it: that is for the sweep
			continue
		}
		base[path] = earlier{h.text(file.Unsettled.Text), file.Unsettled.Guess}
	}
	return base
}

// checkConfig says so if an edit left a config unusable. The findings that a
// new config uncovers are old ones.
func (h *handling) checkConfig(ctx context.Context, path string) {
	service, err := h.Service()
	if err == nil {
		_, err = service.Linters(ctx, &api.CatalogRequest{Options: h.Options, Path: filepath.Dir(path)})
	}
	if err != nil {
		h.cannotCheck(err.Error())
	} else {
		h.forgetTrouble()
	}
}
