package runtime

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// merge joins the results of workers. Two of them may say the same thing, such
// as the compile error in a package that both of theirs import.
func merge(results ...*api.Result) *api.Result {
	all := &api.Result{Hashes: map[string]source.Hash{}}
	saidBy := map[api.FindingID]*api.Result{}
	for _, r := range results {
		for _, f := range r.Findings {
			id := f.ID()
			if saidBy[id] = cmp.Or(saidBy[id], r); saidBy[id] == r {
				all.Findings = append(all.Findings, f)
			}
		}
		all.Skipped = append(all.Skipped, r.Skipped...)
		all.Configs = append(all.Configs, r.Configs...)
		all.Files = append(all.Files, r.Files...)
		all.Empty, all.Unfiltered = append(all.Empty, r.Empty...), append(all.Unfiltered, r.Unfiltered...)
		all.Notices = appendNew(all.Notices, r.Notices)
		all.ConfigErrors = appendNew(all.ConfigErrors, r.ConfigErrors)
		all.Vet, all.Unvetted = append(all.Vet, r.Vet...), append(all.Unvetted, r.Unvetted...)
		all.Generated, all.Compiled = append(all.Generated, r.Generated...), append(all.Compiled, r.Compiled...)
		all.Dependents = append(all.Dependents, r.Dependents...)
		maps.Copy(all.Hashes, r.Hashes)
	}
	api.SortFindings(all.Findings)
	// Of skips that read the same, the widest stays.
	slices.SortFunc(all.Skipped, func(a, b api.Skip) int { return cmp.Or(compareSkips(a, b), cmp.Compare(a.Extent, b.Extent)) })
	all.Skipped = slices.CompactFunc(all.Skipped, func(a, b api.Skip) bool { return compareSkips(a, b) == 0 })
	all.Configs, all.Files = union(all.Configs), union(all.Files)
	all.Generated, all.Compiled = union(all.Generated), union(all.Compiled)
	return all
}

func compareSkips(a, b api.Skip) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), slices.Compare(a.Linters, b.Linters), cmp.Compare(a.Reason, b.Reason))
}

// failure is the result of a share that could not be checked at all.
func failure(path string, err error) *api.Result {
	result := &api.Result{Skipped: []api.Skip{{Path: path, Kind: api.Failed, Reason: err.Error()}}}
	if broken, ok := errors.AsType[*api.ConfigError](err); ok {
		result.Configs, result.ConfigErrors = []string{broken.Path}, []api.ConfigError{*broken}
	}
	return result
}
