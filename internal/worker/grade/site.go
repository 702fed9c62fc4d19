package grade

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/source/intact"
	"github.com/hotlint/hotlint/internal/worker/grade/proof"
)

// site is one fix in its file.
type site struct {
	proof.Offer

	finding *api.Finding
	file    *gofile.File
	edits   []api.Edit // sorted
}

// proved reports whether the rule's guard in package proof has admitted the fix.
func (s *site) proved() bool { return s.Fix.Grade == api.Safe }

// lineStart returns the offset of the line that holds an offset.
func (s *site) lineStart(offset int) int { return bytes.LastIndexByte(s.file.Text[:offset], '\n') + 1 }

// lineEnd returns the offset of the end of the line that holds an offset.
func (s *site) lineEnd(offset int) int {
	rest, _, _ := bytes.Cut(s.file.Text[offset:], []byte("\n"))
	return offset + len(rest)
}

// startsLine reports whether only white space precedes an offset on its line.
func (s *site) startsLine(offset int) bool {
	return len(bytes.TrimSpace(s.file.Text[s.lineStart(offset):offset])) == 0
}

// namesResults admits a return that lists its function's results, unless a local
// name hides one. That is a compile error, which the fix would turn into a bug.
func (s *site) namesResults() bool { return !s.file.HidesResult(s.edits[0]) }

// changesLiteral reports whether a string, a rune or a struct tag gets another
// value. Replacing one whole with an expression is for the table to judge.
func (s *site) changesLiteral() bool {
	for _, e := range s.edits {
		lit, whole := s.file.Literal(e), true
		if lit == nil {
			if lit = s.file.Literal(edit.Trim(s.file.Text, e)); lit == nil {
				continue
			}
		}
		span := s.file.Span(lit)
		var inside []api.Edit
		for _, e := range s.edits {
			if e.Start < span.Start || e.End > span.End {
				e = edit.Trim(s.file.Text, e)
			}
			if s.file.Literal(e) == lit {
				inside = append(inside, e)
				whole = whole && e.Start == span.Start && e.End == span.End
			}
		}
		before, _ := strconv.Unquote(lit.Value)
		after, err := strconv.Unquote(s.file.After(span, inside))
		switch {
		case err != nil && whole:
		case err != nil:
			return true
		case s.finding.Linter == "tagalign":
			if intact.TagMeaning(before) != intact.TagMeaning(after) {
				return true
			}
		case before != after:
			return true
		}
	}
	return false
}

// changesDirective reports whether a comment that a tool reads is changed or moved, or
// the code that a //nolint speaks of: its author may have refused this very change from
// another linter. Those of nolintlint are for its guard to judge.
func (s *site) changesDirective() bool {
	if s.finding.Linter == "nolintlint" {
		return false
	}
	return slices.ContainsFunc(s.file.Altered(s.edits), func(c gofile.Comment) bool { return c.Machine }) ||
		s.file.Reach(s.edits) > gofile.Prose && slices.ContainsFunc(s.edits, s.meetsDirective)
}

func (s *site) meetsDirective(e api.Edit) bool {
	e = edit.Trim(s.file.Text, e)
	first, _ := s.file.Bounds(s.file.Line(e.Start))
	above, _ := s.file.Bounds(max(s.file.Line(e.Start)-1, 1))
	_, last := s.file.Bounds(s.file.Line(e.End))
	return slices.ContainsFunc(s.file.Touching(gofile.Span{Start: above, End: last}), func(c gofile.Comment) bool {
		moved := c.Machine && e.Start <= c.Start && c.End <= e.End
		return moved || strings.Contains(c.Text, "nolint") && (c.Start >= first || s.startsLine(c.Start))
	})
}
