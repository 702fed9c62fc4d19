package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc64"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A place is a function that a seed has chosen.
type place struct {
	file, function string
	// luck is for whatever else an edit there has to choose.
	luck int
	// silenced says that a //nolint on the function may hide a planted finding.
	silenced bool
}

func (p place) String() string { return p.file + ": " + p.function }

func (s *site) moveTo(p place) {
	s.file, s.function, s.luck, s.importsFmt = p.file, p.function, p.luck, false
}

// A lottery orders places. The same one always gives the same order.
type lottery struct {
	seed uint64
	// trial gives each trial places of its own, whichever others run.
	trial string
	// within is a package's directory, or "" for every package.
	within string
}

// draw returns the functions of the build, but for those in tests and generated files.
func (s *site) draw(ctx context.Context, l lottery) ([]place, error) {
	const filesOfSoundPackages = `{{if not .Incomplete}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .CgoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	files, err := s.goList(ctx, append([]string{"-e", "-f", filesOfSoundPackages}, s.patterns()...)...)
	if err != nil {
		return nil, err
	}
	var places []place
	for _, file := range files {
		if info, err := os.Lstat(filepath.Join(s.root, file)); err != nil || !info.Mode().IsRegular() ||
			l.within != "" && path.Dir(file) != path.Clean(filepath.ToSlash(l.within)) {
			continue
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), filepath.Join(s.root, file), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range syntax.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil && !ast.IsGenerated(syntax) {
				places = append(places, place{file: file, function: nameOf(f), silenced: hasNolint(f.Doc)})
			}
		}
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("the build has no function to edit in %s", filepath.Join(s.module, l.within))
	}
	random := rand.New(rand.NewPCG(l.seed, crc64.Checksum([]byte(l.trial), crc64.MakeTable(crc64.ISO))))
	random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	for i := range places {
		places[i].luck = random.Int()
	}
	return places, nil
}

func hasNolint(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.Contains(c.Text, "nolint") })
}

func nameOf(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return f.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + f.Name.Name
}

// atTopOf returns a file's text with lines before the first statement of a function.
func atTopOf(function, text, lines string) (string, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	for _, decl := range syntax.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Body == nil || nameOf(f) != function {
			continue
		}
		next := f.Body.Rbrace
		if len(f.Body.List) > 0 {
			next = f.Body.List[0].Pos()
		}
		file := fset.File(next)
		at := file.Offset(f.Body.Lbrace) + 1
		// A comment on the brace's line, such as a //nolint, stays there.
		if rest, _, found := strings.Cut(text[at:file.Offset(next)], "\n"); found {
			at += len(rest)
		} else {
			lines += "\n"
		}
		return text[:at] + "\n" + lines + text[at:], nil
	}
	return "", fmt.Errorf("there is no function %s", function)
}
