// Package runtime answers api.Service's calls. It finds each path's module and
// config, divides a call among worker processes, one for each (module, config,
// build context), and joins their answers. It analyses nothing itself.
//
// Its files build on each other in one direction: layout reads the disk, view adds
// a call's overlay, target names the worker for a directory, and plan divides a call
// among targets. pool owns the workers, checker gets one job done, and inspect runs a plan.
// since runs two, and compares them. platforms chooses several builds for a job, and
// agreement joins their answers.
package runtime

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/since"
)

// Runtime is an api.Service that owns its workers.
type Runtime struct {
	storeDir string
	layout   layout
	pool     *pool
	lessons  lessons
	bases    since.Reader
	// headStart is for the first comparison with a base.
	headStart sync.Once
}

// New returns a Runtime that has started nothing yet. The caller must Close it.
func New(settings Settings) *Runtime {
	return &Runtime{storeDir: settings.StoreDir, layout: layout{plugins: custom.Finder{Dir: settings.CustomDir}}, pool: newPool(settings)}
}

// Close lets each worker finish its disk cache writes, and waits until all are gone.
func (r *Runtime) Close() { r.pool.close() }

// Workers describes the workers, the most recently used first.
func (r *Runtime) Workers() []WorkerStatus { return r.pool.status() }

// Format implements api.Service.
func (r *Runtime) Format(ctx context.Context, req *api.FormatRequest) (*api.Formatted, error) {
	if err := CheckText(req.Path, req.Text); err != nil {
		return nil, err
	}
	return ask(ctx, r, &req.Options, filepath.Dir(req.Path), req, rpc.Format)
}

// Linters implements api.Service.
func (r *Runtime) Linters(ctx context.Context, req *api.CatalogRequest) (*api.Catalog, error) {
	return ask(ctx, r, &req.Options, directoryOf(req.Path), req, rpc.Linters)
}

// Explain implements api.Service.
func (r *Runtime) Explain(ctx context.Context, req *api.ExplainRequest) (*api.Explanation, error) {
	return ask(ctx, r, &req.Options, directoryOf(req.Path), req, rpc.Explain)
}

// directoryOf returns path if it is a directory, and otherwise its parent.
func directoryOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

// ask puts a request to the worker for one directory.
func ask[Request, Result any](ctx context.Context, r *Runtime, options *api.Options, dir string, req *Request,
	method rpc.Method[Request, Result],
) (*Result, error) {
	if err := errors.Join(checkOptions(options), checkPath(dir)); err != nil {
		return nil, err
	}
	v := newView(&r.layout, options, &api.Overlay{})
	v.unsavedIn(dir) // it need not exist
	t, err := v.targetOf(dir, v.ownerOf(dir), r.storeDir)
	if err != nil {
		return nil, err
	}
	return askWorker(ctx, r.pool, t, method, req)
}

// AwaitCorrections implements api.Service.
func (r *Runtime) AwaitCorrections(ctx context.Context, after *api.CorrectionCursor) (*api.Corrections, error) {
	for {
		news, grown := r.pool.corrections.since(*after)
		if len(news.Dirs) > 0 {
			return news, nil
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
