// Package gofile is a Go file parsed without types: its lines, comments and
// declarations, and what part of it an edit touches.
package gofile

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
)

// File is a parsed text. Methods that take edits want this file's, sorted and valid.
type File struct {
	LineTable
	Text   []byte
	Syntax *ast.File // partial if Err is set
	Err    error     // the syntax errors

	tokens      *token.File
	comments    []Comment
	identifiers func() []string
	marked      []func() bool // for each comment, whether it holds a marker
}

// Span is the text from one offset up to another.
type Span struct{ Start, End int }

func (s Span) holds(e api.Edit) bool { return s.Start <= e.Start && e.End <= s.End }

// Parse parses a normalised text, as far as it is valid Go.
func Parse(path string, text []byte) *File {
	// Object resolution stays on: it tells a package's name from a variable's.
	f := parse(path, text, parser.AllErrors)
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && Receiver(fn) != "" {
			resolveTypeParameters(fn)
		}
	}
	return f
}

// Skim is a faster Parse, for callers that only ask what lies where. It resolves no
// names, and gives up on a text with many syntax errors.
func Skim(text []byte) *File { return parse("", text, parser.SkipObjectResolution) }

// Head parses a text up to the end of its imports, as far as that is valid Go.
func Head(text []byte) *ast.File {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.ParseComments)
	return file
}

// Suits reports whether a build takes a file, by its name and its constraints.
func Suits(target build.Context, path string, text []byte) (bool, error) {
	target.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	return target.MatchFile(filepath.Split(path))
}

// Constrained reports whether some build leaves a file out.
func Constrained(path string, text []byte) bool {
	header := text
	if head := Head(text); head.Package.IsValid() {
		header = text[:head.Package-head.FileStart]
	}
	everywhere, _ := Suits(build.Context{}, path, []byte("package p")) // only if its name has no GOOS or GOARCH
	return !everywhere || bytes.Contains(header, []byte("//go:build")) || bytes.Contains(header, []byte("+build"))
}

func parse(path string, text []byte, mode parser.Mode) *File {
	fset := token.NewFileSet()
	f := &File{LineTable: NewLineTable(text), Text: text}
	f.Syntax, f.Err = parser.ParseFile(fset, path, text, mode|parser.ParseComments)
	f.tokens = fset.File(f.Syntax.FileStart)
	f.identifiers = sync.OnceValue(func() []string { return Identifiers(f.Syntax) })
	f.comments = f.listComments(path)
	for _, c := range f.comments {
		f.marked = append(f.marked, sync.OnceValue(func() bool { return marker.MatchString(c.Text) }))
	}
	return f
}

// Span returns the text that a node covers.
func (f *File) Span(n ast.Node) Span {
	return Span{f.tokens.Offset(n.Pos()), f.tokens.Offset(n.End())}
}

// Reach says how far the effect of an edit can go.
type Reach int

// The reaches, from near to far.
const (
	Prose   Reach = iota // white space, and comments that only people read
	Body                 // the inside of a function
	Package              // anything else, which other packages may depend on
)

// Reach returns that of the edit that goes farthest.
func (f *File) Reach(edits []api.Edit) Reach {
	reach := Prose
	for _, e := range edits {
		e = edit.Trim(f.Text, e)
		blank := len(bytes.TrimSpace(f.Text[e.Start:e.End])) == 0 && strings.TrimSpace(e.Text) == ""
		switch {
		case f.InProse(e), blank && f.Literal(e) == nil:
		case f.inBody(e) && !slices.ContainsFunc(f.Around(e), IsVariadic):
			reach = Body
		default:
			return Package
		}
	}
	return reach
}

func (f *File) inBody(e api.Edit) bool {
	fn, ok := f.declAt(e.Start).(*ast.FuncDecl)
	if !ok || fn.Body == nil {
		return false
	}
	body := f.Span(fn.Body)
	return body.Start < e.Start && e.End < body.End
}

// IsVariadic reports whether a node is a variadic function, whose body tells vet how to judge its callers.
func IsVariadic(n ast.Node) bool {
	signature := signatureOf(n)
	return signature != nil && slices.ContainsFunc(signature.Params.List, func(parameter *ast.Field) bool {
		_, variadic := parameter.Type.(*ast.Ellipsis)
		return variadic
	})
}

// declAt returns the top-level declaration that holds an offset, or nil.
func (f *File) declAt(offset int) ast.Decl {
	decls := f.Syntax.Decls
	i := sort.Search(len(decls), func(i int) bool { return f.Span(decls[i]).End > offset })
	if i == len(decls) || f.Span(decls[i]).Start > offset {
		return nil
	}
	return decls[i]
}

// Around returns the nodes that hold an edit, innermost first.
func (f *File) Around(e api.Edit) []ast.Node {
	var nodes []ast.Node
	if decl := f.declAt(e.Start); decl != nil {
		ast.Inspect(decl, func(n ast.Node) bool {
			if n == nil || !f.Span(n).holds(e) {
				return false
			}
			nodes = append(nodes, n)
			return true
		})
	}
	slices.Reverse(nodes)
	return nodes
}

// Literal returns the string or rune literal that an edit lies in, or nil. An
// insertion next to a literal is not in it.
func (f *File) Literal(e api.Edit) *ast.BasicLit {
	for _, n := range f.Around(e) {
		if lit, ok := n.(*ast.BasicLit); ok && (lit.Kind == token.STRING || lit.Kind == token.CHAR) {
			if s := f.Span(lit); s.Start < e.End && e.Start < s.End {
				return lit
			}
		}
	}
	return nil
}

// After returns what the edits make of a span, widened to hold those that meet it.
func (f *File) After(s Span, edits []api.Edit) string {
	met := slices.DeleteFunc(slices.Clone(edits), func(e api.Edit) bool { return e.End < s.Start || s.End < e.Start })
	if len(met) > 0 {
		s = Span{min(s.Start, met[0].Start), max(s.End, met[len(met)-1].End)}
	}
	return string(edit.ApplyWithin(f.Text, s.Start, s.End, met))
}
