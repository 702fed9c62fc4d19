package driver

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// Turns coordinates the analyses of a workspace. Its zero value is ready for use.
type Turns struct {
	packages    sync.Map // ID → *semaphore.Weighted
	directories sync.Map // path → *sync.RWMutex
	hung        atomic.Bool
}

// Hung reports whether an analyzer ran out of time. It may be running still, with
// locks that others need, and only the end of the process stops it.
func (t *Turns) Hung() bool { return t.hung.Load() }

// of lets one version of a package be analysed at a time, so that the next can
// start from it.
func (t *Turns) of(id string) *semaphore.Weighted {
	entry, _ := t.packages.LoadOrStore(id, semaphore.NewWeighted(1))
	return entry.(*semaphore.Weighted)
}

// syntax guards a directory's syntax, which the variants of its package share.
func (t *Turns) syntax(dir string) *sync.RWMutex {
	entry, _ := t.directories.LoadOrStore(dir, new(sync.RWMutex))
	return entry.(*sync.RWMutex)
}
