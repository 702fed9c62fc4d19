package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/doc"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/fix/imports"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// clash finds a name on which a draft disagrees with a file of its package that
// the type checker does not see: one for another GOOS, GOARCH or build tag, or a
// test under run.tests: false. Whether any build has both files is not asked.
func (s *session) clash(d *draft) *fault {
	before, after := d.base.Syntax, d.parsed().Syntax
	declared := without(packageLevel(after), packageLevel(before))
	needed := slices.Concat(declared, without(imports.Names(after), imports.Names(before)), newBuiltins(before, after))
	if len(needed)+len(d.renamed) == 0 {
		return nil
	}
	for _, path := range s.goFiles(filepath.Dir(d.path)) {
		if path == d.path || inSorted(s.result.Compiled, path) {
			continue
		}
		text := s.siblingText(path)
		if !slices.ContainsFunc(slices.Concat(needed, d.renamed), func(name string) bool { return bytes.Contains(text, []byte(name)) }) {
			continue
		}
		sibling := gofile.Parse(path, text).Syntax
		if name := firstShared(d.renamed, identifiers(sibling)); name != "" {
			return d.faultf(0, "it would rename %s, which %s uses in another build", name, filepath.Base(path))
		}
		if sibling.Name.Name != after.Name.Name {
			continue
		}
		if name := firstShared(needed, packageLevel(sibling)); name != "" {
			return d.faultf(0, "it needs the name %s, which %s declares in another build", name, filepath.Base(path))
		}
		if name := firstShared(declared, imports.Names(sibling)); name != "" {
			return d.faultf(0, "it needs the name %s, which %s imports in another build", name, filepath.Base(path))
		}
	}
	return nil
}

// redefined finds a predeclared name that a formatter's rewrite rule brings in, or a
// len that it simplifies away, and to which the package gives another meaning.
func (s *session) redefined(d *draft, before, after *ast.File) *fault {
	uses := builtinUses(before, after)
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if uses[name] == 0 || uses[name] < 0 && name != "len" {
			continue
		}
		for _, path := range append(s.goFiles(filepath.Dir(d.path)), d.path) {
			if path == d.path && ownUses(after, name) > ownUses(before, name) || s.redefines(path, d.path, after.Name.Name, name) {
				return d.faultf(0, "it needs the name %s, to which %s gives another meaning", name, filepath.Base(path))
			}
		}
	}
	return nil
}

// redefines reports whether a file declares a name for a package, other than as an alias of
// interface{} that each build of the user's file has. An old go line may offer no other.
func (s *session) redefines(path, user, pkg, name string) bool {
	text := s.siblingText(path)
	if !bytes.Contains(text, []byte(name)) {
		return false
	}
	file := gofile.Parse(path, text)
	if file.Syntax.Name.Name != pkg || !slices.Contains(packageLevel(file.Syntax), name) {
		return false
	}
	spec, ok := file.Syntax.Scope.Lookup(name).Decl.(*ast.TypeSpec)
	mayLack := path != user && (isTest(path) && !isTest(user) || gofile.Constrained(path, text) || len(gofile.Preambles(file.Syntax)) > 0)
	return mayLack || !ok || !spec.Assign.IsValid() || file.After(file.Span(spec.Type), nil) != "interface{}"
}

// ownUses counts the uses of a name that the file itself declares, in any scope.
func ownUses(file *ast.File, name string) (count int) {
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name && id.Obj != nil {
			count++
		}
	}
	return count
}

// goFiles lists those of a directory, of any build, saved or not.
func (s *session) goFiles(dir string) []string {
	paths := slices.Collect(maps.Keys(s.req.Inspect.Query.Overlay.Files))
	entries, _ := os.ReadDir(dir) // that of an unsaved file need not exist
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(other string) bool {
		return filepath.Dir(other) != dir || filepath.Ext(other) != ".go" || !source.IsPackageFile(filepath.Base(other)) || slices.Contains(s.req.Inspect.Query.Overlay.Absent, other)
	})
}

func (s *session) siblingText(path string) []byte {
	raw, unsaved := s.req.Inspect.Query.Overlay.Files[path]
	if !unsaved {
		raw, _ = source.ReadFile(path) // what cannot be read is in no build that works
	}
	return source.Normalize(raw)
}

// packageLevel lists the names that a file declares for its whole package.
func packageLevel(file *ast.File) []string {
	if file.Scope == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(file.Scope.Objects))
}

// builtinUses says how much more often after has each predeclared name than before.
func builtinUses(before, after *ast.File) map[string]int {
	uses := make(map[string]int)
	for step, file := range map[int]*ast.File{-1: before, +1: after} {
		for _, name := range identifiers(file) {
			if doc.IsPredeclared(name) {
				uses[name] += step
			}
		}
	}
	return uses
}

// newBuiltins lists the predeclared names, such as max, that after has more often than before.
func newBuiltins(before, after *ast.File) []string {
	uses := builtinUses(before, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(name string) bool { return uses[name] <= 0 })
}

func identifiers(file *ast.File) (names []string) {
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok {
			names = append(names, id.Name)
		}
	}
	return names
}

func without(names, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return inSorted(others, name) })
}

func firstShared(names, others []string) string {
	return cmp.Or(without(names, without(names, others))...)
}
