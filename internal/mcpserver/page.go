package mcpserver

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// maxItemBytes is the most that one message or reason may take of a page.
const maxItemBytes = 2000

// A page is as much of a result as one answer holds.
type page struct {
	result *api.Result
	dir    string
	// checkout is the root of the work tree that the result is about, or "" outside git.
	checkout string
	// unsaved is set when the result is about text that is not on disk.
	unsaved bool
	cursor  string // names what follows
	// textOnly fits the page to its text alone.
	textOnly bool
	// uncut keeps long messages whole, whatever that does to the size.
	uncut bool
	// These are the page's share of each of the result's lists.
	unchecked, skipped, notices, configs, findings window
}

func newPage(result *api.Result, dir string) *page {
	return &page{
		result: result, dir: dir, cursor: newCursor(),
		unchecked: window{total: len(result.Unchecked)},
		skipped:   window{total: len(result.Skipped)},
		notices:   window{total: len(result.Notices)},
		configs:   window{total: len(result.Configs)},
		findings:  window{total: len(result.Findings)},
	}
}

func (p *page) windows() []*window {
	return []*window{&p.unchecked, &p.skipped, &p.notices, &p.configs, &p.findings}
}

func (p *page) continues() bool {
	return slices.ContainsFunc(p.windows(), func(w *window) bool { return w.left() > 0 })
}

// advance turns a filled page into the empty one after it.
func (p *page) advance() {
	p.cursor = newCursor()
	for _, w := range p.windows() {
		w.from, w.n = w.from+w.n, 0
	}
}

// fill shows as much as fits or, given a limit, that many findings.
func (p *page) fill(limit *int) answer {
	p.uncut = limit != nil
	if limit == nil {
		return fit(maxBytes, p.windows(), p.render)
	}
	p.findings.n = min(*limit, p.findings.left())
	remarks := slices.DeleteFunc(p.windows(), func(w *window) bool { return w == &p.findings })
	return fit(roomBeside(p.render()), remarks, p.render)
}

func (p *page) render() answer {
	r := p.report()
	if p.textOnly {
		return textAnswer(p.lines(r))
	}
	return newAnswer(p.lines(r), struct {
		*report.Report
		Checkout   string `json:"checkout,omitempty"`
		NextCursor string `json:"nextCursor,omitempty"`
	}{r, p.checkout, p.nextCursor()})
}

func (p *page) nextCursor() string {
	if !p.continues() {
		return ""
	}
	return p.cursor
}

// shown returns the page's findings.
func (p *page) shown() []api.Finding {
	findings := slices.Clone(visible(p.result.Findings, p.findings))
	for i := range findings {
		f := &findings[i]
		if p.uncut || len(f.Related) == 0 && len(f.Message) < maxItemBytes/6 { // JSON takes at most 6 bytes for one
			continue
		}
		if len(encode(report.Diagnostic(f, p.dir, report.UTF16))) > 2*maxItemBytes {
			f.Message, f.Related = clip(f.Message, maxItemBytes)+" (pass limit to see this finding whole)", nil
		}
	}
	return findings
}

// report has the totals of the whole result, and the page's share of its lists.
func (p *page) report() *report.Report {
	r := report.Page(p.result, p.dir, p.shown())
	r.Unchecked, r.Configs = visible(r.Unchecked, p.unchecked), visible(r.Configs, p.configs)
	r.Skipped, r.Notices = visible(r.Skipped, p.skipped), visible(r.Notices, p.notices)
	for i := range r.Skipped {
		r.Skipped[i].Reason = clip(r.Skipped[i].Reason, maxItemBytes)
	}
	for i := range r.Notices {
		r.Notices[i] = clip(r.Notices[i], maxItemBytes)
	}
	if p.result.Skips(api.Pending) {
		r.Notices = append(r.Notices, "the analysis goes on: repeat the call for what is pending")
	}
	if p.continues() {
		more := report.Count(p.findings.left(), "finding")
		if n := p.unchecked.left() + p.skipped.left() + p.notices.left() + p.configs.left(); n > 0 {
			more += " and " + report.Count(n, "other item") + " (skips, notices, configs)"
		}
		r.Notices = append(r.Notices, fmt.Sprintf("%s follow: call inspect with cursor %s", more, p.cursor))
	}
	return r
}

// lines is the text form of a report.
func (p *page) lines(r *report.Report) []string {
	var lines []string
	for _, finding := range p.shown() {
		lines = append(lines, findingLine(&finding, p.dir))
		for _, related := range finding.Related {
			lines = append(lines, "  "+report.RelatedLine(&related, p.dir))
		}
	}
	lines = append(lines, r.Remarks()...)
	if p.checkout != "" {
		lines = append(lines, "checkout: "+p.checkout)
	}
	if len(r.Configs) > 0 {
		lines = append(lines, "config: "+strings.Join(r.Configs, ", "))
	}
	if r.Summary.Shown < r.Summary.Diagnostics {
		lines = append(lines, "by linter: "+tally(r.Summary.ByLinter))
	}
	return append(lines, r.Summary.String())
}

// findingLine adds what explain and autofix need to the usual line.
func findingLine(f *api.Finding, dir string) string {
	line := report.Line(f, dir)
	if f.Code != f.Linter && !strings.Contains(f.Message, f.Code) {
		line += " [" + f.Code + "]"
	}
	if grade := f.Grade(); grade != api.NoFix {
		line += " [" + string(grade) + " fix]"
	}
	return line
}

// tally lists counts, the largest first.
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, counts[name])
	}
	return strings.Join(names, ", ")
}
