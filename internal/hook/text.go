package hook

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// Sizes in bytes. Some agents move a text of more than 8,000 into a file.
const (
	maxText = 7000 // leaves room for headings and totals, which are never cut
	maxLine = 500
	maxDiff = 3000
)

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// message is what there is to say about an event.
type message struct {
	fixed   []fix.Change
	fresh   []api.Finding // the agent's, and not told before
	left    []api.Finding // told before, and still there
	guessed []api.Finding // perhaps somebody else's
	fromFix []api.Finding // brought about by the hook's fixes
	// The agent's directives hide silenced and, with a linter's name and a reason,
	// explained. Its changes of a config hide vanished, of which only the places are known.
	silenced, explained, vanished []api.Finding
}

// moreInCheck ends a list that was cut.
const moreInCheck = "and %d more; `hotlint check` lists them.\n"

// page is a text that stays under maxText.
type page struct{ strings.Builder }

// line adds a line, shortened if need be, and reports whether there was room.
func (p *page) line(text string) bool { return p.block(clip(text, maxLine) + "\n") }

func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

func (p *page) block(text string) bool {
	if p.Len()+len(text) > maxText {
		return false
	}
	p.WriteString(text)
	return true
}

// list adds a heading and as many findings as fit.
func (p *page) list(heading string, findings []api.Finding, line func(api.Finding) string) {
	if len(findings) == 0 {
		return
	}
	fmt.Fprintf(p, heading+"\n", report.Count(len(findings), "finding"))
	for i, f := range findings {
		if !p.line(line(f)) {
			fmt.Fprintf(p, moreInCheck, len(findings)-i)
			return
		}
	}
}

// compose writes a message and the event's warnings and notes as text.
func (h *handling) compose(m message) string {
	dir := h.event.Dir
	var p page
	if warning := h.warningText(); warning != "" {
		p.block(warning + "\n")
	}
	for _, note := range h.notes {
		p.line(report.Shorten(dir, note))
	}
	p.changes(m.fixed, dir)

	if h.event.Kind == stop {
		p.list("hotlint: your changes leave %s to fix before you finish:", m.fresh, h.describe)
	} else {
		p.list("hotlint: %s from your edit:", m.fresh, h.describe)
	}
	p.list("hotlint: %s reported earlier and not yet fixed:", m.left, h.place)
	p.list("hotlint: your directives silence %s. Fix each, or tell the user why it must stay:", m.silenced, h.describe)
	p.list("hotlint: your change of the config hides %s. Fix each, or tell the user why it must stay:", m.vanished, h.place)
	p.list("hotlint: %s in uncommitted changes that may be somebody else's:", m.guessed, h.describe)
	p.list("hotlint: %s brought about by hotlint's fixes, not by you:", m.fromFix, h.describe)
	return strings.TrimSuffix(p.String(), "\n")
}

// silencedText tells the user what the agent has hidden.
func (h *handling) silencedText(m message) string {
	var p page
	p.list("hotlint: the agent's directives silence %s, without a linter's name or a reason:", m.silenced, h.describe)
	p.list("hotlint: the agent's directives silence %s, with a reason:", m.explained, h.describe)
	p.list("hotlint: the agent's change of the config hides %s:", m.vanished, h.place)
	return strings.TrimSuffix(p.String(), "\n")
}

func (h *handling) describe(f api.Finding) string {
	f.Message = clip(lineBreak.ReplaceAllString(f.Message, " "), maxLine/2)
	if f.Grade() == api.Safe {
		return report.Line(&f, h.event.Dir) + " [autofix]"
	}
	return report.Line(&f, h.event.Dir)
}

func (h *handling) place(f api.Finding) string {
	return fmt.Sprintf("%s (%s)", report.Place(h.event.Dir, f.Path, f.At), f.Linter)
}

// changes shows what was fixed, so that the agent's next edit matches the file.
func (p *page) changes(changes []fix.Change, dir string) {
	var unseen []string
	for _, change := range changes {
		name := env.Relative(dir, change.Path)
		hunks := source.Excerpt(source.Normalize(change.Old), source.Normalize(change.New))
		if p.Len()+len(hunks) > maxDiff {
			unseen = append(unseen, name)
			continue
		}
		p.block(fmt.Sprintf("hotlint fixed %s, which has changed on disk:\n%s", name, hunks))
	}
	if len(unseen) > 0 {
		p.line(fmt.Sprintf("hotlint fixed %s; read before you edit again: %s", report.Count(len(unseen), "file"), strings.Join(unseen, ", ")))
	}
}
