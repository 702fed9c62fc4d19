package imports

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// rewrite adds and removes imports as text, so that no other line changes.
func rewrite(text []byte, missing, orphans []Import) []byte {
	// An import on a line of its own goes first, so that a newcomer takes its
	// place. One in parentheses goes last, so that a newcomer keeps them filled.
	for _, imp := range orphans {
		h := parseHeader(text)
		if decl, _ := h.find(imp); decl != nil && !decl.Lparen.IsValid() {
			text = h.remove(imp)
		}
	}
	for _, imp := range missing {
		text = parseHeader(text).add(imp)
	}
	for _, imp := range orphans {
		text = parseHeader(text).remove(imp)
	}
	return text
}

// header is a file parsed up to the end of its imports.
type header struct {
	text  []byte
	file  *ast.File
	decls []*ast.GenDecl
}

func parseHeader(text []byte) *header {
	// The caller parses the result again, and reports any error then.
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	h := &header{text: text, file: file}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			h.decls = append(h.decls, decl)
		}
	}
	return h
}

func (h *header) offset(pos token.Pos) int { return int(pos - h.file.FileStart) }

func (h *header) splice(start, end int, text string) []byte {
	return slices.Concat(h.text[:start], []byte(text), h.text[end:])
}

// end returns the offset after a position and the comments that follow it on its line.
func (h *header) end(pos token.Pos) int {
	end := h.offset(pos)
	for _, group := range h.file.Comments {
		for _, c := range group.List {
			if start := h.offset(c.Pos()); start >= end && len(bytes.Trim(h.text[end:start], " \t")) == 0 {
				end = h.offset(c.End())
			}
		}
	}
	return end
}

// lines returns the whole lines that a node lies on, if no other code shares them.
func (h *header) lines(n ast.Node) (start, end int, alone bool) {
	from, to := h.offset(n.Pos()), h.end(n.End())
	start, end = bytes.LastIndexByte(h.text[:from], '\n')+1, len(h.text)
	if i := bytes.IndexByte(h.text[to:], '\n'); i >= 0 {
		end = to + i + 1
	}
	return start, end, len(bytes.TrimSpace(h.text[start:from])) == 0 && len(bytes.TrimSpace(h.text[to:end])) == 0
}

func (h *header) find(imp Import) (*ast.GenDecl, ast.Spec) {
	for _, decl := range h.decls {
		for _, spec := range decl.Specs {
			if fromSpec(spec.(*ast.ImportSpec)) == imp {
				return decl, spec
			}
		}
	}
	return nil, nil
}

func (h *header) remove(imp Import) []byte {
	decl, spec := h.find(imp)
	if decl == nil {
		return h.text
	}
	var doomed ast.Node = spec
	if len(decl.Specs) == 1 && !slices.ContainsFunc(h.file.Comments, func(g *ast.CommentGroup) bool {
		return decl.Lparen.IsValid() && decl.Pos() < g.Pos() && g.End() < decl.End() && g != spec.(*ast.ImportSpec).Comment
	}) {
		doomed = decl
	}
	start, end, alone := h.lines(doomed)
	if !alone {
		rest := bytes.TrimPrefix(bytes.TrimLeft(h.text[h.offset(doomed.End()):], " \t"), []byte(";"))
		return h.splice(h.offset(doomed.Pos()), len(h.text)-len(rest), "")
	}
	// An empty line goes too, where it would no longer separate anything.
	above, below := h.text[:start], h.text[end:]
	emptyAbove := bytes.HasSuffix(above, []byte("\n\n"))
	switch {
	case bytes.HasPrefix(below, []byte("\n")) && (emptyAbove || bytes.HasSuffix(above, []byte("(\n"))):
		end++
	case emptyAbove && (len(below) == 0 || below[0] == ')'):
		start--
	}
	return h.splice(start, end, "")
}

func (h *header) add(imp Import) []byte {
	// Only imports on lines of their own can take a neighbour, and "C" takes none.
	var peers, others []*ast.ImportSpec
	owner := make(map[*ast.ImportSpec]*ast.GenDecl)
	for _, decl := range h.decls {
		for _, s := range decl.Specs {
			spec := s.(*ast.ImportSpec)
			_, _, alone := h.lines(spec)
			if !decl.Lparen.IsValid() {
				_, _, alone = h.lines(decl)
			}
			owner[spec] = decl
			switch have := fromSpec(spec); {
			case !alone || have.Path == "C":
			case have.standard() == imp.standard():
				peers = append(peers, spec)
			default:
				others = append(others, spec)
			}
		}
	}

	var neighbour *ast.ImportSpec
	var after bool
	gap := "" // between groups
	switch {
	case len(peers) > 0:
		neighbour = peers[0]
		for _, spec := range peers {
			if fromSpec(spec).Path < imp.Path {
				neighbour, after = spec, true
			}
		}
	case len(others) > 0 && imp.standard():
		neighbour, gap = others[0], "\n"
	case len(others) > 0:
		neighbour, after, gap = others[len(others)-1], true, "\n"
	default:
		at := h.end(h.file.Name.End())
		return h.splice(at, at, "\n\nimport "+imp.String())
	}

	line := "\t" + imp.String() + "\n"
	if after {
		line = gap + line
	} else {
		line += gap
	}
	if decl := owner[neighbour]; !decl.Lparen.IsValid() {
		start, end := h.offset(neighbour.Pos()), h.end(neighbour.End())
		old := "\t" + string(h.text[start:end]) + "\n"
		if after {
			return h.splice(start, end, "(\n"+old+line+")")
		}
		return h.splice(start, end, "(\n"+line+old+")")
	}
	at, end, _ := h.lines(neighbour)
	if after {
		at = end
	} else if neighbour.Doc != nil {
		at, _, _ = h.lines(neighbour.Doc)
	}
	return h.splice(at, at, line)
}
