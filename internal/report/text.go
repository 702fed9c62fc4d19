package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// Line returns a finding as "path:line:column: message (linter)".
func Line(f *api.Finding, dir string) string {
	return fmt.Sprintf("%s: %s (%s)%s", Place(dir, f.Path, f.At), f.Message, f.Linter, Platforms(f))
}

// Platforms returns what follows a finding that only some builds have, or "".
func Platforms(f *api.Finding) string {
	if len(f.Platforms) == 0 {
		return ""
	}
	return " [" + strings.Join(f.Platforms, ", ") + "]"
}

// RelatedLine returns a finding's second place as "path:line:column: message".
func RelatedLine(related *api.Related, dir string) string {
	return Place(dir, related.Path, related.Range.Start) + ": " + related.Message
}

// String says in one sentence what was skipped and why.
func (s Skip) String() string {
	what := s.Path
	if len(s.Linters) > 0 {
		what = strings.Join(s.Linters, ", ") + " in " + s.Path
	}
	return fmt.Sprintf("skipped %s (%s): %s", what, s.Kind, s.Reason)
}

// Remarks returns a sentence for all that a reader must know beside the
// findings: each notice, skip and unchecked path.
func (r *Report) Remarks() []string {
	var remarks []string
	for _, notice := range r.Notices {
		remarks = append(remarks, "notice: "+notice)
	}
	for _, skip := range r.Skipped {
		remarks = append(remarks, skip.String())
	}
	for _, path := range r.Unexplained() {
		remarks = append(remarks, NothingChecked(path))
	}
	return remarks
}

// Unexplained lists the unchecked paths that have no failed skip of their own.
func (r *Report) Unexplained() []string {
	failed := map[string]bool{}
	for _, skip := range r.Skipped {
		failed[skip.Path] = failed[skip.Path] || skip.Kind == api.Failed
	}
	return slices.DeleteFunc(slices.Clone(r.Unchecked), func(path string) bool { return failed[path] })
}

// NothingChecked is the remark for one of a report's Unchecked paths.
func NothingChecked(path string) string { return "nothing could be checked in " + path }

// String gives the totals in one sentence, which never passes an incomplete
// result off as a clean one.
func (s Summary) String() string {
	text := Count(s.Diagnostics, "finding") + " in " + Count(s.Files, "file") + " checked"
	if s.Shown < s.Diagnostics {
		text += fmt.Sprintf(", %d shown", s.Shown)
	}
	if s.Fixable > 0 {
		text += fmt.Sprintf(", %d with a safe fix", s.Fixable)
	}
	if s.FixableUnsafe > 0 {
		text += fmt.Sprintf(", %d with an unsafe fix", s.FixableUnsafe)
	}
	if c := s.Since; c != nil {
		text += fmt.Sprintf("; since %s: %d removed, %d old", c.Revision, c.Removed, c.Old)
		if c.Uncompared > 0 {
			text += fmt.Sprintf(", %d not compared", c.Uncompared)
		}
	}
	if !s.Complete {
		text += "; incomplete: see what was skipped"
	}
	return text
}

// Count returns "1 file", "2 files", "2 fixes" and the like.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
