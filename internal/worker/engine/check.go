package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/changed"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// check is the work on one job. It may outlive the call, when the budget ends first.
type check struct {
	*Engine
	job    *api.Job
	choice *config.Choice
	files  map[string]bool // the job's

	mu       sync.Mutex // guards the rest
	progress func(api.Progress)
	dirs     map[string]bool       // those whose every file is asked for
	standIn  string                // a directory that is analysed only for go.mod's findings
	loaded   []workspace.Directory // nil until the graph is there
	code     source.Hash           // see api.Result
	outcomes map[*workspace.Package]*driver.Outcome
}

// Check implements api.Worker.
func (e *Engine) Check(ctx context.Context, job *api.Job, progress func(api.Progress)) (*api.Result, error) {
	if err := e.fresh(); err != nil {
		return nil, err
	}
	if len(job.Probes) > 0 {
		kept, err := e.filter.NotExcluded(job.Probes)
		return &api.Result{Files: kept}, err
	}
	choice, err := e.config.Select(job.Query.Selection)
	if err != nil {
		return nil, err
	}
	if job.Query.CompileOnly {
		choice = new(config.Choice)
	}
	lines, err := changed.Lines(ctx, e.config, job)
	if err != nil {
		return nil, err
	}
	c := &check{Engine: e, job: job, choice: choice, progress: progress, dirs: map[string]bool{}, files: map[string]bool{}, outcomes: map[*workspace.Package]*driver.Outcome{}}
	for _, dir := range job.Dirs {
		c.dirs[dir] = true
	}
	for _, path := range job.Files {
		c.files[path] = true
	}
	if err := c.runWithinBudget(ctx); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = nil
	return c.result(ctx, lines)
}

func (c *check) runWithinBudget(ctx context.Context) error {
	if c.job.Query.Budget == 0 {
		return c.run(ctx)
	}
	work, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() {
		defer cancel()
		done <- c.run(work)
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(c.job.Query.Budget):
		return nil
	case <-ctx.Done():
		cancel()
		return ctx.Err()
	}
}

func (c *check) run(ctx context.Context) error {
	if c.job.Query.Poll {
		defer c.net.schedule()
	} else {
		defer c.net.giveWay()()
	}
	defer c.collector.busy()()
	job := c.job
	linters := c.adapted(c.withVet(c.choice.Run), job.Quarantine)
	if !c.spec.Careful {
		c.warmUp.Do(func() {
			go func() {
				for _, linter := range linters {
					c.linters.Prepare(linter.Name)
				}
			}()
		})
	}
	// A fix must not break tests, whether or not they are linted.
	snapshot := c.workspace.Snapshot(job, c.config.Config.Run.AnalyzeTests || job.Query.CompileOnly)
	importers := snapshot.Importers()
	unnamed := slices.Clip(importers)
	var standIn string
	if c.files[filepath.Join(c.spec.Dir, "go.mod")] {
		standIn = cmp.Or(snapshot.FirstPackageDir(c.spec.Dir), c.spec.Dir)
		unnamed = append(unnamed, standIn)
	}
	loaded, err := snapshot.Load(ctx, job.AllDirs(unnamed...))
	if err != nil {
		return err
	}

	c.mu.Lock()
	c.loaded, c.standIn = loaded, standIn
	for _, dir := range importers {
		c.dirs[dir] = true
	}
	var roots []*workspace.Package
	for i := range loaded {
		loaded[i].Packages = slices.DeleteFunc(loaded[i].Packages, func(pkg *workspace.Package) bool { return !c.asksForPackage(pkg) })
		roots = append(roots, loaded[i].Packages...)
	}
	if len(job.Quarantine) > 0 {
		c.code = new(store.Key).AddHash(c.common.IssueSalt).AddHash(c.workspace.ModuleFiles()).AddHash(workspace.Identify(roots)).Sum()
	}
	c.mu.Unlock()

	d := c.driverFor(linters, job.Quarantine, job.Query.Survey)
	d.Run(ctx, roots, linters, func(outcome *driver.Outcome) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.outcomes[outcome.Package] = outcome
	}, c.report)
	c.mu.Lock()
	defer c.mu.Unlock()
	differences := map[error]bool{} // importers fail with their imports'
	for _, outcome := range c.outcomes {
		if errors.Is(outcome.Err, workspace.ErrSourceGone) {
			c.spoiled.Store(true)
			return api.ErrStale
		}
		if difference, ok := errors.AsType[*driver.Difference](outcome.Err); ok {
			differences[difference] = true
		}
	}
	return cmp.Or(errors.Join(slices.Collect(maps.Keys(differences))...), ctx.Err())
}

func (c *check) report(p api.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress != nil {
		c.progress(p)
	}
}

// asksFor reports whether the job wants a file's findings.
func (c *check) asksFor(path string) bool {
	return c.dirs[filepath.Dir(path)] || c.files[path] || filepath.Base(path) == "go.mod" && len(c.dirs) > 0
}

func (c *check) asksForPackage(pkg *workspace.Package) bool {
	return c.dirs[pkg.Dir] || pkg.Dir == c.standIn || slices.ContainsFunc(pkg.Files, func(f *workspace.File) bool { return c.asksFor(f.Path) })
}
