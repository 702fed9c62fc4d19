package repair

import (
	"errors"
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// A declaration is one top-level declaration with its doc comment, and any
// comment that ends its last line.
type declaration struct {
	gofile.Span
	firstLine, lastLine int
	text                string
	// names is what it declares, such as "func T.Close" or "var a, b".
	names string
	// directives are its lines that speak to a linter or to the toolchain.
	directives []string
}

// parseDeclarations returns those of a file, imports included, and how many of
// its comments lie outside them.
func parseDeclarations(text string) (declarations []declaration, strayComments int, err error) {
	file := gofile.Skim([]byte(text))
	if file.Err != nil {
		return nil, 0, file.Err
	}
	strayComments = len(file.Comments())
	for _, node := range file.Syntax.Decls {
		names, doc := describe(node)
		d := declaration{Span: file.Span(node), names: names}
		if doc != nil {
			d.Start = file.Span(doc).Start
		}
		_, lineEnd := file.Bounds(file.Line(d.End))
		for _, comment := range file.Comments() {
			if comment.Start < d.Start || comment.Start > lineEnd {
				continue
			}
			d.End = max(d.End, comment.End)
			strayComments--
			if comment.IsDirective() {
				start, end := file.Bounds(file.Line(comment.Start))
				d.directives = append(d.directives, strings.Join(strings.Fields(text[start:end]), " "))
			}
		}
		d.firstLine, d.lastLine, d.text = file.Line(d.Start), file.Line(d.End), text[d.Start:d.End]
		declarations = append(declarations, d)
	}
	return declarations, strayComments, nil
}

func describe(node ast.Decl) (names string, doc *ast.CommentGroup) {
	names = strings.Join(gofile.Names(node), ", ")
	switch node := node.(type) {
	case *ast.FuncDecl:
		return "func " + strings.TrimPrefix(gofile.Receiver(node)+"."+names, "."), node.Doc
	case *ast.GenDecl:
		return strings.TrimSpace(node.Tok.String() + " " + names), node.Doc
	}
	return "", nil
}

var codeFence = regexp.MustCompile("(?s)(?:^|\n)```[a-zA-Z]*\n(.*)\n```")

// replacement takes a model's reply for the declaration's new text, if it is one
// declaration of the same names and silences nothing.
func (d *declaration) replacement(reply string) (string, error) {
	reply = strings.ReplaceAll(reply, "\r\n", "\n")
	const header = "package p\n\n"
	proposed, strayComments, err := parseDeclarations(header + reply)
	if fenced := codeFence.FindStringSubmatch(reply); err != nil && fenced != nil {
		proposed, strayComments, err = parseDeclarations(header + fenced[1])
	}
	if err != nil {
		return "", errors.New("it does not parse as a Go declaration")
	}
	if len(proposed) != 1 || proposed[0].names != d.names || strayComments > 0 {
		return "", fmt.Errorf("it does not stay inside %s", d.names)
	}
	allowed := slices.Clone(d.directives)
	for _, line := range proposed[0].directives {
		i := slices.Index(allowed, line)
		if i < 0 {
			return "", fmt.Errorf("it adds a //nolint or another directive: %s", line)
		}
		allowed = slices.Delete(allowed, i, i+1)
	}
	return proposed[0].text, nil
}
