package mark

import (
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// Version is the findings of one version of the code.
type Version struct {
	Findings []api.Finding
	// Text returns a file's normalised text, or nothing if the version lacks the file.
	Text func(path string) []byte
}

// Match returns, for each finding of now, the index of the same one in earlier,
// or -1. It pairs marks, and then the findings whose statements were only edited:
// they say the same of a like line, in a function of the same name.
func Match(now, earlier Version) []int {
	partner := Pair(All(now.Findings, now.Text), All(earlier.Findings, earlier.Text), InAnyFile)
	if !slices.Contains(partner, -1) {
		return partner
	}
	taken := map[int]bool{}
	for _, j := range partner {
		taken[j] = true
	}
	free, deleted := map[subject][]int{}, map[string]bool{}
	subjectOf := subjectsIn(earlier)
	for j := range earlier.Findings {
		if f := &earlier.Findings[j]; !taken[j] {
			about := subjectOf(f)
			free[about] = append(free[about], j)
			if _, known := deleted[f.Path]; !known {
				deleted[f.Path] = len(now.Text(f.Path)) == 0
			}
		}
	}
	subjectOf = subjectsIn(now)
	for _, renamed := range []bool{false, true} {
		for i := range now.Findings {
			f := &now.Findings[i]
			if partner[i] >= 0 {
				continue
			}
			about := subjectOf(f)
			if k := slices.IndexFunc(free[about], func(j int) bool {
				was := &earlier.Findings[j]
				return (was.Path == f.Path || renamed && deleted[was.Path]) && alike(withoutRemark(&was.Range), withoutRemark(&f.Range))
			}); k >= 0 {
				partner[i], free[about] = free[about][k], slices.Delete(free[about], k, k+1)
			}
		}
	}
	return partner
}

// Pair matches marks one to one, the closest first, trying the places up to
// loosest. For each of now it returns an index into earlier, or -1.
func Pair(now, earlier []Mark, loosest int) []int {
	partner := slices.Repeat([]int{-1}, len(now))
	taken := make([]bool, len(earlier))
	for place := range loosest + 1 {
		free := map[uint64][]int{}
		for j, m := range earlier {
			if !taken[j] {
				free[m[place]] = append(free[m[place]], j)
			}
		}
		for i, m := range now {
			if queue := free[m[place]]; partner[i] < 0 && len(queue) > 0 {
				partner[i], taken[queue[0]] = queue[0], true
				free[m[place]] = queue[1:]
			}
		}
	}
	return partner
}

// NewPlace returns the first place of a formatter's finding that an earlier one
// lacks, or nil. Such findings match whenever they are about the same file.
func NewPlace(now, earlier *api.Finding) *api.Range {
	if now.Tag != api.TagFormatting {
		return nil
	}
	places, old := append([]api.Range{now.Range}, now.Also...), []string{Squeeze(earlier.Range.StartLine)}
	for i := range earlier.Also {
		old = append(old, Squeeze(earlier.Also[i].StartLine))
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, alike} {
		places = slices.DeleteFunc(places, func(place api.Range) bool {
			line := Squeeze(place.StartLine)
			i := slices.IndexFunc(old, func(was string) bool { return same(was, line) })
			if i >= 0 {
				old = slices.Delete(old, i, i+1)
			}
			return i >= 0
		})
	}
	if len(places) == 0 {
		return nil
	}
	return &places[0]
}

// subject is what a finding says, and of which function.
type subject struct{ says, function string }

func subjectsIn(v Version) func(*api.Finding) subject {
	around := surroundingsOf(v.Text)
	return func(f *api.Finding) subject {
		says, _ := Wording(f)
		return subject{says, around(f).function}
	}
}

// alike reports whether two lines begin and end the same for over half of the shorter.
func alike(a, b string) bool {
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return a == b || 2*(head+tail) > shorter
}
