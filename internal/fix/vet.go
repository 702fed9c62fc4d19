package fix

import (
	"context"
	"go/ast"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// addVetFaults adds the vet findings that the drafts bring about.
func (v *verdict) addVetFaults(before, after *api.Result) {
	for _, f := range api.Added(reworded(before.Vet), reworded(after.Vet)) {
		switch {
		case slices.Contains(before.Unvetted, f.Path): // a fix that makes it compile brings old findings to light
		case f.Code != api.NewerAPI:
			v.faults = append(v.faults, fault{f.Path, f.At.Line, "it would not pass go vet: " + describe(&f)})
		default:
			tooNew := fault{f.Path, f.At.Line, "it needs a newer Go than go.mod declares: " + describe(&f)}
			v.faults = append(v.faults, tooNew)
			// Beside an old finding with the same text, it is not known which line is new.
			if v.drafts[f.Path] != nil && !slices.ContainsFunc(before.Vet, func(old api.Finding) bool { return old.Path == f.Path && old.Message == f.Message }) {
				v.pinned[f.Path] = append(v.pinned[f.Path], tooNew)
			}
		}
	}
}

// quotedLine is where a message of hostport's names another line.
var quotedLine = regexp.MustCompile(` at L\d+\b`)

// reworded makes a message the same before and after a fix: it drops a line number, and
// words a declaration that copies a lock as the assignment that a fix may make of it.
func reworded(vet []api.Finding) []api.Finding {
	vet = slices.Clone(vet)
	for i := range vet {
		vet[i].Message = strings.Replace(quotedLine.ReplaceAllString(vet[i].Message, ""), "variable declaration copies", "assignment copies", 1)
	}
	return vet
}

// learnBareReturns notes the formatted files in which a return has come to copy a
// lock, and reports whether there is a new one. Their drafts are then out of date.
func (s *session) learnBareReturns(v *verdict) (learnt bool) {
	for _, f := range v.faults {
		if d := v.drafts[f.path]; d != nil && slices.ContainsFunc(d.candidates, (*candidate).formats) &&
			s.file(f.path).bare == "" && strings.Contains(f.reason, "return copies lock") {
			s.file(f.path).bare, s.drafted[f.path], learnt = f.reason, nil, true
		}
	}
	return learnt
}

// keepBareReturns takes back the results that gofumpt has given to bare returns.
func (d *draft) keepBareReturns(unformatted *gofile.File, reason string) {
	was, is := returns(unformatted), returns(d.parsed())
	var edits []api.Edit
	for i := range min(len(was), len(is)) {
		if span := d.parsed().Span(is[i]); len(was[i].Results) == 0 && len(is[i].Results) > 0 {
			edits = append(edits, api.Edit{Start: span.Start, End: span.End, Text: "return"})
			d.unmet["gofumpt"] = reason
		}
	}
	d.text = tidy(d.path, d.text, edit.Apply(d.text, edits))
}

func returns(file *gofile.File) (list []*ast.ReturnStmt) {
	for n := range ast.Preorder(file.Syntax) {
		if stmt, ok := n.(*ast.ReturnStmt); ok {
			list = append(list, stmt)
		}
	}
	return list
}

// vetBesideBrokenTests vets, without their tests, the packages from which a test
// that does not compile has kept vet.
func (s *session) vetBesideBrokenTests(ctx context.Context, v *verdict) error {
	broken := make(map[string]bool) // by directory
	for _, f := range blockingErrors(v.result) {
		if isTest(f.Path) {
			broken[filepath.Dir(f.Path)] = true
		}
	}
	request := api.InspectRequest{
		Options: s.req.Inspect.Options,
		Query:   api.Query{Overlay: s.req.Inspect.Query.Overlay, CompileOnly: true, Vet: true},
	}
	for _, path := range v.result.Unvetted {
		switch {
		case !broken[filepath.Dir(path)]:
		case isTest(path):
			request.Query.Overlay.Absent = append(slices.Clip(request.Query.Overlay.Absent), path)
		default:
			request.Paths = append(request.Paths, path)
		}
	}
	if len(request.Paths) == 0 {
		return nil
	}
	after, err := s.inspect(ctx, request, v.drafts, nil)
	if err != nil || len(after.Vet) == 0 {
		return err
	}
	before, err := s.inspect(ctx, request, nil, nil)
	if err != nil {
		return err
	}
	v.addVetFaults(before, after)
	return nil
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }
