package intact

import (
	"bytes"
	"go/ast"
	"go/scanner"
	"go/token"
	"sort"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// code finds what a file's comments apply to.
type code struct {
	file     *gofile.File
	tokens   []lexeme       // without comments and semicolons; the last is the end of the file
	declared map[int]string // the names that the declaration at an offset declares
	examples []gofile.Span
}

type lexeme struct {
	start int
	kind  token.Token
	text  string
}

func scanCode(f *gofile.File) *code {
	c := &code{file: f, declared: make(map[int]string)}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(f.Text))
	s.Init(file, f.Text, nil, 0)
	for kind := token.ILLEGAL; kind != token.EOF; {
		var pos token.Pos
		var text string
		if pos, kind, text = s.Scan(); kind != token.SEMICOLON {
			c.tokens = append(c.tokens, lexeme{file.Offset(pos), kind, text})
		}
	}
	for n := range ast.Preorder(f.Syntax) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if strings.HasPrefix(n.Name.Name, "Example") && n.Body != nil {
				c.examples = append(c.examples, f.Span(n.Body))
			}
		case *ast.GenDecl:
			c.declare(n)
		}
	}
	return c
}

func (c *code) declare(decl *ast.GenDecl) {
	var all strings.Builder
	for _, spec := range decl.Specs {
		name := ""
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			name = spec.Path.Value
		case *ast.TypeSpec:
			name = spec.Name.Name
		case *ast.ValueSpec:
			name = spec.Names[0].Name
		}
		c.declared[c.file.Span(spec).Start] = name
		if decl.Tok != token.IMPORT || name == `"C"` { // other imports come and go
			all.WriteString(name)
		}
	}
	if all.Len() > 0 {
		c.declared[c.file.Span(decl).Start] = all.String()
	}
}

func (c *code) inExample(offset int) bool {
	for _, body := range c.examples {
		if body.Start <= offset && offset < body.End {
			return true
		}
	}
	return false
}

// subject names the code that a comment would cover as a directive: the line that
// it ends, or else what begins directly below. It is empty where there is none.
func (c *code) subject(comment gofile.Comment) string {
	next := sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].start > comment.Start })
	lineStart := bytes.LastIndexByte(c.file.Text[:comment.Start], '\n') + 1
	if first := sort.Search(next, func(i int) bool { return c.tokens[i].start >= lineStart }); first < next {
		return "after " + ends(c.tokens[first:next])
	}
	below := c.tokens[next]
	switch {
	case strings.HasPrefix(comment.Text, "//go:generate"), below.kind == token.RBRACE, below.kind == token.RPAREN, below.kind == token.EOF,
		c.file.Line(below.start) > c.file.Line(comment.Group.End)+1:
		return ""
	case c.declared[below.start] != "":
		return c.declared[below.start]
	case below.kind == token.IMPORT:
		return below.text
	}
	for _, t := range c.tokens[next:] {
		if t.isName() {
			return t.text
		}
	}
	return ""
}

// isName reports whether a token is one that formatters neither add nor respell.
func (t lexeme) isName() bool {
	return t.kind == token.STRING || t.kind == token.IDENT && t.text != "any"
}

// ends returns the first and the last name on a line, one of which changes when
// the line is split or joined to another.
func ends(line []lexeme) string {
	var first, last string
	for _, t := range line {
		if t.isName() {
			if last = t.text; first == "" {
				first = last
			}
		}
	}
	return first + " " + last
}
