package grade

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// spaces admits edits that only add or remove empty lines, or break a line between statements.
func (s *site) spaces() bool {
	return !slices.ContainsFunc(s.edits, func(e api.Edit) bool { return !s.respaces(edit.Trim(s.file.Text, e)) })
}

func (s *site) respaces(e api.Edit) bool {
	if strings.TrimSpace(s.Old(e)+e.Text) != "" {
		return false
	}
	const space = " \t\n"
	text := s.file.Text
	gap := gofile.Span{Start: len(bytes.TrimRight(text[:e.Start], space)), End: len(text) - len(bytes.TrimLeft(text[e.End:], space))}
	if gap.Start == 0 || !strings.Contains(s.file.After(gap, []api.Edit{e}), "\n") {
		return false
	}
	if !slices.Contains(text[gap.Start:gap.End], '\n') {
		return strings.ContainsRune(";{:", rune(text[gap.Start-1])) && !slices.ContainsFunc(s.file.Touching(s.lineAt(gap.Start)), isMachine)
	}
	// An empty line decides what a directive above it applies to, and where an example's output begins.
	comments := s.file.Touching(gap)
	if len(comments) == 0 || comments[0].Start >= gap.Start || !slices.ContainsFunc(comments, isMachine) {
		return true
	}
	endsBlock := comments[0].End == gap.Start && gap.End < len(text) && text[gap.End] == '}'
	return endsBlock || comments[0].End == gap.Start && !s.startsLine(comments[0].Group.Start)
}

func isMachine(c gofile.Comment) bool { return c.Machine }

// laterIota matches constant declarations of which one after the first uses iota.
var laterIota = regexp.MustCompile(`(?s).\bconst\b.*\biota\b`)

// spacesOrGroups also admits the merging of adjacent declarations, in which each
// name keeps its scope.
func (s *site) spacesOrGroups() bool {
	for _, e := range s.edits {
		switch {
		case strings.HasPrefix(e.Text, "const (\n") && laterIota.MatchString(s.Old(e)):
			return s.Flawed("it would change the value of iota")
		case strings.HasPrefix(e.Text, "const (\n"), strings.HasPrefix(e.Text, "var (\n"):
		case !s.respaces(edit.Trim(s.file.Text, e)):
			return false
		default:
			continue
		}
		// A directive on the first line, or above it, would come to cover the whole group.
		near := gofile.Span{Start: max(s.lineAt(e.Start).Start-1, 0), End: s.lineAt(e.End).End}
		if slices.ContainsFunc(s.file.Touching(near), isMachine) {
			return false
		}
	}
	return true
}
