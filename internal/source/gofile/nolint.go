package gofile

import (
	"go/ast"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// Nolint is a //nolint comment, as golangci-lint reads it.
type Nolint struct {
	// All says that it silences every linter: it has no list, or "all" in that.
	All bool
	// Linters are the names in its list, in lower case, and Names where they stand in the comment.
	Linters []string
	Names   []Span
	Reason  string // the comment that follows the list
}

// ParseNolint reads the text of a comment, and reports whether it is such a directive.
func ParseNolint(comment string) (n Nolint, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(comment, "/ "), "nolint")
	if !ok || rest != "" && rest[0] != ' ' && rest[0] != ':' {
		return n, false
	}
	if rest, ok = strings.CutPrefix(rest, ":"); !ok {
		return Nolint{All: true}, true
	}
	list, reason, _ := strings.Cut(rest, "//")
	n.All, n.Reason = strings.HasPrefix(list, "all"), strings.TrimSpace(reason)
	at := len(comment) - len(rest)
	for item := range strings.SplitSeq(list, ",") {
		if name := strings.TrimSpace(item); name != "" {
			start := at + strings.Index(item, name)
			n.Linters, n.Names = append(n.Linters, strings.ToLower(name)), append(n.Names, Span{start, start + len(name)})
			n.All = n.All || strings.EqualFold(name, "all")
		}
		at += len(item) + len(",")
	}
	return n, true
}

// Silenced returns the lines that a //nolint in a comment covers: those of its
// group, and of the code that starts right below that.
func (f *File) Silenced(c Comment) (first, last int) {
	start := f.Position(c.Group.Start)
	last = f.Line(c.Group.End)
	below := api.Position{Line: last + 1, Column: start.Column}
	for node := range ast.Preorder(f.Syntax) {
		if span := f.Span(node); f.Position(span.Start) == below {
			last = max(last, f.Line(span.End))
		}
	}
	return start.Line, last
}
