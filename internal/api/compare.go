package api

import (
	"regexp"
	"slices"
	"strings"
)

var (
	numbers   = regexp.MustCompile(`\b\d+\b`)
	positions = regexp.MustCompile(`:\d+(?::\d+)?|\bline \d+`)
)

// Wording is what a finding says, in a form that stays the same when code moves.
// A linter's lengths and scores drift while its finding stays. In a compile error
// or in Result.Vet only positions do, and another number means another mistake.
func (f *Finding) Wording() string {
	if !strings.ContainsAny(f.Message, "0123456789") { // far quicker than either pattern
		return f.Linter + " " + f.Message
	}
	drifting := numbers
	if f.Linter == Typecheck || f.Linter == Vet {
		drifting = positions
	}
	return f.Linter + " " + drifting.ReplaceAllString(f.Message, "0")
}

// Added returns, in their order, the findings of after that before lacks. Lines
// move, so findings are matched one to one by file and wording. Where several are
// worded alike, those whose line or message is unchanged count as the old ones.
func Added(before, after []Finding) []Finding {
	type key struct{ path, says, line string }
	for _, keyOf := range []func(*Finding) key{
		func(f *Finding) key { return key{f.Path, f.Wording(), f.Range.StartLine} },
		func(f *Finding) key { return key{f.Path, f.Linter + " " + f.Message, ""} },
		func(f *Finding) key { return key{f.Path, f.Wording(), ""} },
	} {
		before, after = without(before, after, keyOf), without(after, before, keyOf)
	}
	return after
}

// without takes out of a list one finding with the same key for each of others.
func without[Key comparable](list, others []Finding, keyOf func(*Finding) Key) []Finding {
	left := map[Key]int{}
	for i := range others {
		left[keyOf(&others[i])]++
	}
	return slices.DeleteFunc(slices.Clone(list), func(f Finding) bool {
		key := keyOf(&f)
		left[key]--
		return left[key] >= 0
	})
}
