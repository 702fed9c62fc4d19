package grade

import "go/ast"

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
