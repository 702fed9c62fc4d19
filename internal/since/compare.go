package since

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/mark"
	"github.com/hotlint/hotlint/internal/source"
)

// Sides are the results of one inspection, of the base and of the code as it is.
type Sides struct{ Before, Now *api.Result }

// Compare returns asked.Now without the findings that the base has too. Others
// holds further files, from which code may have moved. Its results may be empty.
func (b *Base) Compare(asked, others Sides) *api.Result {
	now, before := asked.Now, asked.Before
	earlier := joined(before, others.Before)
	partners := b.match(joined(now, others.Now), earlier)

	result := *now
	result.Findings, result.Since = nil, &api.Comparison{Revision: b.revision}
	result.Skipped = slices.Clone(now.Skipped)
	var pending []api.Skip
	for _, skip := range slices.Concat(before.Skipped, others.Before.Skipped, others.Now.Skipped) {
		if skip.Kind == api.Pending {
			pending = append(pending, skip)
			if !slices.ContainsFunc(result.Skipped, func(s api.Skip) bool { return s.Kind == api.Pending && s.Path == skip.Path }) {
				result.Skipped = append(result.Skipped, skip)
			}
		}
	}
	uncompared := map[string][]string{} // directories, by the reason
	for i, f := range now.Findings {
		switch reason := b.obstacle(asked, &f); {
		case f.Linter == api.Typecheck:
		case covered(pending, &f):
			continue // the skip stands for it
		case reason != "":
			f.Fixes, f.MaybeOld = nil, true
			uncompared[reason] = append(uncompared[reason], filepath.Dir(f.Path))
			result.Since.Uncompared++
		case partners[i] >= 0:
			place := mark.NewPlace(&f, &earlier[partners[i]])
			if place == nil {
				result.Since.Old++
				continue
			}
			if *place != f.Range {
				f.At, f.Range = place.Start, *place
			}
		}
		result.Findings = append(result.Findings, f)
	}
	api.SortFindings(result.Findings)
	kept := map[int]bool{}
	for _, j := range partners {
		kept[j] = true
	}
	for j := range before.Findings {
		f := &before.Findings[j]
		if !kept[j] && f.Linter != api.Typecheck && b.obstacle(asked, f) == "" && !covered(now.Skipped, f) {
			result.Since.Removed++
		}
	}
	result.Notices = slices.Clone(now.Notices)
	for _, reason := range slices.Sorted(maps.Keys(uncompared)) {
		result.Notices = append(result.Notices, fmt.Sprintf("findings in %s could not be compared with %s (%s), so they may be old, and none is fixed",
			someOf(uncompared[reason]), b.revision, reason))
	}
	return &result
}

// joined returns the findings of one side. Those that were asked for come first.
func joined(asked, others *api.Result) []api.Finding {
	findings := slices.Clip(asked.Findings)
	for _, f := range others.Findings {
		if _, again := asked.Hashes[f.Path]; !again {
			findings = append(findings, f)
		}
	}
	return findings
}

// match is mark.Match. Most findings stand as they did in a file that has not
// changed, and those need no marks.
func (b *Base) match(now, earlier []api.Finding) []int {
	untouched, taken := map[api.FindingID]int{}, map[int]bool{}
	for j := range earlier {
		if _, changed := slices.BinarySearch(b.Changed, earlier[j].Path); !changed {
			untouched[earlier[j].ID()] = j
		}
	}
	partners := make([]int, len(now))
	var nowLeft, earlierLeft []int
	for i := range now {
		if j, same := untouched[now[i].ID()]; same && !taken[j] {
			partners[i], taken[j] = j, true
		} else {
			partners[i], nowLeft = -1, append(nowLeft, i)
		}
	}
	for j := range earlier {
		if !taken[j] {
			earlierLeft = append(earlierLeft, j)
		}
	}
	for i, j := range mark.Match(versionOf(b.now, now, nowLeft), versionOf(&b.Overlay, earlier, earlierLeft)) {
		if j >= 0 {
			partners[nowLeft[i]] = earlierLeft[j]
		}
	}
	return partners
}

func versionOf(overlay *api.Overlay, findings []api.Finding, chosen []int) mark.Version {
	v := mark.Version{Text: func(path string) []byte {
		text, _ := overlay.Text(path)
		return text
	}}
	for _, i := range chosen {
		v.Findings = append(v.Findings, findings[i])
	}
	return v
}

// obstacle says why a finding cannot be compared with the base's, or returns "".
func (b *Base) obstacle(asked Sides, f *api.Finding) string {
	if reason := b.doubt(f.Path); reason != "" {
		return reason
	}
	if dir := filepath.Dir(f.Path); slices.Contains(asked.Now.Dependents, dir) || slices.Contains(asked.Before.Dependents, dir) {
		return "they depend on a module whose version has changed"
	}
	if b.includesChange(filepath.Dir(f.Path)) {
		return "a C file that they may include has changed"
	}
	for _, skip := range asked.Before.Skipped {
		// A path that the base lacks hides nothing.
		if hides(&skip, f) && !b.added[skip.Path] && !slices.Contains(asked.Before.Empty, skip.Path) {
			return fmt.Sprintf("%s there: %s", skip.Kind, skip.Reason)
		}
	}
	return ""
}

// hides reports whether a skip may have kept a finding from being made. Where
// code does not compile, even the linters that run see less.
func hides(skip *api.Skip, f *api.Finding) bool {
	return skip.Holds(f.Path) && (skip.Kind == api.Blocked || skip.Concerns(f.Linter))
}

func covered(skips []api.Skip, f *api.Finding) bool {
	return slices.ContainsFunc(skips, func(skip api.Skip) bool { return hides(&skip, f) })
}

// someOf names the first few of some directories.
func someOf(dirs []string) string {
	const shown = 3
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	if len(dirs) <= shown {
		return strings.Join(dirs, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(dirs[:shown], ", "), len(dirs)-shown)
}

// isAside reports whether a file lies where "./..." does not go, so that nobody saw its findings.
func (b *Base) isAside(path string) bool {
	names := strings.Split(env.Relative(git.WorkTree(path), path), "/")
	return slices.ContainsFunc(names, func(name string) bool { return !source.IsWalked(name) })
}

// Sources returns the files from which the code of some new findings may have
// moved, among those that were not looked at: they had its line, and have changed.
func (b *Base) Sources(findings []api.Finding, looked []string) (sources []string) {
	lines := map[string]bool{}
	for i := range findings {
		if f := &findings[i]; f.Linter != api.Typecheck && !f.MaybeOld {
			lines[mark.Squeeze(f.Range.StartLine)] = true
		}
	}
	for _, path := range b.Changed {
		if len(lines) == 0 || filepath.Ext(path) != ".go" || b.added[path] || slices.Contains(looked, path) || b.isAside(path) {
			continue
		}
		before, _ := b.Overlay.Text(path)
		now, err := b.now.Text(path)
		lost := mark.Surplus(before, now)
		for line := range lines {
			if lost[line] > 0 || err != nil {
				sources = append(sources, path)
				break
			}
		}
	}
	return sources
}
