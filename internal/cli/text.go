package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// style is the parameters of an ANSI escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// maxExcludedShown keeps a portable module's many other-platform files from
// burying its findings.
const maxExcludedShown = 5

// textWriter writes the text format. Flush reports any error.
type textWriter struct {
	*bufio.Writer
	dir   string
	color bool
}

func (t *textWriter) paint(s style, text string) string {
	if !t.color || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t *textWriter) line(s style, text string) { fmt.Fprintln(t, t.paint(s, printable(text))) }

// result writes the findings, the remarks and the totals.
func (t *textWriter) result(result *api.Result) {
	for i := range result.Findings {
		t.finding(&result.Findings[i])
	}
	r := report.Page(result, t.dir, nil)
	others := slices.DeleteFunc(slices.Clone(r.Skipped), func(skip report.Skip) bool { return skip.Kind == api.Excluded })
	if excluded := len(r.Skipped) - len(others); excluded > maxExcludedShown {
		r.Skipped = others
		t.line(yellow, fmt.Sprintf("skipped %d files that build constraints exclude; --format json lists them", excluded))
	}
	t.remarks(r)
	t.line(bold, report.Summarize(result).String())
}

func (t *textWriter) remarks(r *report.Report) {
	for _, remark := range r.Remarks() {
		t.line(yellow, remark)
	}
}

func (t *textWriter) finding(f *api.Finding) {
	mark := yellow
	if report.SeverityOf(f) == protocol.DiagnosticSeverityError {
		mark = red
	}
	place := report.Place(t.dir, f.Path, f.At)
	fmt.Fprintf(t, "%s: %s %s%s\n", t.paint(bold, printable(place)), printable(f.Message), t.paint(mark, "("+f.Linter+")"), printable(report.Platforms(f)))
	if code, marks := excerpt(f.Range); code != "" {
		number := fmt.Sprintf("%5d", f.Range.Start.Line)
		if grade := f.Grade(); grade != api.NoFix {
			marks += " " + string(grade) + " fix"
		}
		fmt.Fprintln(t, t.paint(faint, number+" |"), code)
		fmt.Fprintln(t, t.paint(faint, strings.Repeat(" ", len(number))+" |"), t.paint(mark, marks))
	}
	for i := range f.Related {
		t.line(faint, "      = "+report.RelatedLine(&f.Related[i], t.dir))
	}
}

// changes writes what fixing did, or would do if nothing was written.
func (t *textWriter) changes(fixed *report.Fix, written bool) {
	t.line(bold, fixed.Headline(written))
	for _, change := range fixed.Changed {
		t.line(green, "  "+change.Path)
	}
	for _, rejection := range fixed.Rejected {
		t.line(yellow, rejection.String())
	}
}

// patch writes diffs, byte for byte unless they are coloured for a person.
func (t *textWriter) patch(changes []report.Change) {
	styles := map[byte]style{'+': green, '-': red, '@': cyan}
	for _, change := range changes {
		if !t.color {
			fmt.Fprint(t, change.Diff)
			continue
		}
		for line := range strings.Lines(change.Diff) {
			t.line(styles[line[0]], strings.TrimRight(line, "\r\n"))
		}
	}
}

// printable replaces the characters with which a repository's text could drive
// the terminal or reorder what it shows.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
