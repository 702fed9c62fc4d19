package intact

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// withImportTail puts back the comments below the last import, which gci drops.
// Scaffolding tools keep their markers there, and the imports can still be sorted.
func withImportTail(before, after *gofile.File) []byte {
	was, is := importTail(before), importTail(after)
	if is.Start == 0 || is.Start < is.End {
		return after.Text
	}
	return slices.Concat(after.Text[:is.Start], before.Text[was.Start:was.End], after.Text[is.End:])
}

// importTail returns the whole lines between a file's last import and its closing
// parenthesis, or the zero Span if there is no such place.
func importTail(f *gofile.File) gofile.Span {
	for _, decl := range slices.Backward(f.Syntax.Decls) {
		gen, ok := decl.(*ast.GenDecl)
		if !ok || gen.Tok != token.IMPORT || !gen.Rparen.IsValid() || len(gen.Specs) == 0 {
			continue
		}
		last := f.Span(gen.Specs[len(gen.Specs)-1]).End
		if rest := f.Text[last:f.Span(gen).End]; bytes.ContainsRune(rest, '\n') {
			return gofile.Span{Start: last + bytes.IndexByte(rest, '\n') + 1, End: last + bytes.LastIndexByte(rest, '\n') + 1}
		}
	}
	return gofile.Span{}
}
