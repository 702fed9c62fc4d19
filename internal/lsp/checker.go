package lsp

import (
	"context"
	"time"

	"go.lsp.dev/protocol"
)

const (
	// settleDelay lets a burst of messages arrive, so that it costs one check.
	settleDelay = 3 * time.Millisecond
	// followDelay gives the directory being edited a head start on the others,
	// and spares them while the user types without a pause.
	followDelay = 150 * time.Millisecond
)

// checker keeps the verdict on one directory's open documents up to date. Each has
// its own goroutine, so a module that is slow to load, or whose config is broken,
// holds up no other.
type checker struct {
	dir  string
	stop context.CancelFunc
	due  *time.Timer

	supersede context.CancelFunc // cancels the running check, if that may be
	verdict   *verdict           // the latest, perhaps of an old snapshot
}

// schedule starts and stops checkers to suit the current snapshot, and sets them
// all to check it. The caller holds mu.
func (s *server) schedule(edited string) {
	open := map[string]bool{}
	for _, doc := range s.current.documents {
		dir := doc.dir()
		open[dir] = true
		if dir != "" && s.checkers[dir] == nil {
			ctx, stop := context.WithCancel(s.ctx)
			c := &checker{dir: dir, stop: stop, due: time.NewTimer(followDelay), supersede: func() {}}
			s.checkers[dir] = c
			go s.run(ctx, c)
		}
	}
	for dir, c := range s.checkers {
		c.supersede()
		switch {
		case !open[dir]:
			c.stop()
			delete(s.checkers, dir)
		case dir == edited:
			c.due.Reset(settleDelay)
		default:
			c.due.Reset(followDelay)
		}
	}
}

func (s *server) run(ctx context.Context, c *checker) {
	polls := time.Tick(pollInterval)
	var seen string
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.due.C:
			seen = s.diskState(c.dir)
			s.check(ctx, c)
		case <-polls:
			if now := s.diskState(c.dir); now != seen && seen != "" {
				seen = now
				s.diskChanged()
			}
		}
	}
}

// check inspects the current snapshot, and keeps the verdict unless it came too late.
func (s *server) check(ctx context.Context, c *checker) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	c.due.Stop() // whatever set it is in this snapshot
	snap, previous := s.current, c.verdict
	if previous != nil { // a first check mostly loads dependencies, which the next one needs too
		c.supersede = cancel
	}
	s.mu.Unlock()

	var docs []*document
	for _, doc := range snap.documents {
		if doc.dir() == c.dir {
			docs = append(docs, doc)
		}
	}
	if len(docs) == 0 {
		return
	}
	var v *verdict
	if err := guard(func() error {
		result, err := s.Service.Inspect(ctx, new(s.inspection(snap, docs...)), s.showProgress(ctx, previous == nil))
		if err == nil {
			v = s.judge(snap, docs, result, previous)
		}
		return err
	}); err != nil {
		v = &verdict{snapshot: snap, messages: []message{{protocol.MessageTypeError, err.Error()}}}
	}
	if ctx.Err() == nil {
		s.tell(s.accept(c, v)...)
	}
}

// accept records a verdict that is still current, and returns its news for the user.
func (s *server) accept(c *checker, v *verdict) []message {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v.snapshot != s.current {
		return nil
	}
	c.verdict = v
	s.announce()
	return s.untold(v.messages)
}

// currentVerdict returns a directory's verdict if it is up to date. The caller holds mu.
func (s *server) currentVerdict(dir string) *verdict {
	if c := s.checkers[dir]; c != nil && c.verdict != nil && c.verdict.snapshot == s.current {
		return c.verdict
	}
	return nil
}

// await returns an up-to-date verdict on a document that has a checker, or
// ErrContentModified once the client has changed or closed that document.
func (s *server) await(ctx context.Context, doc *document) (*verdict, error) {
	for {
		s.mu.Lock()
		now, v, changed := s.current.documents[doc.id], s.currentVerdict(doc.dir()), s.changed
		s.mu.Unlock()
		if now == nil || now.version != doc.version {
			return nil, protocol.ErrContentModified
		}
		if v != nil {
			return v, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
