package report

import (
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
)

// Fix is the JSON form of what fixing did or would do. Its Report holds the
// findings that remain, at their new positions.
type Fix struct {
	Changed  []Change    `json:"changed"`
	Applied  int         `json:"applied"`
	Rejected []Rejection `json:"rejected"`
	// MoreUnsafe counts the remaining findings that unsafe fixing would try.
	MoreUnsafe int `json:"moreUnsafe,omitempty"`
	// SourceCode is the fixed text of inline source. The caller sets it.
	SourceCode *string `json:"source_code,omitempty"`
	*Report
}

// Change is one file's unified diff.
type Change struct {
	Path string `json:"path"`
	Diff string `json:"diff,omitempty"`
}

// Rejection is a fix that was tried and not applied.
type Rejection struct {
	At      string `json:"at"`
	Source  string `json:"source"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Reason  string `json:"reason"`
}

// NewFix reports a whole outcome.
func NewFix(outcome *fix.Outcome, dir string) *Fix {
	return &Fix{
		Changed:    convert(outcome.Changes, dir, newChange),
		Applied:    len(outcome.Applied),
		Rejected:   convert(outcome.Rejected, dir, newRejection),
		MoreUnsafe: outcome.MoreUnsafe,
		Report:     New(outcome.Remaining, dir),
	}
}

// FixedText returns inline source as an outcome leaves it.
func FixedText(outcome *fix.Outcome, path string, original []byte) string {
	for _, change := range outcome.Changes {
		if change.Path == path {
			return string(change.New)
		}
	}
	return string(original)
}

func newChange(dir string, change fix.Change) Change {
	path := env.Relative(dir, change.Path)
	return Change{Path: path, Diff: change.Diff(strings.TrimPrefix(filepath.ToSlash(path), "/"))}
}

func newRejection(dir string, rejection fix.Rejection) Rejection {
	f := rejection.Finding
	return Rejection{
		At:      Place(dir, f.Path, f.At),
		Source:  f.Linter,
		Code:    f.Code,
		Message: f.Message,
		Reason:  Shorten(dir, rejection.Reason),
	}
}

// String says in one sentence which fix was not applied and why.
func (r Rejection) String() string {
	return "not fixed: " + r.At + " (" + r.Source + "): " + r.Reason
}

// Headline says in one sentence what was changed or, if nothing was written,
// what would be.
func (f *Fix) Headline(written bool) string {
	if len(f.Changed) == 0 {
		return "nothing was changed"
	}
	verb := "would make "
	if written {
		verb = "made "
	}
	if f.Applied == 0 {
		return verb + "changes to " + Count(len(f.Changed), "file")
	}
	return verb + Count(f.Applied, "fix") + " in " + Count(len(f.Changed), "file")
}
