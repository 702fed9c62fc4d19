package fix

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix/imports"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/source/intact"
)

// draft is what some candidates make of one file.
type draft struct {
	path       string
	base       *version
	candidates []*candidate

	text       []byte       // normalised
	lastParsed *gofile.File // see parsed
	raw        []byte       // nil if the text is not worth inspecting
	fault      *fault       // what is wrong with it, as far as syntax tells
	// recodes is set when more than layout and prose may have changed, or layout that vet minds.
	recodes bool
	// respelt is set when a formatter did more than lay out the code and sort the imports.
	respelt bool
	// redeclares is set when a formatter changed a declaration, through a rewrite
	// rule or a struct tag, or perhaps what vet takes for a wrapper. The names in renamed are then gone.
	redeclares bool
	renamed    []string
	unmet      map[string]string // as in api.Formatted
}

// drafts applies a batch. It reuses the session's last draft of a file where the
// candidates are the same, since a search for offenders changes few files at a time.
func (s *session) drafts(ctx context.Context, batch []*candidate) (map[string]*draft, error) {
	drafts := make(map[string]*draft)
	for _, c := range batch {
		for path := range c.parts {
			if drafts[path] == nil {
				drafts[path] = &draft{path: path, base: s.current(path), lastParsed: s.current(path).File}
			}
			drafts[path].candidates = append(drafts[path].candidates, c)
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for path, d := range drafts {
		if last := s.drafted[path]; last != nil && slices.Equal(last.candidates, d.candidates) {
			drafts[path] = last
			continue
		}
		s.drafted[path] = d
		original := s.file(path).original
		group.Go(func() error {
			if s.compose(ctx, d) {
				d.raw = source.Restore(original.raw, d.text)
			}
			return ctx.Err()
		})
	}
	return drafts, group.Wait()
}

// compose sets the draft's text, and reports whether it got to the end.
func (s *session) compose(ctx context.Context, d *draft) bool {
	d.recodes = slices.ContainsFunc(d.candidates, func(c *candidate) bool { return c.reach > gofile.Prose })
	if !d.applyEdits() || slices.ContainsFunc(d.candidates, (*candidate).formats) && !s.format(ctx, d) {
		return false
	}
	d.recodes = d.recodes || d.base.Err == nil && !slices.Equal(spellings(d.base.File), spellings(d.parsed()))
	if d.fault == nil && d.base.Err == nil && d.recodes {
		d.fault = s.clash(d)
	}
	if d.fault == nil && d.base.Err == nil {
		d.fault = s.partedTwin(d)
	}
	return true
}

// parsed returns the text as it now stands, parsed.
func (d *draft) parsed() *gofile.File {
	if !bytes.Equal(d.lastParsed.Text, d.text) {
		d.lastParsed = gofile.Parse(d.path, d.text)
	}
	return d.lastParsed
}

func (d *draft) faultf(line int, format string, args ...any) *fault {
	return &fault{d.path, line, fmt.Sprintf(format, args...)}
}

// applyEdits applies the linters' fixes, and reports whether the result parses.
func (d *draft) applyEdits() bool {
	var edits []api.Edit
	var wanted []imports.Import
	var introduced []imports.Binding
	for _, c := range d.candidates {
		part := c.parts[d.path]
		edits, wanted, introduced = append(edits, part.Edits...), append(wanted, part.Wanted...), append(introduced, part.Introduced...)
	}
	d.text = edit.Apply(d.base.Text, edit.Sorted(edits))
	if len(edits) == 0 || d.base.Err != nil {
		return true
	}
	edited := d.parsed()
	if list := (scanner.ErrorList{}); errors.As(edited.Err, &list) {
		line := edited.Line(list[0].Pos.Offset)
		d.fault = d.faultf(line, "it would not compile: %s:%d: syntax error: %s", filepath.Base(d.path), line, list[0].Msg)
		return false
	}
	d.text = imports.Repair(d.base.File, edited, wanted)
	repaired := d.parsed()
	d.text, d.fault = tidy(d.path, d.base.Text, repaired.Text), d.editFault(edited, repaired, introduced)
	return true
}

// editFault says what is wrong with the edits, or with the repair of the imports.
func (d *draft) editFault(edited, repaired *gofile.File, introduced []imports.Binding) *fault {
	if lost := d.lostComment(edited); lost != nil {
		return d.faultf(0, "it would delete the comment at %s:%d", filepath.Base(d.path), d.base.Line(lost.Start))
	}
	if repaired != edited {
		if harm := intact.Compare(edited, repaired); harm != nil {
			return d.faultf(0, "its change to the imports would %s", harm.Describe(d.path))
		}
	}
	if b, ok := imports.Captured(d.base.File, repaired, introduced); ok {
		return d.faultf(0, "it needs %s.%s, but %[1]s means something else there", b.Qualifier, b.Name)
	}
	return nil
}

func (s *session) formatWith(ctx context.Context, d *draft, req *api.FormatRequest) bool {
	formatted, err := s.svc.Format(ctx, req)
	if err != nil {
		d.fault = d.faultf(0, "formatting failed: %v", err)
		return false
	}
	d.text, d.unmet = formatted.Text, make(map[string]string)
	maps.Copy(d.unmet, formatted.Unmet)
	return true
}

// format runs the config's formatters, and reports whether they worked.
func (s *session) format(ctx context.Context, d *draft) bool {
	unformatted := d.parsed()
	req := &api.FormatRequest{
		Options:     s.req.Inspect.Options,
		Selection:   s.req.Inspect.Query.Selection,
		Path:        d.path,
		Text:        d.text,
		KeepImports: s.req.KeepImports || s.namesUnknown(filepath.Dir(d.path)),
	}
	if !s.formatWith(ctx, d, req) {
		return false
	}
	if twin := s.partedTwin(d); twin != nil { // the rest of the formatting is still good
		met := d.unmet
		if req.KeepTags = true; !s.formatWith(ctx, d, req) {
			return false
		}
		for name := range d.unmet {
			d.unmet[name] = cmp.Or(met[name], twin.reason)
		}
	}
	if reason := s.files[d.path].bare; reason != "" {
		d.keepBareReturns(unformatted, reason)
	}
	d.respelt = unformatted.Err == nil && !intact.SameTokens(unformatted, d.parsed())
	before, after := unformatted.Syntax, d.parsed().Syntax
	if was, is := declaredNames(before), declaredNames(after); !slices.Equal(was, is) {
		d.redeclares, d.renamed = true, slices.DeleteFunc(without(was, is), doc.IsPredeclared)
	}
	d.fault = cmp.Or(d.fault, s.redefined(d, before, after))
	if !slices.Equal(codeShape(before), codeShape(after)) {
		d.recodes, d.redeclares = true, d.redeclares || slices.ContainsFunc(slices.Collect(ast.Preorder(after)), gofile.IsVariadic)
		if s.keepsLinkedCode(d.path) {
			d.fault = cmp.Or(d.fault, d.faultf(0, linkedReason))
		}
	}
	if d.fault == nil && len(newBuiltins(before, after)) > 0 && s.namesUnknown(filepath.Dir(d.path)) {
		d.fault = d.faultf(0, "it cannot be verified until the package compiles")
	}
	return true
}

// codeShape has an entry for each expression and assignment, which for an identifier is its name.
// Vet does not look into parentheses, and has checks that see := but not var.
func codeShape(file *ast.File) (names []string) {
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, n.Name)
		case ast.Expr, *ast.AssignStmt:
			names = append(names, "")
		}
	}
	return names
}

// spellings lists the text of each node whose operands vet compares as they are written:
// a chain of && and ||, and an assignment of what may be atomic.AddInt64 or its like.
func spellings(f *gofile.File) (texts []string) {
	ast.Inspect(f.Syntax, func(n ast.Node) bool {
		var compared bool
		switch n := n.(type) {
		case *ast.BinaryExpr:
			compared = n.Op == token.LAND || n.Op == token.LOR
		case *ast.AssignStmt:
			compared = slices.ContainsFunc(n.Rhs, func(e ast.Expr) bool {
				call, ok := e.(*ast.CallExpr)
				return ok && atomicAdd.MatchString(types.ExprString(call.Fun))
			})
		}
		if compared {
			span := f.Span(n)
			texts = append(texts, string(f.Text[span.Start:span.End]))
		}
		return !compared
	})
	return texts
}

var atomicAdd = regexp.MustCompile(`\bAdd(?:Int|Uint)(?:32|64|ptr)\b`)

// declaredNames lists the identifiers and the struct tags outside a file's
// imports and function bodies.
func declaredNames(file *ast.File) (names []string) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, n.Name)
		case *ast.Field:
			if n.Tag != nil {
				names = append(names, n.Tag.Value)
			}
		case *ast.GenDecl:
			return n.Tok != token.IMPORT
		case *ast.BlockStmt:
			return false
		}
		return true
	})
	return names
}

// faultyRun is a run of changed lines, with its first fault and the candidates that edit it.
type faultyRun struct {
	fault      fault
	candidates []*candidate
}

// suspects returns the runs of changed lines on which faults lie.
func (d *draft) suspects(faults []fault) (runs []faultyRun) {
	for _, h := range source.DiffLines(source.Lines(d.base.Text), source.Lines(d.text)) {
		first := slices.IndexFunc(faults, func(f fault) bool { return f.path == d.path && h.ReplStart < f.line && f.line <= h.ReplEnd })
		if first < 0 {
			continue
		}
		var suspects []*candidate
		for _, c := range d.candidates {
			if slices.ContainsFunc(c.parts[d.path].Edits, func(e api.Edit) bool {
				return h.Start < d.base.Line(e.End) && d.base.Line(e.Start) <= max(h.End, h.Start+1)
			}) {
				suspects = append(suspects, c)
			}
		}
		runs = append(runs, faultyRun{faults[first], suspects})
	}
	return runs
}
