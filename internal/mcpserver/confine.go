package mcpserver

import (
	"context"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// confined is the runtime as one call sees it. A named directory may hold a link
// to a Go file outside the roots, which is part of its package all the same:
// nothing is fixed there, and only compile errors are told.
type confined struct {
	api.Service
	roots *roots
}

func (c confined) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	whole, err := c.Service.Inspect(ctx, req, progress)
	if err != nil {
		return nil, err
	}
	inside := map[string]bool{}
	isOutside := func(path string) bool {
		if _, known := inside[path]; !known {
			inside[path] = c.roots.contains(env.Resolve(c.roots.dir, path))
		}
		return !inside[path]
	}
	editsOutside := func(fix api.Fix) bool {
		return slices.ContainsFunc(fix.Edits, func(edit api.Edit) bool { return isOutside(edit.Path) })
	}

	result, withheld := *whole, map[string]bool{}
	result.Findings, result.Skipped = make([]api.Finding, 0, len(whole.Findings)), slices.Clip(whole.Skipped)
	for _, finding := range whole.Findings {
		if finding.Linter == api.Typecheck || !isOutside(finding.Path) {
			finding.Fixes = slices.DeleteFunc(slices.Clone(finding.Fixes), editsOutside)
			result.Findings = append(result.Findings, finding)
		} else if !withheld[finding.Path] {
			withheld[finding.Path] = true
			result.Skipped = append(result.Skipped, api.Skip{
				Path: finding.Path, Kind: api.Failed,
				Reason: "it is outside the roots, once symbolic links are resolved; start hotlint mcp with --root DIR",
			})
		}
	}
	return &result, nil
}
