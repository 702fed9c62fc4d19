package mcpserver

import (
	"cmp"
	"slices"

	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
)

// A fixPage is autofix's answer: what changed, and the first page of what remains.
type fixPage struct {
	*page
	whole *report.Fix
	// diffs is a window on bySize, the indexes of the changes, smallest first.
	changed, rejected, diffs window
	bySize                   []int
}

func newFixPage(outcome *fix.Outcome, dir string, written bool, notices []string) *fixPage {
	remaining := *outcome.Remaining
	remaining.Notices = slices.Concat(notices, remaining.Notices)
	p := &fixPage{
		page:     newPage(&remaining, dir),
		whole:    report.NewFix(outcome, dir),
		changed:  window{total: len(outcome.Changes)},
		diffs:    window{total: len(outcome.Changes)},
		rejected: window{total: len(outcome.Rejected)},
	}
	p.unsaved = !written
	for i := range p.whole.Changed {
		p.bySize = append(p.bySize, i)
	}
	slices.SortStableFunc(p.bySize, func(a, b int) int {
		return cmp.Compare(len(p.whole.Changed[a].Diff), len(p.whole.Changed[b].Diff))
	})
	return p
}

// fill shows as much as fits. Inline source is never cut.
func (p *fixPage) fill() answer {
	return fit(roomBeside(p.render()), append([]*window{&p.changed, &p.rejected, &p.diffs}, p.windows()...), p.render)
}

func (p *fixPage) render() answer {
	shown := *p.whole
	shown.Report = p.report()
	shown.Changed, shown.Rejected = []report.Change{}, slices.Clone(visible(p.whole.Rejected, p.rejected))
	lines := []string{p.whole.Headline(!p.unsaved)}

	withDiff := visible(p.bySize, p.diffs)
	for i, change := range p.whole.Changed {
		switch {
		case slices.Contains(withDiff, i):
			lines = append(lines, change.Diff)
		case i < p.changed.n:
			change.Diff = ""
			lines = append(lines, change.Path)
		default:
			continue
		}
		shown.Changed = append(shown.Changed, change)
	}
	for i := range shown.Rejected {
		r := &shown.Rejected[i]
		r.Message, r.Reason = clip(r.Message, maxItemBytes/2), clip(r.Reason, maxItemBytes/2)
		lines = append(lines, r.String())
	}
	shown.Notices = append(p.notes(len(shown.Changed)), shown.Notices...)
	lines = append(lines, p.lines(shown.Report)...)
	if shown.SourceCode != nil {
		lines = append(lines, "source_code:", *shown.SourceCode)
	}
	if p.textOnly {
		return textAnswer(lines)
	}
	return newAnswer(lines, struct {
		*report.Fix
		Written    bool   `json:"written"`
		Checkout   string `json:"checkout,omitempty"`
		NextCursor string `json:"nextCursor,omitempty"`
	}{&shown, !p.unsaved && len(p.whole.Changed) > 0, p.checkout, p.nextCursor()})
}

// notes say what there was no room for.
func (p *fixPage) notes(listed int) []string {
	notes := []string{}
	if n := p.diffs.left(); n > 0 {
		cure := "pass fewer paths to see more"
		if !p.unsaved || p.whole.SourceCode != nil {
			cure = "read the changed text"
		}
		notes = append(notes, "left out for size: "+report.Count(n, "diff")+"; "+cure)
	}
	if n := p.changed.total - listed; n > 0 {
		notes = append(notes, "left out for size: "+report.Count(n, "more changed file"))
	}
	if n := p.rejected.left(); n > 0 {
		notes = append(notes, "left out for size: "+report.Count(n, "more rejected fix")+"; pass fewer paths to see more")
	}
	return notes
}
