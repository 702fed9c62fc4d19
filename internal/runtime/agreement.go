package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/api"
)

// verdict is what one build says of a job.
type verdict struct {
	platform string
	*api.Result
}

// checkPlatforms runs a job in each build that its query asks for, a few at once,
// since an edit keeps few cores busy.
func (c checker) checkPlatforms(ctx context.Context, t *target, job *api.Job) (*api.Result, error) {
	m, err := c.matrix(ctx, t, job)
	if err != nil {
		return nil, err
	}
	dirs := job.AllDirs()
	builds, err := m.builds(job.Query.Platforms, dirs)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(builds))
	var group errgroup.Group
	var sum progressSum
	group.SetLimit(parallelShares())
	for i, b := range builds {
		own := c
		if c.progress != nil {
			own.progress = func(p api.Progress) { c.progress(sum.set(i, p)) }
		}
		group.Go(func() error {
			result, err := own.check(ctx, b.apply(t), *job)
			if _, unusable := errors.AsType[*api.UsageError](err); unusable || errors.Is(err, ErrClosed) {
				return err
			}
			if err != nil {
				result = failure(t.spec.Dir, err)
			} else if b.port != "" {
				m.skipCgo(result, b, dirs)
			}
			if verdicts[i] = (verdict{b.name(m.own), result}); result.Skips(api.Pending) {
				// Its worker counts as loading until a check of it ends, and the next build may be waiting for that.
				go func() { _, _ = c.unhurried().check(ctx, b.apply(t), *job) }()
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return agree(verdicts), nil
}

// skipCgo takes out of another system's result the packages that lack their cgo
// files there. What is left of them gives errors and findings that are not real.
func (m *matrix) skipCgo(result *api.Result, b buildContext, dirs []string) {
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Linter == api.Typecheck {
			dirs = append(slices.Clip(dirs), filepath.Dir(f.Path))
		}
	}
	const cure = "cgo, which is checked only for this machine's system; run hotlint on that one, or set CGO_ENABLED=0"
	var skips []api.Skip
	for _, dir := range union(dirs) {
		if slices.ContainsFunc(m.headers([]string{dir}), func(h header) bool { return m.needsCgoOn(&h, b) }) {
			skips = append(skips, api.Skip{Path: dir, Extent: api.OwnFiles, Kind: api.Failed, Reason: "it needs " + cure})
		}
	}
	if len(skips) == 0 {
		return
	}
	skipped := func(path string) bool {
		return slices.ContainsFunc(skips, func(skip api.Skip) bool { return skip.Holds(path) })
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f api.Finding) bool { return skipped(f.Path) })
	result.Files = slices.DeleteFunc(result.Files, skipped)
	result.Skipped = slices.DeleteFunc(result.Skipped, func(skip api.Skip) bool { return skip.Kind == api.Blocked && skipped(skip.Path) })
	if !slices.ContainsFunc(result.Findings, func(f api.Finding) bool { return f.Linter == api.Typecheck }) {
		for i := range result.Skipped {
			if skip := &result.Skipped[i]; skip.Kind == api.Blocked {
				skip.Kind, skip.Reason = api.Failed, "it depends on a package that needs "+cure
			}
		}
	}
	result.Skipped = append(result.Skipped, skips...)
}

// agree joins the verdicts of several builds. Each finding and skip appears once,
// with its platforms unless all have it. A file is excluded only if all exclude it.
func agree(verdicts []verdict) *api.Result {
	var results []*api.Result
	found, skipped := map[api.FindingID][]string{}, map[string][]string{}
	excluded := map[string][]string{} // platforms, by file or directory
	keyOf := func(skip *api.Skip) string { return fmt.Sprint(skip.Path, skip.Kind, skip.Linters, skip.Reason) }
	for _, v := range verdicts {
		results = append(results, v.Result)
		platform := []string{v.platform}
		for i := range v.Findings {
			id := v.Findings[i].ID()
			found[id] = appendNew(found[id], platform)
		}
		for _, skip := range v.Skipped {
			skipped[keyOf(&skip)] = appendNew(skipped[keyOf(&skip)], platform)
			if skip.Kind == api.Excluded {
				excluded[skip.Path] = appendNew(excluded[skip.Path], platform)
			}
		}
	}
	// A build that neither has a finding nor leaves its file out disagrees, or did not get to look.
	unanimous := func(path string, platforms []string) bool {
		return len(union(platforms, excluded[path], excluded[filepath.Dir(path)])) == len(verdicts)
	}
	all := merge(results...)
	all.Findings = slices.DeleteFunc(all.Findings, func(f api.Finding) bool { return callsUnneeded(&f) && !unanimous(f.Path, found[f.ID()]) })
	for i := range all.Findings {
		if f := &all.Findings[i]; len(found[f.ID()]) < len(verdicts) {
			f.Platforms = found[f.ID()]
		}
	}
	all.Skipped = slices.DeleteFunc(all.Skipped, func(skip api.Skip) bool { return skip.Kind == api.Excluded && !unanimous(skip.Path, nil) })
	all.Skipped = slices.CompactFunc(all.Skipped, func(a, b api.Skip) bool { return a.Kind == api.Excluded && b.Kind == a.Kind && a.Path == b.Path })
	for i := range all.Skipped {
		skip := &all.Skipped[i]
		if platforms := skipped[keyOf(skip)]; skip.Kind != api.Excluded && len(platforms) < len(verdicts) {
			skip.Reason = "on " + strings.Join(platforms, ", ") + ": " + skip.Reason
		}
	}
	return all
}

// unanimousChecks are those that staticcheck's -matrix reports only if all builds do.
var unanimousChecks = strings.Fields(`S1001 S1002 S1011 S1016 S1019 S1025 S1031 S1039 S1040
	SA4003 SA4004 SA4006 SA4008 SA4010 SA4014 SA4015 SA4017 SA4020 SA9005 SA9010 ST1023`)

// callsUnneeded reports whether a finding says that some code can go, which
// another build may have a use for.
func callsUnneeded(f *api.Finding) bool {
	switch f.Linter {
	case "unparam", "unconvert":
		return true
	case "nolintlint":
		return f.Stock.ExpectNoLint
	case "staticcheck":
		return slices.Contains(unanimousChecks, f.Code)
	}
	return f.Tag == api.TagUnusedCode
}
