package fix

import (
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source"
)

// step is one round's work on a file.
type step struct {
	from       source.Hash // of the normalised text
	candidates []*candidate
}

// record notes an accepted draft. If it brings back an earlier text, the fixes
// made since then undo each other, and are banned. A formatter is spared where
// it can be, since it has the rest of the file to look after.
func (s *session) record(d *draft) {
	s.history[d.path] = append(s.history[d.path], step{source.Sum(d.base.Text), d.candidates})
	steps := s.history[d.path]
	reached := source.Sum(d.text)
	start := slices.IndexFunc(steps, func(st step) bool { return st.from == reached })
	if start < 0 {
		return
	}
	s.history[d.path] = steps[:start]

	var cycle []*candidate
	var linters []string
	for _, st := range steps[start:] {
		for _, c := range st.candidates {
			cycle, linters = append(cycle, c), append(linters, c.finding.Linter)
		}
	}
	if edits := slices.DeleteFunc(slices.Clone(cycle), (*candidate).formats); len(edits) > 0 {
		cycle = edits
	}
	slices.Sort(linters)
	for _, c := range cycle {
		s.banned[c.key] = "the fixes of " + strings.Join(slices.Compact(slices.Clone(linters)), " and ") + " undo each other here"
	}
}
