package lsp

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

const (
	nolintlint = "nolintlint"
	// placeholder is for a config that wants each directive explained.
	placeholder = " // TODO: say why"
)

// plainName guards the file against a finding that was forged in a team's cache.
var plainName = regexp.MustCompile(`^[\w-]+$`)

func canIgnore(f *api.Finding) bool {
	return plainName.MatchString(f.Linter) && f.Linter != api.Typecheck && f.Linter != nolintlint && f.Tag != api.TagFormatting
}

// ignoreOnLine silences a finding. The linters themselves judge each way to write
// the directive: it must work, and nolintlint must have nothing new to say. Of
// those, it takes the first that raises no other finding, such as a long line.
func (s *server) ignoreOnLine(ctx context.Context, req *fix.Request, doc *document, before []api.Finding, f *api.Finding) (*fix.Outcome, error) {
	var fallback *fix.Outcome
	text := source.Normalize(doc.raw)
	for _, edit := range directiveEdits(text, f.At.Line, f.Linter) {
		edit.Path = doc.path
		// The fixer lets a fix change only a comment that its finding points into.
		subject := *f
		subject.At = gofile.NewLineTable(text).Position(edit.Start)
		outcome, err := fix.Try(ctx, s.Service, req, &subject, api.Fix{Grade: api.Safe, Edits: []api.Edit{edit}})
		if err != nil {
			return nil, err
		}
		if len(outcome.Changes) == 0 {
			fallback = cmp.Or(fallback, outcome) // for its reason
			continue
		}
		after := slices.DeleteFunc(slices.Clone(outcome.Remaining.Findings), func(f api.Finding) bool { return f.Path != doc.path })
		added, gone := api.Added(before, after), api.Added(after, before)
		// nolintlint quotes the directive, so a longer list only rewords what it had to say.
		if countOf(f.Linter, gone) <= countOf(f.Linter, added) || countOf(nolintlint, added) > countOf(nolintlint, gone) {
			continue
		}
		if countOf(nolintlint, added)+countOf(api.Typecheck, added) == len(added) {
			return outcome, nil
		}
		if fallback == nil || len(fallback.Changes) == 0 {
			fallback = outcome
		}
	}
	if fallback == nil {
		return nil, refusal("no //nolint on this line silences " + f.Linter + "; add an exclusion rule to the config")
	}
	return fallback, nil
}

func countOf(linter string, findings []api.Finding) (n int) {
	for i := range findings {
		if findings[i].Linter == linter {
			n++
		}
	}
	return n
}

// directiveEdits returns the ways to put a linter's name in a //nolint that covers
// a line, the narrowest and plainest first.
func directiveEdits(text []byte, line int, linter string) []api.Edit {
	var edits []api.Edit
	insert := func(at int, before, after string) {
		for _, reason := range []string{"", placeholder} {
			edits = append(edits, api.Edit{Start: at, End: at, Text: before + "//nolint:" + linter + reason + after})
		}
	}
	file := gofile.Parse("", text)
	start, end := file.Bounds(line)
	last, lastStart := openAt(file, end)
	indent := func(start int) string {
		return string(text[start : len(text)-len(bytes.TrimLeft(text[start:], " \t"))])
	}
	switch nolint, _ := gofile.ParseNolint(last); {
	case len(nolint.Names) > 0:
		at := lastStart + nolint.Names[len(nolint.Names)-1].End
		return []api.Edit{{Start: at, End: at, Text: "," + linter}}
	case strings.HasPrefix(last, "//") && lastStart == start+len(indent(start)):
		// A directive covers its whole group of comments, and gofmt wants it last.
		insert(end, "\n"+indent(start), "")
		return edits
	case strings.HasPrefix(last, "//"): // the line's comment becomes the explanation
		edits = append(edits, api.Edit{Start: lastStart, End: lastStart, Text: "//nolint:" + linter + " "})
	case last == "":
		insert(end, " ", "")
	}
	// A directive on its own line covers the statement or declaration below it.
	for {
		inside, from := openAt(file, start-1)
		if inside == "" || strings.HasPrefix(inside, "//") {
			break
		}
		start, _ = file.Bounds(file.Line(from))
	}
	insert(start, indent(start), "\n")
	return edits
}

// openAt returns the comment or raw string that is still open at the end of a
// line, and where it starts, or "" if there is none.
func openAt(file *gofile.File, lineEnd int) (text string, start int) {
	for _, c := range file.Touching(gofile.Span{Start: lineEnd, End: lineEnd}) {
		if lineEnd < c.End || strings.HasPrefix(c.Text, "//") { // which takes in the line's end
			return c.Text, c.Start
		}
	}
	if literal := file.Literal(api.Edit{Start: lineEnd, End: lineEnd + 1}); literal != nil {
		return literal.Value, file.Span(literal).Start
	}
	return "", 0
}
