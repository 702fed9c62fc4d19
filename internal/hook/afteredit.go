package hook

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// afterEdit returns the text about what an edit brought about.
func (t *handling) afterEdit(ctx context.Context) string {
	replaced := map[string]textID{}
	for _, e := range t.event.Edits {
		if isConfig(e.path) {
			t.checkConfig(ctx, e.path)
		} else {
			replaced[e.path] = t.noteEdit(ctx, &e)
		}
	}
	base := t.unsettled(replaced)
	if len(base) == 0 {
		return t.compose(message{})
	}

	wasLate := t.anyLate()
	current := t.Reviewed == fingerprint(replaced) && len(base) == len(replaced)
	t.Reviewed = ""
	r := t.newReview(base)
	err := r.run(ctx, current)
	var text message
	if err == nil && t.Fix {
		text.fixed, err = r.fix(ctx)
	}
	if err != nil {
		t.cannotCheck(err.Error())
		return t.compose(text)
	}
	text.fresh = r.take(told, func(e *entry) bool { return e.Status == owed && !e.Guess })
	text.guessed = r.take(told, func(e *entry) bool { return e.Status == owed })
	text.fromFix = r.take(closed, func(e *entry) bool { return e.Status == fromFix })
	r.record()

	if t.anyLate() && !wasLate {
		t.notes = append(t.notes, "hotlint: the check is still running; its findings will come with your next edit, or when you stop.")
	}
	written := map[string]textID{}
	for path := range replaced {
		if file := t.Files[path]; file.Unsettled == nil {
			written[path] = file.Latest
		}
	}
	if len(written) == len(replaced) {
		t.Reviewed = fingerprint(written)
	}
	return t.compose(text)
}

// fingerprint identifies some files with their texts.
func fingerprint(texts map[string]textID) string { return hashName(fmt.Appendf(nil, "%q", texts)) }

func (t *handling) anyLate() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.Files)), func(file *editedFile) bool { return file.Late })
}

// noteEdit adds an edit to its file's history and returns the text that it replaced.
func (t *handling) noteEdit(ctx context.Context, e *edit) textID {
	now := readText(e.path)
	before := t.textBefore(ctx, e, now)
	was, is := &version{Text: t.keep(before.text), Guess: before.guess}, t.keep(now)

	file := t.Files[e.path]
	if file == nil {
		file = &editedFile{}
		t.Files[e.path] = file
	}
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
func (t *handling) textBefore(ctx context.Context, e *edit, now []byte) earlier {
	stashed, wasStashed := t.unstash(e.path)
	file := t.Files[e.path]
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
	return t.lastSeen(ctx, e.path)
}

// unsettled returns the baseline of every edit that is still to be checked in
// the units of the given files, and in those that the budget cut short.
func (t *handling) unsettled(edited map[string]textID) baseline {
	units := map[string]bool{}
	for path, file := range t.Files {
		if _, ok := edited[path]; ok || file.Late {
			units[unitOf(path)] = true
		}
	}
	base := baseline{}
	for path, file := range t.Files {
		if file.Unsettled == nil || !units[unitOf(path)] {
			continue
		}
		if _, ok := edited[path]; !ok && file.Latest != idOf(readText(path)) {
			file.Unsettled, file.Late = nil, false // something else changed it: that is for the sweep
			continue
		}
		base[path] = earlier{t.text(file.Unsettled.Text), file.Unsettled.Guess}
	}
	return base
}

// checkConfig says so if an edit left a config unusable. The findings that a
// new config uncovers are old ones.
func (t *handling) checkConfig(ctx context.Context, path string) {
	service, err := t.connect()
	if err == nil {
		_, err = service.Linters(ctx, &api.CatalogRequest{Options: t.Options, Path: filepath.Dir(path)})
	}
	if err != nil {
		t.cannotCheck(err.Error())
	} else {
		t.forgetTrouble()
	}
}
