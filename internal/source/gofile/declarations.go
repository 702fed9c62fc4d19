package gofile

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"sort"
	"strconv"
)

// Names returns the names that a declaration declares, in order. Imports have none.
func Names(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return []string{decl.Name.Name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// DeclarationFrom returns the first declaration that ends after pos, or nil.
func DeclarationFrom(file *ast.File, pos token.Pos) ast.Decl {
	if at := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos }); at < len(file.Decls) {
		return file.Decls[at]
	}
	return nil
}

// HasDirective reports whether one of the comments between a function and the
// declaration before it matches. A directive holds across empty lines, unlike a doc comment.
func HasDirective(file *ast.File, fn *ast.FuncDecl, matches func(*ast.Comment) bool) bool {
	groups := file.Comments
	for i := sort.Search(len(groups), func(i int) bool { return groups[i].Pos() > fn.Pos() }) - 1; i >= 0; i-- {
		if groups[i].Pos() < file.Package || DeclarationFrom(file, groups[i].Pos()) != fn {
			break
		}
		if slices.ContainsFunc(groups[i].List, matches) {
			return true
		}
	}
	return false
}

// HasIdentifier reports whether a name occurs in the file's code.
func (f *File) HasIdentifier(name string) bool {
	_, found := slices.BinarySearch(f.identifiers(), name)
	return found
}

// Identifiers returns the names that occur in some code, sorted and without repeats.
func Identifiers(root ast.Node) []string {
	names := make(map[string]bool)
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok {
			names[id.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Receiver returns the name of a method's type, or "" for a function.
func Receiver(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	return BaseType(fn.Recv.List[0].Type)
}

// resolveTypeParameters gives an object to the names of a receiver's type parameters, which go/parser does not.
func resolveTypeParameters(method *ast.FuncDecl) {
	names := Identifiers(method.Recv.List[0].Type)
	if len(names) < 2 {
		return
	}
	for n := range ast.Preorder(method) {
		if id, ok := n.(*ast.Ident); ok && id.Obj == nil && slices.Contains(names, id.Name) {
			id.Obj = ast.NewObj(ast.Typ, id.Name)
		}
	}
}

// BaseType returns T for T, *T and T[P]: the local type that gets the methods
// declared on such a type. For any other it returns "_".
func BaseType(t ast.Expr) string {
	switch t := ast.Unparen(t).(type) {
	case *ast.Ident:
		return t.Name
	case *ast.StarExpr:
		return BaseType(t.X)
	case *ast.IndexExpr:
		return BaseType(t.X)
	case *ast.IndexListExpr:
		return BaseType(t.X)
	}
	return "_"
}

// Preambles returns, for each import of "C", the comments that cgo may take for C code.
func Preambles(file *ast.File) (preambles [][]*ast.CommentGroup) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ImportSpec); ok && importsC(spec) {
					docs := []*ast.CommentGroup{decl.Doc, spec.Doc}
					preambles = append(preambles, slices.DeleteFunc(docs, func(doc *ast.CommentGroup) bool { return doc == nil }))
				}
			}
		}
	}
	return preambles
}

func importsC(spec *ast.ImportSpec) bool {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path == "C"
}
