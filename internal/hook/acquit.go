package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/mark"
	"github.com/hotlint/hotlint/internal/source"
)

// The hook's own fixes lie between the baseline and the code, as the agent's
// changes do. To tell the two apart, the code is inspected once more with only
// the fixes undone.

// unfixedTexts returns the files that the hook has fixed since the baseline, as
// they would be without that.
func (r *review) unfixedTexts() baseline {
	unfixed := baseline{}
	for path := range r.base {
		for _, made := range slices.Backward(r.fixesOf(path)) {
			unfixed[path] = earlier{text: revert(r.text(made.Old), r.text(made.New), unfixed.text(path))}
		}
	}
	return unfixed
}

// fixesOf returns the fixes that the hook has made to a file since the baseline.
func (r *review) fixesOf(path string) []madeFix {
	if r.Files[path] == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Files[path].Fixes), func(made madeFix) bool { return made.Settled && r.event.Kind != stop })
}

// revert takes the change from one text to another out of a later text, as far
// as the lines that it changed are still there.
func revert(from, to, later []byte) []byte {
	before, after, lines := source.Lines(from), source.Lines(to), source.Lines(later)
	since := source.DiffLines(after, lines)
	for _, h := range slices.Backward(source.DiffLines(after, before)) {
		if shift, intact := source.Shift(since, h.Start, h.End); intact {
			lines = slices.Replace(lines, h.Start+shift, h.End+shift, before[h.ReplStart:h.ReplEnd]...)
		}
	}
	return []byte(strings.Join(lines, ""))
}

// acquit takes back the blame for those of some entries that the hook's fixes
// brought about, or made look new.
func (r *review) acquit(ctx context.Context, blamed []int) (err error) {
	if len(blamed) == 0 {
		return nil
	}
	texts := r.unfixedTexts()
	if len(texts) == 0 {
		return nil
	}
	if r.unfixed == nil {
		if r.unfixed, err = r.findings(ctx, texts); err != nil {
			return err
		}
	}
	unfixedMarks := mark.All(r.unfixed.Findings, texts.text)
	origins := mark.Pair(r.marks(), unfixedMarks, mark.InAnyFile)
	r.pairRewritten(origins, texts)
	inBaseline := mark.Pair(unfixedMarks, mark.All(r.before.Findings, r.base.text), mark.InAnyFile)
	fixWrote := texts.writtenLines()
	for _, i := range blamed {
		e, f := &r.entries[i], &r.now.Findings[i]
		switch skip := missed(r.unfixed, f.Path, f.Linter); {
		case skip == api.Pending: // the next event decides
			e.Status = old
		case origins[i] < 0 && (skip == "" || fixWrote(f)):
			e.Status = fromFix
		case origins[i] >= 0 && inBaseline[origins[i]] >= 0 && isGo(f.Path):
			e.Status = closed
		}
	}
	return nil
}

// pairRewritten gives an origin to each finding that lost its mark because a fix
// rewrote its line: a finding with the same wording in the lines that were replaced.
func (r *review) pairRewritten(origins []int, texts baseline) {
	for path, unfixed := range texts {
		hunks := source.DiffLines(source.Lines(unfixed.text), source.Lines(readText(path)))
		for i := range origins {
			f := &r.now.Findings[i]
			if f.Path != path {
				continue
			}
			k := slices.IndexFunc(hunks, func(h source.Hunk) bool { return h.ReplStart < f.At.Line && f.At.Line <= h.ReplEnd })
			if k < 0 {
				continue
			}
			for j := 0; origins[i] < 0 && j < len(r.unfixed.Findings); j++ {
				was := &r.unfixed.Findings[j]
				if was.Path == path && hunks[k].Start < was.At.Line && was.At.Line <= hunks[k].End &&
					was.Wording() == f.Wording() && !slices.Contains(origins, j) {
					origins[i] = j
				}
			}
		}
	}
}
