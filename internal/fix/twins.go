package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// taggedStruct is a struct type that has a tag.
type taggedStruct struct {
	shape string // its fields' names and tags, which identical types share
	tag   string // the value of one of those
	line  int
	name  string // empty unless it is the whole of a type definition
}

// partedTwin finds a defined type whose tags a draft changes, while a struct type
// without a name in the same directory keeps them. The two were assignable to each
// other, which another build or package reflect may rely on. Another defined type
// counts where the type checker does not see it, since a union may need the two alike.
func (s *session) partedTwin(d *draft) *fault {
	retagged := d.retagged()
	if len(retagged) == 0 {
		return nil
	}
	for _, path := range append(s.goFiles(filepath.Dir(d.path)), d.path) {
		file := d.parsed()
		if path != d.path {
			text := s.siblingText(path)
			if !slices.ContainsFunc(retagged, func(t taggedStruct) bool { return t.mayBeIn(text) }) {
				continue
			}
			file = gofile.Parse(path, text)
		}
		unchecked := path != d.path && !inSorted(s.result.Compiled, path)
		for _, twin := range taggedStructs(file) {
			if i := slices.IndexFunc(retagged, func(t taggedStruct) bool {
				return t.shape == twin.shape && (twin.name == "" || twin.name != t.name && (unchecked || s.staysBesideOtherBuilds(d, path)))
			}); i >= 0 {
				return d.faultf(0, "it would change the tags of %s, which %s at %s:%d has too",
					retagged[i].name, cmp.Or(twin.name, "a struct type without a name"), filepath.Base(path), twin.line)
			}
		}
	}
	return nil
}

// staysBesideOtherBuilds reports whether the types that a checked file still has keep their
// tags, in a directory where a file that is not checked may have a union of them.
func (s *session) staysBesideOtherBuilds(d *draft, path string) bool {
	follows := path != d.path && slices.ContainsFunc(s.result.Findings, func(f api.Finding) bool { return f.Path == path && len(f.Fixes) > 0 })
	return !follows && slices.ContainsFunc(s.goFiles(filepath.Dir(path)), func(other string) bool { return !inSorted(s.result.Compiled, other) })
}

// retagged lists, as they were, the defined types whose shape the draft changes.
func (d *draft) retagged() []taggedStruct {
	before := taggedStructs(d.base.File)
	if len(before) == 0 {
		return nil
	}
	remaining := make(map[[2]string]int)
	for _, t := range taggedStructs(d.parsed()) {
		remaining[[2]string{t.name, t.shape}]++
	}
	return slices.DeleteFunc(before, func(t taggedStruct) bool {
		identity := [2]string{t.name, t.shape}
		remaining[identity]--
		return t.name == "" || remaining[identity] >= 0
	})
}

// mayBeIn spares the parsing of a text that cannot have the same shape.
func (t taggedStruct) mayBeIn(text []byte) bool {
	return bytes.Contains(text, []byte(t.tag)) || bytes.Contains(text, []byte(strconv.Quote(t.tag)))
}

func taggedStructs(file *gofile.File) (structs []taggedStruct) {
	names := make(map[ast.Expr]string)
	for n := range ast.Preorder(file.Syntax) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			if !n.Assign.IsValid() {
				names[n.Type] = n.Name.Name
			}
		case *ast.StructType:
			if shape, tag := shapeOf(n); tag != "" {
				structs = append(structs, taggedStruct{shape, tag, file.Line(file.Span(n).Start), names[n]})
			}
		}
	}
	return structs
}

// shapeOf returns a struct type's shape, and its longest tag. The fields' types are
// left out, since one type has many spellings.
func shapeOf(s *ast.StructType) (shape, longest string) {
	var fields []string
	for _, field := range s.Fields.List {
		tag := ""
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value)
		}
		if len(tag) > len(longest) {
			longest = tag
		}
		if len(field.Names) == 0 {
			fields = append(fields, " "+tag)
		}
		for _, name := range field.Names {
			fields = append(fields, name.Name+" "+tag)
		}
	}
	return strings.Join(fields, "\n"), longest
}
