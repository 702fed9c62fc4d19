package imports

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Adapted is one fix's edits to one file, made to fit that file's imports.
type Adapted struct {
	// Edits lack those that only add or only remove imports. Fixes that each
	// brought their own would overlap, and could remove what another needs.
	Edits []api.Edit
	// Wanted are the imports that those edits added.
	Wanted []Import
	// Introduced are the members that the edits newly name, of the standard
	// library or of a wanted package.
	Introduced []Binding
}

// Binding is a member and the path of the package that it is meant to be in.
type Binding struct {
	Member
	Path string
}

// Member is a qualified name, such as errors.New.
type Member struct{ Qualifier, Name string }

// Adapt prepares a fix's sorted, valid edits for Repair. Where they name a
// standard package that the file imports under an alias, they get the alias.
func Adapt(file *gofile.File, edits []api.Edit) Adapted {
	a := Adapted{Edits: slices.Clone(edits)}
	if file.Err != nil {
		return a
	}
	a.liftImports(file)

	replaced := make(map[Member]int) // the edits may carry these over, whatever they mean
	for _, e := range a.Edits {
		for _, m := range mentions(file.Text[e.Start:e.End]) {
			replaced[m.Member]++
		}
	}
	present := list(file.Syntax)
	for i := range a.Edits {
		e := &a.Edits[i]
		for _, m := range slices.Backward(mentions([]byte(e.Text))) {
			meant, asked := find(a.Wanted, m.Qualifier)
			if !asked {
				meant = standard[m.Qualifier]
			}
			if replaced[m.Member]--; meant.Path == "" || replaced[m.Member] >= 0 {
				continue
			}
			aliased := slices.IndexFunc(present, func(i Import) bool { return i.Path == meant.Path && !i.unnamed() })
			if !asked && aliased >= 0 && !slices.Contains(present, meant) {
				name := present[aliased].Name()
				e.Text = e.Text[:m.offset] + name + e.Text[m.offset+len(m.Qualifier):]
				m.Qualifier = name
			}
			a.Introduced = append(a.Introduced, Binding{m.Member, meant.Path})
		}
	}
	return a
}

// liftImports takes the edits to the import declarations out of a fix that also edits code.
func (a *Adapted) liftImports(file *gofile.File) {
	start, end := file.Span(file.Syntax.Name).End, len(file.Text)
	for _, decl := range file.Syntax.Decls {
		if gen, ok := decl.(*ast.GenDecl); !ok || gen.Tok != token.IMPORT {
			end = file.Span(decl).Start
			break
		}
	}
	n := slices.IndexFunc(a.Edits, func(e api.Edit) bool { return e.Start < start || e.End > end })
	if n <= 0 {
		return
	}
	header, err := parser.ParseFile(token.NewFileSet(), "", edit.ApplyWithin(file.Text, 0, end, a.Edits[:n]), parser.SkipObjectResolution)
	if err != nil || slices.ContainsFunc(header.Decls, func(d ast.Decl) bool {
		gen, ok := d.(*ast.GenDecl)
		return !ok || gen.Tok != token.IMPORT
	}) {
		return
	}
	before, after := list(file.Syntax), list(header)
	added, removed := without(after, before), without(before, after)
	if (len(added) > 0) != (len(removed) > 0) && !slices.ContainsFunc(slices.Concat(added, removed), Import.unnamed) {
		a.Edits, a.Wanted = a.Edits[n:], added
	}
}

func without(imports, others []Import) []Import {
	return slices.DeleteFunc(slices.Clone(imports), func(i Import) bool { return slices.Contains(others, i) })
}

// mention is a Member at an offset.
type mention struct {
	Member
	offset int
}

// mentions lists the qualified names in a fragment of code.
func mentions(code []byte) []mention {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, code, nil, 0)
	var found []mention
	var last [3]token.Token // the tokens before this one, nearest first
	var name mention        // the latest identifier
	for {
		pos, tok, lit := s.Scan()
		if tok == token.EOF {
			return found
		}
		if tok == token.IDENT {
			if last[0] == token.PERIOD && last[1] == token.IDENT && last[2] != token.PERIOD {
				name.Name = lit
				found = append(found, name)
			}
			name = mention{Member{Qualifier: lit}, file.Offset(pos)}
		}
		last = [3]token.Token{tok, last[0], last[1]}
	}
}

// Captured returns one of the bindings whose qualifier, after the edits and
// Repair, means a variable or another package. Such code can compile and do
// something else.
func Captured(before, after *gofile.File, bindings []Binding) (Binding, bool) {
	if len(bindings) == 0 {
		return Binding{}, false
	}
	local := make(map[Member]int) // how many more uses there are on a declared name
	count := func(file *gofile.File, step int) {
		eachSelector(file.Syntax, func(x *ast.Ident, name string) {
			if x.Obj != nil {
				local[Member{x.Name, name}] += step
			}
		})
	}
	count(after, 1)
	count(before, -1)
	for _, b := range bindings {
		// Without an import, the name is a sibling's variable, or that of a package
		// which is not named after its path.
		if imp, _ := find(list(after.Syntax), b.Qualifier); local[b.Member] > 0 || imp.Path != b.Path {
			return b, true
		}
	}
	return Binding{}, false
}
