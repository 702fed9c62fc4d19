package workspace

import (
	"bytes"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Outline is a file without its function bodies: all that the rest of the
// package, and its importers, can see of it.
type Outline struct {
	// AST shares its nodes with the file's, but for the stubs.
	AST *ast.File
	// Stubs are the functions whose bodies were left out.
	Stubs map[*ast.FuncDecl]bool
	// Checkable is AST for go/types, which wants bodies for generic functions and
	// init. It is AST itself if no stub is one of those.
	Checkable *ast.File
	// Shape.Decls[i] starts at Starts[i].
	Shape  *Shape
	Starts []token.Pos
	// File returns the outline as source, with empty bodies for the stubs.
	File func() *File
}

// LeavesOut reports whether a position lies in none of the outline's declarations.
func (o *Outline) LeavesOut(pos token.Pos) bool {
	decls := o.AST.Decls
	at := sort.Search(len(decls), func(i int) bool { return decls[i].End() > pos })
	return at == len(decls) || decls[at].Pos() > pos
}

func outline(s *Syntax) *Outline {
	text, tree := s.File.Text, *s.AST
	o := &Outline{AST: &tree, Shape: new(Shape), Stubs: map[*ast.FuncDecl]bool{}}
	tree.Decls, tree.Comments = slices.Clone(tree.Decls), slices.Clone(tree.Comments)
	endOfLine := func(pos token.Pos) int {
		offset := s.Token.Offset(pos)
		if rest := bytes.IndexByte(text[offset:], '\n'); rest >= 0 {
			return offset + rest
		}
		return len(text)
	}
	done := endOfLine(tree.Name.End())
	marked := markedLines(s)
	o.Shape.Header = new(store.Key).Add(string(text[:done])).Add(marked...).Sum()
	o.Shape.PlainHeader = tree.Doc == nil && len(marked) == 0
	for _, spec := range tree.Imports {
		o.Shape.Imports = append(o.Shape.Imports, string(text[s.Token.Offset(spec.Pos()):s.Token.Offset(spec.Path.End())]))
	}
	var bodies []*ast.BlockStmt
	seen := map[source.Hash]bool{}
	// The rest of a declaration's last line counts too, for its comment. All that end
	// on one line share a hash of it, or they would cost the square of its length.
	restOfLine := o.Shape.Header
	// Some linters take a directive above a line for all that starts on it, even if the
	// directive lies in a body. So those that come before on its line count, whole.
	var before source.Hash
	for i, decl := range tree.Decls {
		start, end := min(done, s.Token.Offset(decl.Pos())), s.Token.Offset(decl.End())
		var above string
		if start < done {
			above = string(before[:])
		}
		if i+1 < len(tree.Decls) && s.Token.Line(tree.Decls[i+1].Pos()) == s.Token.Line(decl.End()) {
			before = new(store.Key).Add(above, string(text[start:end])).Sum()
		}
		if end > done {
			done = endOfLine(decl.End())
			restOfLine = source.Sum(bytes.TrimSpace(text[end:done]))
		}
		if i == len(tree.Decls)-1 {
			end = len(text)
		}
		head, tail := text[start:end], []byte(nil)
		switch decl := decl.(type) {
		case *ast.GenDecl:
			if decl.Tok == token.IMPORT {
				continue
			}
		case *ast.FuncDecl:
			if decl.Body != nil && !bodyMatters(decl) {
				head, tail = text[start:s.Token.Offset(decl.Body.Lbrace)+1], text[s.Token.Offset(decl.Body.Rbrace):end]
				stub := *decl
				stub.Body = nil
				tree.Decls[i], o.Stubs[&stub] = &stub, true
				bodies = append(bodies, decl.Body)
			}
		}
		hash := new(store.Key).Add(filepath.Base(s.File.Path), string(bytes.TrimSpace(head)), string(bytes.TrimSpace(tail)), string(restOfLine[:])+above).Sum()
		for seen[hash] { // a second init or _
			hash = source.Sum(hash[:])
		}
		seen[hash] = true
		o.Shape.Decls = append(o.Shape.Decls, Decl{Hash: hash, Names: declaredNames(decl), Mentions: mentions(tree.Decls[i])})
		o.Starts = append(o.Starts, decl.Pos())
	}
	o.File = sync.OnceValue(func() *File {
		var emptied []byte
		from := 0
		for _, body := range bodies {
			emptied = append(emptied, text[from:s.Token.Offset(body.Lbrace)+1]...)
			from = s.Token.Offset(body.Rbrace)
		}
		emptied = append(emptied, text[from:]...)
		for _, line := range generatedLines(text) { // one may have stood in a body
			emptied = append(emptied, line+"\n"...)
		}
		return newFile(s.File.Path, emptied)
	})
	tree.Comments = slices.DeleteFunc(tree.Comments, func(c *ast.CommentGroup) bool {
		at := sort.Search(len(bodies), func(i int) bool { return bodies[i].End() > c.Pos() })
		return at < len(bodies) && bodies[at].Pos() < c.Pos()
	})
	o.Checkable = o.withRequiredBodies()
	return o
}

func mentions(decl ast.Decl) []string {
	if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil {
		decl = &ast.FuncDecl{Name: new(ast.Ident), Type: method.Type, Body: method.Body}
	}
	return gofile.Identifiers(decl)
}

// markedLines returns the lines that have a say in other files' findings wherever
// they stand: they mark the file as generated, or supply a body.
func markedLines(s *Syntax) (lines []string) {
	lines = generatedLines(s.File.Text)
	for _, group := range s.AST.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:linkname ") {
				lines = append(lines, comment.Text)
			}
		}
	}
	return lines
}

// generatedLines returns, each after its newline, the lines that some linters take
// for the mark of a generated file, even in a string.
func generatedLines(text []byte) (lines []string) {
	for _, mark := range []string{"\n// Code generated ", "\n// Created by cgo"} {
		for _, after := range bytes.Split(text, []byte(mark))[1:] {
			line, _, _ := bytes.Cut(after, []byte("\n"))
			lines = append(lines, mark+string(line))
		}
	}
	return lines
}

// withRequiredBodies gives an endless loop to each stub that go/types would
// object to. Its objections cannot just be ignored: after any error it drops
// those that look like consequences.
func (o *Outline) withRequiredBodies() *ast.File {
	tree := o.AST
	for i, decl := range o.AST.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !o.Stubs[fn] || fn.Name.Name != "init" && fn.Type.TypeParams == nil {
			continue
		}
		if tree == o.AST {
			tree = new(*o.AST)
			tree.Decls = slices.Clone(tree.Decls)
		}
		filled, at := *fn, fn.End()
		loop := &ast.ForStmt{For: at, Body: &ast.BlockStmt{Lbrace: at, Rbrace: at}}
		filled.Body = &ast.BlockStmt{Lbrace: at, List: []ast.Stmt{loop}, Rbrace: at}
		tree.Decls[i] = &filled
	}
	return tree
}

// bodyMatters reports whether a body counts as part of its declaration: other
// files inline it, or it has a type that can put their methods to use.
func bodyMatters(fn *ast.FuncDecl) bool {
	if fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:fix") }) {
		return true
	}
	for node := range ast.Preorder(fn.Body) {
		switch node := node.(type) {
		case *ast.InterfaceType:
			if slices.ContainsFunc(node.Methods.List, func(m *ast.Field) bool { return len(m.Names) == 0 || !m.Names[0].IsExported() }) {
				return true
			}
		case *ast.TypeSpec:
			fields, isStruct := node.Type.(*ast.StructType)
			if !isStruct || slices.ContainsFunc(fields.Fields.List, func(f *ast.Field) bool { return len(f.Names) == 0 }) {
				return true
			}
		}
	}
	return false
}

func declaredNames(decl ast.Decl) []string {
	names := gofile.Names(decl)
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if receiver := gofile.Receiver(decl); receiver != "" {
			return append(names, receiver)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.Assign.IsValid() {
				names = append(names, gofile.BaseType(spec.Type))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "init" })
}
