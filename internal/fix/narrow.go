package fix

import (
	"context"
	"os"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// manyLinters is how many linters without fixes outweigh one more type check.
// The standard set has three; with all on, they are two thirds of a run's cost.
const manyLinters = 10

// narrowed returns the request's inspection without the linters that offer no
// fix, where leaving them to one last inspection saves time, and otherwise nil.
func narrowed(ctx context.Context, svc api.Service, req *Request) *api.InspectRequest {
	request, selection := req.Inspect, req.Inspect.Query.Selection
	dir := slices.IndexFunc(request.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	})
	if dir < 0 || len(selection.EnableOnly) > 0 {
		return nil
	}
	catalog, err := svc.Linters(ctx, &api.CatalogRequest{Options: request.Options, Path: request.Paths[dir]})
	if err != nil {
		return nil // the inspection will say what is wrong
	}
	var idle []string
	for _, l := range catalog.Linters {
		on := l.Enabled || slices.Contains(selection.Enable, "all") || slices.Contains(selection.Enable, l.Name)
		if on && l.Name != api.Typecheck && l.Fix == api.NoFix {
			idle = append(idle, l.Name)
		}
	}
	if len(idle) < manyLinters {
		return nil
	}
	request.Query.Selection.Disable = slices.Concat(selection.Disable, idle)
	return &request
}
