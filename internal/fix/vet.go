package fix

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// addVetFaults adds the vet findings that the drafts bring about.
func (v *verdict) addVetFaults(before, after *api.Result) {
	for _, f := range api.Added(before.Vet, after.Vet) {
		switch {
		case slices.Contains(before.Unvetted, f.Path): // a fix that makes it compile brings old findings to light
		case f.Code == "copylocks" && lockCopies(after.Vet, f.Path) <= lockCopies(before.Vet, f.Path): // an old one, in other words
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

func lockCopies(vet []api.Finding, path string) (n int) {
	for i := range vet {
		if vet[i].Code == "copylocks" && vet[i].Path == path {
			n++
		}
	}
	return n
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
