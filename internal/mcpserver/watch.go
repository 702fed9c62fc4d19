package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// A watch asks the runtime again and again, which notices every kind of change
// by itself and answers in a millisecond per package when there is none.
const (
	watchInterval = 500 * time.Millisecond
	// watchRest times a look's duration is the least pause after it, which keeps
	// the watch of a large tree to a tenth of a core.
	watchRest = 10
	// maxWatches bounds what subscribers can cost.
	maxWatches = 256
)

type subscription struct {
	session *mcp.ServerSession
	uri     string
}

type watch struct {
	listens int // a stateless client may listen to one URI several times
	stop    context.CancelFunc
}

func (s *Server) subscribe(ctx context.Context, req *mcp.SubscribeRequest) error {
	uri := req.Params.URI
	if !strings.HasPrefix(uri, diagnosticsPrefix) {
		return invalidParams(errors.New("only " + diagnosticsPrefix + "{+path} can be subscribed to"))
	}
	name, err := resourceName(diagnosticsPrefix, uri)
	if err != nil {
		return notFound(uri, err)
	}
	c := newCall(req).withoutQuestions()
	within, path, err := s.locate(ctx, c, name)
	if err != nil {
		return notFound(uri, err)
	}
	// A change that follows the answer to this request must not be missed. If the
	// first look is cut short, its completion counts as one.
	seen := within.inspectForHash(ctx, path, min(s.config.Wait, watchInterval))

	s.mu.Lock()
	defer s.mu.Unlock()
	key := subscription{req.Session, uri}
	if w := s.watches[key]; w != nil {
		if c.stateless {
			w.listens++
		}
		return nil
	}
	if len(s.watches) >= maxWatches {
		return invalidParams(fmt.Errorf("the server has %d subscriptions already: subscribe to a directory in place of its files", maxWatches))
	}
	watching, stop := context.WithCancel(context.Background())
	s.watches[key] = &watch{listens: 1, stop: stop}
	go s.watch(watching, key, within, path, seen)
	go s.watchCorrections(watching, uri, path)
	return nil
}

func (s *Server) unsubscribe(_ context.Context, req *mcp.UnsubscribeRequest) error {
	s.release(subscription{req.Session, req.Params.URI})
	return nil
}

func (s *Server) release(key subscription) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watches[key]; w != nil {
		if w.listens--; w.listens == 0 {
			w.stop()
			delete(s.watches, key)
		}
	}
}

// watch tells subscribers of each change, until it is released or its client is gone.
func (s *Server) watch(ctx context.Context, key subscription, within *roots, path string, seen source.Hash) {
	for pause := watchInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if !slices.Contains(slices.Collect(s.mcp.Sessions()), key.session) {
			s.release(key)
			continue
		}
		start := time.Now()
		now := within.inspectForHash(ctx, path, 0)
		pause = max(watchInterval, watchRest*time.Since(start))
		if now != seen && ctx.Err() == nil {
			seen = now
			s.updated(ctx, key.uri)
		}
	}
}

// watchCorrections tells subscribers of each answer about a path that is taken
// back. No look need differ: a client may have read that answer between two.
func (s *Server) watchCorrections(ctx context.Context, uri, path string) {
	for dir := range api.CorrectedDirs(ctx, s.config.Service) {
		if env.Within(path, dir) || dir == filepath.Dir(path) && filepath.Ext(path) == ".go" {
			s.updated(ctx, uri)
		}
	}
}

func (s *Server) updated(ctx context.Context, uri string) {
	_ = s.mcp.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri}) // it has no errors
}

// inspectForHash identifies what reading a path's diagnostics would give, an error included.
func (within *roots) inspectForHash(ctx context.Context, path string, budget time.Duration) source.Hash {
	req := within.tree(path)
	req.Query.Poll = true
	req.Query.Budget = budget
	result, err := within.service.Inspect(ctx, req, nil)
	if err != nil {
		return source.Sum([]byte(err.Error()))
	}
	return source.Sum(encode(report.New(result, within.dir)))
}
