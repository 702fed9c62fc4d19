package lsp

import (
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// checkedText is one file's text with its findings.
type checkedText struct {
	text     []byte
	findings []api.Finding
}

// shiftTo returns the findings whose lines another text still has, at their new
// places. They lose their fixes, which fit only the old text.
func (c checkedText) shiftTo(raw []byte) []api.Finding {
	if len(c.findings) == 0 {
		return nil
	}
	changes := source.DiffLines(lines(c.text), lines(raw))
	var shifted []api.Finding
	for _, f := range c.findings {
		delta, untouched := shift(changes, &f.Range)
		if !untouched {
			continue
		}
		f.At.Line += delta
		f.Fixes = nil
		related := f.Related
		f.Related = nil
		for _, r := range related {
			if r.Path != f.Path {
				f.Related = append(f.Related, r)
			} else if _, untouched := shift(changes, &r.Range); untouched {
				f.Related = append(f.Related, r)
			}
		}
		shifted = append(shifted, f)
	}
	return shifted
}

func lines(raw []byte) []string { return source.Lines(source.Normalize(raw)) }

// shift moves a range by the lines that came and went above it, and reports
// whether its own lines stayed the same.
func shift(changes []source.Hunk, r *api.Range) (delta int, untouched bool) {
	delta, untouched = source.Shift(changes, r.Start.Line-1, r.End.Line)
	r.Start.Line += delta
	r.End.Line += delta
	return delta, untouched
}

// blockedLinters returns a test for the linters that a compile error kept from a
// document, or nil if there are none.
func blockedLinters(skips []api.Skip, doc *document) func(linter string) bool {
	skips = slices.DeleteFunc(slices.Clone(skips), func(skip api.Skip) bool {
		return skip.Kind != api.Blocked || !skip.Holds(doc.path)
	})
	if len(skips) == 0 {
		return nil
	}
	return func(linter string) bool {
		return linter != api.Typecheck && slices.ContainsFunc(skips, func(skip api.Skip) bool { return skip.Concerns(linter) })
	}
}

// withCarried adds to fresh findings the old ones of the linters that could not run.
func withCarried(fresh, old []api.Finding, blocked func(linter string) bool) []api.Finding {
	all := slices.Clone(fresh)
	isFresh := map[api.FindingID]bool{}
	for i := range fresh {
		isFresh[fresh[i].ID()] = true
	}
	for _, f := range old {
		if blocked(f.Linter) && !isFresh[f.ID()] {
			all = append(all, f)
		}
	}
	api.SortFindings(all)
	return all
}
