// Package daemon shares one runtime between a user's processes, over a socket in
// a directory that only that user can enter. There is one daemon for each state
// directory and build. It starts on demand and ends when idle.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
)

// maxAttempts is how many daemons a call tries before it runs in this process.
const maxAttempts = 3

// Connect returns the runtime for a caller's environment, and a function that
// lets go of it. Nothing starts until the first call. Where the daemon is turned
// off or cannot start, the runtime runs in this process.
func Connect(_ context.Context, environ []string) (api.Service, func(), error) {
	settings, err := readSettings(StateDir(environ), environ)
	if err != nil {
		return nil, nil, err
	}
	settings.Private = true
	local := runtime.New(settings)
	if !place.UsesDaemon(lookup(environ)) {
		return local, local.Close, nil
	}
	c := &client{environ: environ, settings: settings, local: local, moved: make(chan struct{})}
	return c, c.close, nil
}

// client is an api.Service that outlives any one daemon. No call has an effect
// that lasts, so each can be repeated.
type client struct {
	environ  []string
	settings runtime.Settings
	local    *runtime.Runtime

	mu     sync.Mutex // guards the fields below, and is held while connecting
	conn   *rpc.Client
	moved  chan struct{} // closed and replaced when calls start to go elsewhere
	alone  bool          // the daemon was given up on
	closed bool
}

func (c *client) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	if err := runtime.CheckRequest(req); err != nil {
		return nil, err
	}
	return call(ctx, c, rpc.Inspect, req, progress, func(ctx context.Context, req *api.InspectRequest) (*api.Result, error) {
		return c.local.Inspect(ctx, req, progress)
	})
}

func (c *client) Format(ctx context.Context, req *api.FormatRequest) (*api.Formatted, error) {
	if err := runtime.CheckText(req.Path, req.Text); err != nil {
		return nil, err
	}
	return call(ctx, c, rpc.Format, req, nil, c.local.Format)
}

func (c *client) Linters(ctx context.Context, req *api.CatalogRequest) (*api.Catalog, error) {
	return call(ctx, c, rpc.Linters, req, nil, c.local.Linters)
}

func (c *client) Explain(ctx context.Context, req *api.ExplainRequest) (*api.Explanation, error) {
	return call(ctx, c, rpc.Explain, req, nil, c.local.Explain)
}

func call[Request, Result any](ctx context.Context, c *client, method rpc.Method[Request, Result], req *Request,
	progress func(api.Progress), locally func(context.Context, *Request) (*Result, error),
) (result *Result, err error) {
	for range maxAttempts {
		var conn *rpc.Client
		if conn, err = c.connection(ctx); conn == nil {
			break
		}
		if result, err = method.Call(ctx, conn, req, progress); !errors.Is(err, rpc.ErrDisconnected) {
			return result, err
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && env.Getenv(c.environ, "HOTLINT_DAEMON") == "1":
		return nil, fmt.Errorf("cannot use the daemon, which HOTLINT_DAEMON=1 asks for: %w", err)
	case err != nil:
		c.giveUp(err)
	}
	return locally(ctx, req)
}

// connection returns nil and no error if the call is to run in this process.
func (c *client) connection(ctx context.Context) (conn *rpc.Client, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.alone || c.closed {
		return nil, nil
	}
	if c.conn != nil {
		select {
		case <-c.conn.Lost():
		default:
			return c.conn, nil
		}
	}
	conn, err = dialOrStart(ctx, c.environ)
	c.move(conn)
	return conn, err
}

func (c *client) giveUp(why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alone = true
	c.move(nil)
	fmt.Fprintln(c.settings.Log, "running without the daemon:", why)
}

func (c *client) close() {
	c.mu.Lock()
	c.closed = true
	c.move(nil)
	c.mu.Unlock()
	c.local.Close()
}
