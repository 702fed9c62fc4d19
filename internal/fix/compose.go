package fix

import (
	"bytes"
	"slices"
	"strings"
)

// Compose returns the changes that do what first and then second do, by path.
func Compose(first, second []Change) []Change {
	composed := slices.Clone(first)
	for _, change := range second {
		if i := slices.IndexFunc(composed, func(c Change) bool { return c.Path == change.Path }); i >= 0 {
			composed[i].New = change.New
		} else {
			composed = append(composed, change)
		}
	}
	slices.SortFunc(composed, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(composed, func(c Change) bool { return bytes.Equal(c.Old, c.New) })
}
