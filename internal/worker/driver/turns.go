package driver

import (
	"context"
	"sync"
	"sync/atomic"
)

// Turns coordinates the analyses of a workspace. Its zero value is ready for use.
type Turns struct {
	packages    sync.Map // ID → turn
	directories sync.Map // path → *sync.RWMutex
	hung        atomic.Bool
}

// Hung reports whether an analyzer ran out of time. It may be running still, with
// locks that others need, and only the end of the process stops it.
func (t *Turns) Hung() bool { return t.hung.Load() }

// of lets one version of a package be analysed at a time, so that the next can
// start from it.
func (t *Turns) of(id string) turn {
	entry, _ := t.packages.LoadOrStore(id, make(turn, 1))
	return entry.(turn)
}

// syntax guards a directory's syntax, which the variants of its package share.
func (t *Turns) syntax(dir string) *sync.RWMutex {
	entry, _ := t.directories.LoadOrStore(dir, new(sync.RWMutex))
	return entry.(*sync.RWMutex)
}

// turn is a semaphore.
type turn chan struct{}

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) release() { <-t }
