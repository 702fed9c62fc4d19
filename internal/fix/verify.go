package fix

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// fault is a reason not to accept some drafts.
type fault struct {
	path   string
	line   int // in the draft; 0 if unknown
	reason string
}

// verdict is what one inspection says about a batch.
type verdict struct {
	drafts map[string]*draft
	result *api.Result
	faults []fault
	// pinned holds, by drafted file, the faults that only an edit of their own line can cause.
	pinned map[string][]fault
}

// check is an inspection that is repeated on different drafts.
type check struct {
	request api.InspectRequest
	// baseline is its result on the session's current text. It is fetched only
	// when there are errors that may be old.
	baseline *api.Result
}

// fullCheck is the caller's own inspection. It covers the effects of a change
// within function bodies, and gives the next round's findings.
func (s *session) fullCheck() *check {
	return &check{request: *s.request, baseline: s.result}
}

// soleCheck returns one check that does the work of both fullCheck and compile,
// or nil where that would miss an importer or vet packages that do not change.
func (s *session) soleCheck(compile *check, drafts map[string]*draft) *check {
	switch {
	case len(drafts) > 1 || compile.request.Importers:
		return nil
	case !compile.request.Query.Vet:
		return s.fullCheck()
	case slices.ContainsFunc(s.result.Files, func(path string) bool { return filepath.Dir(path) != filepath.Dir(compile.request.Paths[0]) }):
		return nil
	}
	sole := &check{request: *s.request}
	sole.request.Query.Vet = true
	return sole
}

// compileCheck looks for compile errors and vet findings wherever the drafts could cause one.
func (s *session) compileCheck(drafts map[string]*draft) *check {
	request := api.InspectRequest{
		Options:   s.req.Inspect.Options,
		Query:     api.Query{Overlay: s.req.Inspect.Query.Overlay, CompileOnly: true, Platforms: s.req.Inspect.Query.Platforms},
		Importers: reachImporters(drafts),
	}
	paths := make(map[string]bool)
	for path, d := range drafts {
		request.Query.Vet = request.Query.Vet || d.recodes
		paths[path] = true // named, so that it gets the build context that includes it
		if dir := filepath.Dir(path); request.Importers && env.Exists(dir) {
			paths[dir] = true
		}
	}
	for link, target := range s.links {
		if drafts[target] != nil {
			paths[link] = true
		}
	}
	request.Paths = slices.Sorted(maps.Keys(paths))
	return &check{request: request}
}

func reachImporters(drafts map[string]*draft) bool {
	for _, d := range drafts {
		if d.redeclares || slices.ContainsFunc(d.candidates, func(c *candidate) bool { return c.reach == gofile.Package }) {
			return true
		}
	}
	return false
}

// inspect runs a request on the session's current text with the drafts on top.
func (s *session) inspect(ctx context.Context, request api.InspectRequest, drafts map[string]*draft, progress func(api.Progress)) (*api.Result, error) {
	files := make(map[string][]byte)
	maps.Copy(files, request.Query.Overlay.Files)
	for path, v := range s.changed {
		files[path] = v.raw
	}
	for path, d := range drafts {
		if d.raw != nil {
			files[path] = d.raw
		}
	}
	for link, target := range s.links {
		if text, ok := files[target]; ok {
			files[link] = text
		}
	}
	for _, path := range request.Query.Overlay.Absent {
		delete(files, path)
	}
	request.Query.Overlay.Files, request.Query.Budget, request.Query.Survey = files, 0, true
	return s.svc.Inspect(ctx, &request, progress)
}

// judge applies a batch and lists the faults that it adds.
func (s *session) judge(ctx context.Context, chk *check, batch []*candidate) (*verdict, error) {
	drafts, err := s.drafts(ctx, batch)
	if err != nil {
		return nil, err
	}
	v := &verdict{drafts: drafts, pinned: make(map[string][]fault)}
	if v.result, err = s.inspect(ctx, chk.request, drafts, nil); err != nil {
		return nil, err
	}
	if len(compileErrors(v.result))+len(v.result.Vet) > 0 {
		if chk.baseline == nil {
			if chk.baseline, err = s.inspect(ctx, chk.request, nil, nil); err != nil {
				return nil, err
			}
		}
		for _, f := range api.Added(compileErrors(chk.baseline), compileErrors(v.result)) {
			v.faults = append(v.faults, fault{f.Path, f.At.Line, "it would not compile: " + describe(&f)})
		}
		v.addVetFaults(chk.baseline, v.result)
	}
	if len(v.faults) == 0 {
		if err := s.vetBesideBrokenTests(ctx, v); err != nil {
			return nil, err
		}
	}
	if s.learnBareReturns(v) {
		return s.judge(ctx, chk, batch)
	}
	for _, path := range slices.Sorted(maps.Keys(drafts)) {
		if f := drafts[path].fault; f != nil {
			v.faults = append(v.faults, *f)
		}
		if skip := unverified(v.result, path, chk.request.Importers); skip != nil {
			v.faults = append(v.faults, fault{path, 0, "it could not be verified: " + skip.Reason})
		}
	}
	return v, nil
}

// judgeInTurn returns the first verdict that has faults, or else the last.
func (s *session) judgeInTurn(ctx context.Context, checks []*check, batch []*candidate) (v *verdict, err error) {
	for _, chk := range checks {
		if v, err = s.judge(ctx, chk, batch); err != nil || len(v.faults) > 0 {
			break
		}
	}
	return v, err
}

// unverified returns a skip that kept the type checker or vet from a file, or from
// any package when importers matter, or nil.
func unverified(result *api.Result, path string, importers bool) *api.Skip {
	for i, skip := range result.Skipped {
		failed := skip.Kind == api.Failed || skip.Kind == api.Pending
		if skip.Concerns(api.Vet) && (failed && importers || (failed || skip.Kind == api.Excluded) && skip.Holds(path)) {
			return &result.Skipped[i]
		}
	}
	return nil
}

// compileErrors returns the start of the result's own list.
func compileErrors(result *api.Result) []api.Finding {
	if end := slices.IndexFunc(result.Findings, func(f api.Finding) bool { return f.Linter != api.Typecheck }); end >= 0 {
		return result.Findings[:end]
	}
	return result.Findings
}

func describe(f *api.Finding) string {
	return fmt.Sprintf("%s:%d: %s", filepath.Base(f.Path), f.At.Line, f.Message)
}
