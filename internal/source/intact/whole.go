package intact

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// essence is what a text has apart from layout. A line diff may pair lines that only
// look alike, so a text that has some of a formatter's changes could lack or repeat
// anything. It counts only if each part of its essence is that of one side.
type essence struct {
	imports      []string // sorted
	code         []string // the other tokens, but for those that formatters add or drop
	commentWords int
}

// importsAndCode returns a file's imports, sorted, and the tokens below them without the commas.
func importsAndCode(f *gofile.File) (imports []string, code []lexeme) {
	start := f.Span(f.Syntax.Name).End
	for _, decl := range f.Syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			start = f.Span(decl).End
		}
	}
	for _, spec := range f.Syntax.Imports {
		imports = append(imports, spec.Name.String()+spec.Path.Value)
	}
	slices.Sort(imports)
	return imports, slices.DeleteFunc(scanCode(f).tokens, func(t lexeme) bool { return t.start < start || t.kind == token.COMMA })
}

// SameTokens reports whether two files without syntax errors differ only in comments,
// layout and the order of their imports.
func SameTokens(a, b *gofile.File) bool {
	importsA, codeA := importsAndCode(a)
	importsB, codeB := importsAndCode(b)
	return slices.Equal(importsA, importsB) && slices.EqualFunc(codeA, codeB, func(a, b lexeme) bool { return a.kind == b.kind && a.text == b.text })
}

func (c *contents) essence() (e essence) {
	var code []lexeme
	e.imports, code = importsAndCode(c.File)
	for _, t := range code {
		switch t.kind {
		case token.LPAREN, token.RPAREN, token.VAR, token.CONST:
		default:
			e.code = append(e.code, t.meaning())
		}
	}
	for _, comment := range c.comments {
		e.commentWords += len(words(comment.Text))
	}
	return e
}

// meaning is the same for every spelling of a literal.
func (t lexeme) meaning() string {
	switch {
	case t.kind == token.IDENT:
		return t.text
	case t.kind == token.STRING && strings.Contains(t.text, `:"`): // perhaps a tag, which harm compares
	case t.kind.IsLiteral():
		return constant.MakeFromLiteral(t.text, t.kind, 0).ExactString()
	}
	return t.kind.String()
}

// units counts a file's statements and constants, and the members of its types. A formatter that
// breaks a line in the wrong place adds one.
func (c *contents) units() (statements, members int) {
	for n := range ast.Preorder(c.Syntax) {
		switch n := n.(type) {
		case *ast.ExprStmt, *ast.ReturnStmt:
			statements++
		case *ast.GenDecl:
			if n.Tok == token.CONST {
				statements += len(n.Specs)
			}
		case *ast.StructType:
			members += n.Fields.NumFields()
		case *ast.InterfaceType:
			members += n.Methods.NumFields()
		}
	}
	return statements, members
}

func (e essence) isOf(before, after essence) bool {
	return (slices.Equal(e.imports, before.imports) || slices.Equal(e.imports, after.imports)) &&
		(slices.Equal(e.code, before.code) || slices.Equal(e.code, after.code)) &&
		e.commentWords <= max(before.commentWords, after.commentWords)
}

// importHarm finds an import that comes or goes although that is not allowed, or that another
// replaces. goimports does that where it mistakes a package's name.
func (c *contents) importHarm(after *contents) *Harm {
	lacking := func(of, in *contents) []*ast.ImportSpec {
		return slices.DeleteFunc(slices.Clone(of.Syntax.Imports), func(spec *ast.ImportSpec) bool {
			return slices.ContainsFunc(in.Syntax.Imports, func(other *ast.ImportSpec) bool { return pathOf(other) == pathOf(spec) })
		})
	}
	for _, gone := range lacking(c, after) {
		does := "remove the import"
		if !c.frozen.Imports {
			if gone.Name != nil || isStandard(pathOf(gone)) || len(lacking(after, c)) == 0 {
				continue
			}
			does = "put another in place of the import"
		}
		return &Harm{Does: does, Line: c.Line(c.Span(gone).Start), Quote: gone.Path.Value}
	}
	if come := lacking(after, c); c.frozen.Imports && len(come) > 0 {
		return &Harm{Does: "add the import", Line: after.Line(after.Span(come[0]).Start), Quote: come[0].Path.Value, made: true}
	}
	return nil
}

func pathOf(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
