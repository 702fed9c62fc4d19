package hook

import (
	"context"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/mark"
	"github.com/hotlint/hotlint/internal/source"
)

// fix formats some edited files and applies the safe fixes of their new
// findings. It leaves the review up to date, and returns what it wrote.
func (r *review) fix(ctx context.Context, edited []string) ([]fix.Change, error) {
	paths := slices.DeleteFunc(edited, func(path string) bool {
		before, ok := r.base[path]
		return !ok || !isGo(path) || before.guess || r.late(path) || !env.Exists(path)
	})
	wanted := r.fixable()
	if !slices.ContainsFunc(r.now.Findings, func(f api.Finding) bool {
		return slices.Contains(paths, f.Path) && f.Grade() == api.Safe && wanted(&f)
	}) {
		return nil, nil
	}

	service, err := r.Service()
	if err != nil {
		return nil, err
	}
	outcome, err := write.Apply(ctx, service, &fix.Request{
		Inspect:     api.InspectRequest{Options: r.Options, Query: api.Query{IgnoreNew: true}, Paths: paths},
		Select:      wanted,
		KeepImports: true,
	})
	if err != nil {
		r.noteOnce("hotlint applied no fixes: " + err.Error())
		return nil, nil
	}
	if len(outcome.Changes) == 0 {
		return nil, nil
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(r.base)), func(path string) bool { return len(r.fixesOf(path)) > 0 }) {
		r.unfixed = r.now // which spares an inspection
	}
	for _, change := range outcome.Changes {
		file := r.edited(change.Path)
		file.Latest = r.keep(readText(change.Path))
		file.Fixes = append(file.Fixes, madeFix{Old: r.keep(source.Normalize(change.Old)), New: r.keep(source.Normalize(change.New))})
	}
	return outcome.Changes, r.run(ctx, true)
}

// fixable returns the test for a finding that is to be fixed. Lines move as
// fixes are made, so it goes by wording, and by position as well only where a
// finding that must stay has the same wording.
func (r *review) fixable() func(*api.Finding) bool {
	type key struct{ path, says, line string }
	keyOf := func(f *api.Finding) key {
		says, line := mark.Wording(f)
		return key{f.Path, says, line}
	}
	fresh, spared := map[key][]api.Position{}, map[key]bool{}
	for i, e := range r.entries {
		if f := &r.now.Findings[i]; e.Status == owed && !e.Guess && !isUnusedDeclaration(f) {
			fresh[keyOf(f)] = append(fresh[keyOf(f)], f.At)
		} else {
			spared[keyOf(f)] = true
		}
	}
	return func(f *api.Finding) bool {
		k := keyOf(f)
		return f.Tag == api.TagFormatting || len(fresh[k]) > 0 && (!spared[k] || slices.Contains(fresh[k], f.At))
	}
}
