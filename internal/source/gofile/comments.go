package gofile

import (
	"go/ast"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
)

// Comment is one // line or one /* */ block.
type Comment struct {
	Span
	Text  string
	Group Span // the comment with its neighbours
	// Machine is set when a tool reads the comment: a directive, a marker, a
	// generator's input, an example's output or a cgo preamble.
	Machine bool
}

var (
	marker = regexp.MustCompile(`(?m)^[ \t]*(?://|/\*)?[ \t]*(?:` +
		`[a-z][\w.-]*:[^\s/]` + // go:embed, nolint:errcheck, swagger:model, revive:disable
		`|[+@#][A-Za-z]` + // +build, +kubebuilder:default, @Summary, #nosec
		`|(?i:nolint|nosonar|nosemgrep)\b|SPDX-|Code generated ` +
		`|(?i:enum|required|default|pattern|in|unique|read ?only|multiple ?of|` + // go-swagger's keys
		`m(?:in|ax)(?:imum| ?length| ?items)?): *\S+(?:, *\S+)*[ \t]*$` +
		"|(?:import|want) [\"`])" +
		`|#nosec\b|\bNOSONAR\b|\bnosemgrep\b|// *nolint\b` + // these count anywhere in a comment
		`|^//+(?:usr/)?bin/|"\$0"` + // a script's first line, which a shell runs
		`|^(?://|/\*)(?:line|export|extern|sys|sysnb)\s`)
	// directive matches //nolint, the linters' own ways of being silenced, and
	// anything in the form of a Go directive.
	directive     = regexp.MustCompile(`(?i)nolint|#nosec|\w:(file-)?(ignore|disable)|^/[/*]([a-z0-9]+:[a-z0-9]|line |export )`)
	exampleOutput = regexp.MustCompile(`(?im)^\s*(?://|/\*)?\s*(?:unordered )?output:`)
)

// Marked reports whether a tool would read a comment with this text, wherever it stood.
func Marked(text string) bool {
	return marker.MatchString(text) || opensBlock(text) || exampleOutput.MatchString(text)
}

// IsDirective reports whether a comment may speak to a linter or to the toolchain.
// Unlike Machine, it leaves out generators' input and takes in any mention of nolint.
func (c Comment) IsDirective() bool { return directive.MatchString(c.Text) }

// opensBlock reports whether a comment has a generator read its neighbours too.
func opensBlock(text string) bool {
	return strings.Contains(text, "ENUM(") || strings.Contains(text, "swagger:")
}

func (f *File) listComments(path string) []Comment {
	preambles := slices.Concat(Preambles(f.Syntax)...)
	var comments []Comment
	for _, group := range f.Syntax.Comments {
		machine := slices.Contains(preambles, group) ||
			slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return opensBlock(c.Text) }) ||
			strings.HasSuffix(path, "_test.go") && exampleOutput.MatchString(group.Text())
		for _, c := range group.List {
			comments = append(comments, Comment{
				Span: f.Span(c), Text: c.Text, Group: f.Span(group), Machine: machine,
			})
		}
	}
	return comments
}

// Touching returns the comments that overlap or border on a span. Markers are
// looked for only here, since most comments are never asked about.
func (f *File) Touching(s Span) []Comment {
	var met []Comment
	first := sort.Search(len(f.comments), func(i int) bool { return f.comments[i].End >= s.Start })
	for i, c := range f.comments[first:] {
		if c.Start > s.End {
			break
		}
		c.Machine = c.Machine || f.marked[first+i]()
		met = append(met, c)
	}
	return met
}

// Comments returns all the file's comments, in order. Finding markers is slow,
// so Machine is only a hint there: ask ToolReads about those that matter.
func (f *File) Comments() []Comment { return f.comments }

// ToolReads reports whether a tool reads one of the file's comments.
func (f *File) ToolReads(c Comment) bool {
	return f.Touching(Span{c.Start + 1, c.Start + 1})[0].Machine
}

// InProse reports whether an edit changes only the text of comments that no tool reads.
func (f *File) InProse(e api.Edit) bool {
	e = edit.Trim(f.Text, e)
	met := f.Touching(Span{e.Start, e.End})
	if len(met) == 0 || slices.ContainsFunc(met, func(c Comment) bool { return c.Machine }) {
		return false
	}
	return met[0].Group.holds(e) && met[0].Start < e.End
}

// Altered returns the comments that the edits change or delete. One that they
// move or indent is not among them.
func (f *File) Altered(edits []api.Edit) []Comment {
	var altered []Comment
	for _, e := range edits {
		for _, c := range f.Touching(Span{e.Start, e.End}) {
			kept := c.occursIn(f.After(c.Span, edits)) ||
				slices.ContainsFunc(edits, func(e api.Edit) bool { return c.occursIn(e.Text) })
			if !kept && !slices.Contains(altered, c) {
				altered = append(altered, c)
			}
		}
	}
	return altered
}

func (c Comment) occursIn(text string) bool {
	if strings.HasPrefix(c.Text, "//") {
		whole := strings.TrimSpace(c.Text)
		return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
			return strings.HasSuffix(strings.TrimSpace(line), whole)
		})
	}
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.Contains(words(text), words(c.Text))
}

// PointsInto reports whether a finding's offset lies in some comments. Their end counts only at the end of a line, where no code starts.
func (f *File) PointsInto(comments Span, at int) bool {
	return comments.Start <= at && at < comments.End || at == comments.End && (at == len(f.Text) || f.Text[at] == '\n')
}

// Casualty returns a comment that the edits delete although the finding at the
// offset is not about it, or nil. A finding is about the comments that it points
// into, and about those of a declaration that it points into and deletes whole.
func (f *File) Casualty(edits []api.Edit, at int) *Comment {
	deleted := func(c Comment) bool {
		decl := f.declAt(at)
		return decl != nil && slices.ContainsFunc(edits, func(e api.Edit) bool {
			s := f.Span(decl)
			return strings.TrimSpace(e.Text) == "" && e.Start <= min(s.Start, c.Start) && max(s.End, c.End) <= e.End
		})
	}
	reworded := func(c Comment) bool {
		return !slices.ContainsFunc(edits, func(e api.Edit) bool {
			e = edit.Trim(f.Text, e)
			return e.Start < c.End && c.Start < e.End && (e.Start == c.Start || !c.holds(e))
		})
	}
	for _, c := range f.Altered(edits) {
		if !f.PointsInto(c.Group, at) && !reworded(c) && !deleted(c) {
			return &c
		}
	}
	return nil
}
