package grade

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

// tagsDefinedType admits edits to the tags of a defined type's own fields. A tag's
// text is part of the identity of any other struct type.
func (s *site) tagsDefinedType() bool {
	for _, e := range s.edits {
		const depth = 4 // the tag, its field, the list of fields and the struct
		around := s.file.Around(e)
		if len(around) <= depth {
			return false
		}
		field, _ := around[1].(*ast.Field)
		spec, _ := around[depth].(*ast.TypeSpec)
		if field == nil || field.Tag != around[0] || spec == nil || spec.Assign.IsValid() {
			return false
		}
	}
	return true
}

var (
	tagPair = regexp.MustCompile(`[^\s:"]+:"(?:\\.|[^"\\])*"`)
	// Package reflect stops reading a tag where it departs from this.
	conventionalTag = regexp.MustCompile(`^ *(?:` + tagPair.String() + `(?: +|$))*$`)
)

// tagPairs returns a tag's key:"value" pairs in order of key. The first of two
// with one key stays first, since it is the one that counts.
func tagPairs(tag string) []string {
	pairs := tagPair.FindAllString(tag, -1)
	slices.SortStableFunc(pairs, func(a, b string) int {
		a, _, _ = strings.Cut(a, ":")
		b, _, _ = strings.Cut(b, ":")
		return strings.Compare(a, b)
	})
	return pairs
}
