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
		from := f.Range.Start.Line
		if !shift(changes, &f.Range) {
			continue
		}
		f.At.Line += f.Range.Start.Line - from
		related := f.Related
		f.Fixes, f.Related = nil, nil
		for _, r := range related {
			if r.Path != f.Path || shift(changes, &r.Range) {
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
func shift(changes []source.Hunk, r *api.Range) bool {
	delta, untouched := source.Shift(changes, r.Start.Line-1, r.End.Line)
	r.Start.Line += delta
	r.End.Line += delta
	return untouched
}

// blocksOf returns the skips by which a compile error kept linters from a document.
func blocksOf(result *api.Result, doc *document) []api.Skip {
	return slices.DeleteFunc(slices.Clone(result.Skipped), func(skip api.Skip) bool { return skip.Kind != api.Blocked || !skip.Holds(doc.path) })
}

// withCarried adds to fresh findings the old ones of the linters that were blocked.
func withCarried(fresh, old []api.Finding, blocks []api.Skip) []api.Finding {
	all := slices.Clone(fresh)
	isFresh := map[api.FindingID]bool{}
	for i := range fresh {
		isFresh[fresh[i].ID()] = true
	}
	for _, f := range old {
		blocked := slices.ContainsFunc(blocks, func(skip api.Skip) bool { return skip.Concerns(f.Linter) })
		if blocked && f.Linter != api.Typecheck && !isFresh[f.ID()] {
			all = append(all, f)
		}
	}
	api.SortFindings(all)
	return all
}
