package runtime

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/since"
	"github.com/hotlint/hotlint/internal/source"
)

// comparison is one call to Inspect that asks only for what is new since a revision.
type comparison struct {
	*Runtime
	base     *since.Base
	deadline time.Time // zero without a budget
	progress func(api.Progress)
}

func (r *Runtime) inspectSince(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	c := &comparison{Runtime: r, deadline: deadlineOf(req), progress: progress}
	r.headStart.Do(func() { r.startWorker(req) })
	var err error
	if c.base, err = r.bases.Read(ctx, req); err != nil {
		return nil, err
	}
	asked, err := c.sides(ctx, *req)
	if err != nil {
		return nil, err
	}
	result := c.base.Compare(asked, since.Sides{Before: &api.Result{}, Now: &api.Result{}})
	sources := *req
	if sources.Paths = c.base.Sources(result.Findings, asked.Before.Files); len(sources.Paths) == 0 {
		return result, nil
	}
	others, err := c.sides(ctx, sources)
	if err != nil {
		return nil, err
	}
	return c.base.Compare(asked, others), nil
}

// startWorker lets the first path's worker load its config while git is asked. That
// matters without a daemon, where each call is a runtime's first.
func (r *Runtime) startWorker(req *api.InspectRequest) {
	if len(req.Paths) == 0 || len(req.Query.Platforms) > 0 {
		return
	}
	v, dir := newView(&r.layout, &req.Options, &req.Query.Overlay), directoryOf(req.Paths[0])
	if t, err := v.targetOf(dir, v.ownerOf(dir), r.storeDir); err == nil && !t.spec.NoModule && !t.goCommand.shim {
		_ = r.pool.use(t, func(*member) error { return nil }) // the inspection meets any failure again
	}
}

// sides inspects the base first: it is then the one that is analysed whole and goes to
// the disk cache. A base that is likely to be at hand needs no such head start.
func (c *comparison) sides(ctx context.Context, req api.InspectRequest) (sides since.Sides, err error) {
	req.Query.IgnoreNew, req.Query.New, req.Query.Modules = true, api.NewLines{}, c.base.Moved
	earlier := req
	earlier.Query.Overlay, earlier.Query.Vet, earlier.Query.Survey = c.base.Overlay, false, false
	var beside errgroup.Group
	switch {
	case len(c.base.Changed) == 0:
	case c.base.Repeated:
		beside.Go(func() (err error) { sides.Before, err = c.side(ctx, &earlier, nil); return err })
	default:
		if sides.Before, err = c.side(ctx, &earlier, c.progress); err != nil {
			return sides, err
		}
	}
	sides.Now, err = c.side(ctx, &req, c.progress)
	err = cmp.Or(beside.Wait(), err)
	sides.Before = cmp.Or(sides.Before, sides.Now)
	return sides, err
}

func (c *comparison) side(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	p := newPlan(&c.layout, req, c.storeDir)
	// Builds differ in what a change reaches, and must all have their say on a package.
	if len(req.Query.Platforms) == 0 {
		for _, s := range p.shares {
			p.narrow(s, c.base)
		}
	}
	return c.carryOut(ctx, p, c.deadline, false, progress)
}

// narrow keeps a share to the directories that the changes can reach: the others
// become candidates, which count only if they import a changed package.
func (p *plan) narrow(s *share, base *since.Base) {
	if s.err != nil || s.target.spec.NoModule || p.req.Importers {
		return
	}
	changed, ok := p.changedDirs(s, base.Changed)
	if !ok {
		return
	}
	s.narrowed, s.job.Imported, s.job.ChangedC = true, changed, slices.ContainsFunc(base.Changed, since.IsC)
	s.job.Dirs = slices.DeleteFunc(s.job.Dirs, func(dir string) bool {
		entries, err := p.view.list(dir)
		if err != nil || slices.Contains(changed, dir) || s.nesting.files[dir] != nil ||
			slices.ContainsFunc(entries.goFiles, func(name string) bool { return base.Doubts(filepath.Join(dir, name)) }) {
			return false
		}
		s.job.Candidates = append(s.job.Candidates, dir)
		return true
	})
}

// changedDirs returns the directories through which changed files can reach a
// share. It fails if they may do so otherwise than by imports within the workspace.
func (p *plan) changedDirs(s *share, files []string) (dirs []string, ok bool) {
	goWork, members := p.view.workspaceOf(s.root)
	for _, path := range files {
		dir, name := filepath.Dir(path), filepath.Base(path)
		module := p.view.ownerOf(dir).module
		switch {
		case name == "go.work":
			return nil, false
		case !slices.Contains(members, module):
			if module != "" && (goWork != "off" || p.view.layout.module(s.root).replaces) || name == "go.mod" {
				return nil, false
			}
		case name == "go.mod", strings.HasPrefix(env.Relative(module, path), "vendor/"):
			return nil, false
		case source.IsPackageFile(name) && env.Exists(path):
			dirs = append(dirs, dir)
		default: // any package above may embed it, and miss it now
			for ; env.Within(module, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return union(dirs), true
}
