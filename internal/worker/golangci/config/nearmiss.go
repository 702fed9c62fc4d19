package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// mergedInto maps golangci-lint v1's names to the linters that took over.
var mergedInto = map[string]string{
	"gosimple": "staticcheck", "stylecheck": "staticcheck", "megacheck": "staticcheck",
	"deadcode": "unused", "structcheck": "unused", "varcheck": "unused",
	"golint": "revive", "gas": "gosec", "goerr113": "err113", "tenv": "usetesting",
	"exportloopref": "copyloopvar", "scopelint": "copyloopvar", "vetshadow": "govet",
}

// DidYouMean returns a clause that names the candidates nearest to a mistaken
// name, or nothing when none is near.
func DidYouMean(name string, candidates []string) string {
	name = strings.ToLower(name)
	distances := map[string]int{}
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := editDistance(name, lower)
		if mergedInto[name] == candidate {
			distance = 0
		}
		if distance <= min(2, len(name)/3) || len(name) >= 3 && strings.Contains(lower, name) {
			distances[candidate] = distance
		}
	}
	if len(distances) == 0 {
		return ""
	}
	near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b)) })
	return "; did you mean " + strings.Join(near[:min(len(near), 3)], " or ") + "?"
}

// editDistance counts the insertions, deletions and substitutions between two words.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			cost := diagonal
			if a[i] != b[j] {
				cost++
			}
			diagonal, row[j+1] = row[j+1], min(cost, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
