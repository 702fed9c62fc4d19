package fix

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// canary is a name that nothing declares.
const canary = "hotlintCanary"

// blockingErrors returns the compile errors that can stop the type checker.
func blockingErrors(result *api.Result) (blocking []*api.Finding) {
	for _, f := range compileErrors(result) {
		if f.Tag == "" && !strings.Contains(f.Message, canary) {
			blocking = append(blocking, &f)
		}
	}
	return blocking
}

// verifiable refuses the candidates whose errors would go unseen behind one that
// is already there, and returns the others. Comments and spacing need no check.
func (s *session) verifiable(ctx context.Context, batch []*candidate, drafts map[string]*draft) ([]*candidate, error) {
	hidden, err := s.hiddenFiles(ctx, batch, drafts)
	if err != nil {
		return nil, err
	}
	hiddenImporters := make(map[string]*api.Finding) // by directory
	var kept []*candidate
	for _, c := range batch {
		var blocker *api.Finding
		for path := range c.parts {
			if drafts[path].needsCheck(c) && blocker == nil {
				blocker = hidden[path]
			}
			if c.reach == gofile.Package && blocker == nil {
				dir := filepath.Dir(path)
				if _, known := hiddenImporters[dir]; !known {
					if hiddenImporters[dir], err = s.hiddenImporter(ctx, path, c); err != nil {
						return nil, err
					}
				}
				blocker = hiddenImporters[dir]
			}
		}
		if blocker == nil {
			kept = append(kept, c)
		} else {
			s.refuse(c, "it cannot be verified until this is repaired: "+describe(blocker))
		}
	}
	return kept, nil
}

// needsCheck reports whether one of the draft's candidates changes more than comments and layout.
func (d *draft) needsCheck(c *candidate) bool {
	return c.reach > gofile.Prose || c.formats() && d.respelt
}

// hiddenFiles plants a type error in each file whose code the batch changes, and
// maps those in which it goes unreported to an error that may be the cause.
func (s *session) hiddenFiles(ctx context.Context, batch []*candidate, drafts map[string]*draft) (map[string]*api.Finding, error) {
	planted := make(map[string]*draft)
	for _, c := range batch {
		for path := range c.parts {
			if drafts[path].needsCheck(c) && planted[path] == nil {
				planted[path] = &draft{raw: slices.Concat(s.current(path).raw, []byte("\nfunc _() { _ = "+canary+" }\n"))}
			}
		}
	}
	if len(planted) == 0 {
		return nil, nil
	}
	result, err := s.inspect(ctx, s.compileCheck(planted).request, planted, nil)
	if err != nil {
		return nil, err
	}
	for _, f := range compileErrors(result) {
		if strings.Contains(f.Message, canary) {
			delete(planted, f.Path)
		}
	}
	hidden := make(map[string]*api.Finding)
	for path := range planted {
		for _, f := range blockingErrors(result) {
			if hidden[path] == nil || filepath.Dir(f.Path) == filepath.Dir(path) && filepath.Dir(hidden[path].Path) != filepath.Dir(path) {
				hidden[path] = f
			}
		}
	}
	return hidden, nil
}

// hiddenImporter returns an error that keeps the type checker from a test or an
// importer of a file's package, or nil.
func (s *session) hiddenImporter(ctx context.Context, path string, c *candidate) (*api.Finding, error) {
	result, err := s.inspect(ctx, s.compileCheck(map[string]*draft{path: {candidates: []*candidate{c}}}).request, nil, nil)
	if err != nil {
		return nil, err
	}
	blocked := result.Skips(api.Blocked)
	for _, f := range blockingErrors(result) {
		if v := s.current(f.Path); blocked || v == nil || v.Err != nil {
			return f, nil
		}
	}
	return nil, nil
}

// namesUnknown reports whether a package has an import that cannot be loaded, or a file
// that does not parse or names another package. goimports would then guess which
// imports are needed.
func (s *session) namesUnknown(dir string) bool {
	return slices.ContainsFunc(blockingErrors(s.result), func(f *api.Finding) bool {
		if filepath.Dir(f.Path) != dir {
			return false
		}
		v := s.current(f.Path)
		return strings.HasPrefix(f.Message, "could not import ") || strings.Contains(f.Message, "; expected package ") || v == nil || v.Err != nil
	})
}
