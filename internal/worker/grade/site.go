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

// lineAt returns the line that holds an offset, without its newline.
func (s *site) lineAt(offset int) (line gofile.Span) {
	line.Start, line.End = s.file.Bounds(s.file.Position(offset).Line)
	return line
}

// startsLine reports whether only white space precedes an offset on its line.
func (s *site) startsLine(offset int) bool {
	return len(bytes.TrimSpace(s.file.Text[s.lineAt(offset).Start:offset])) == 0
}

// namesResults admits a return that lists its function's results, outside range loops, unless a local
// name hides one. That is a compile error, which the fix would turn into a bug.
func (s *site) namesResults() bool {
	return !s.file.HidesResult(s.edits[0]) && !s.file.InRange(s.edits[0])
}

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
	first := s.lineAt(e.Start).Start
	above, last := s.lineAt(max(first-1, 0)).Start, s.lineAt(e.End).End
	return slices.ContainsFunc(s.file.Touching(gofile.Span{Start: above, End: last}), func(c gofile.Comment) bool {
		// Where lines go, a comment beside them gets other neighbours. That can start an example's output.
		moved := c.Machine && (e.Start <= c.Start && c.End <= e.End || e.Text == "" && strings.Contains(s.Old(e), "\n"))
		return moved || strings.Contains(c.Text, "nolint") && (c.Start >= first || s.startsLine(c.Start))
	})
}
