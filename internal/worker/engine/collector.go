package engine

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// collector moves garbage collection into the pauses between checks, and leaves
// room for what an edit allocates. Beyond that it keeps the heap tighter than
// Go's default would, since a worker lives all day.
type collector struct {
	mu      sync.Mutex // guards running and timer
	running int
	timer   *time.Timer

	// allocated is the process's total at the last collection of ours.
	allocated atomic.Uint64

	collecting sync.Mutex // guards last
	// last is what was allocated between that collection and the one before.
	last uint64
}

const (
	// The heap may grow by editRoom to longRoom between two collections, or by
	// leastPercent if that is more.
	editRoom     = 76 << 20
	longRoom     = 200 << 20
	leastPercent = 60
	// pause lets the checks of one fix or hook event pass undisturbed.
	pause = 30 * time.Millisecond
	// After worthCollecting bytes the next edit might not fit.
	worthCollecting = 8 << 20
)

func newCollector() *collector {
	c := new(collector)
	c.timer = time.AfterFunc(time.Hour, c.collect)
	c.timer.Stop()
	keepRoom(c)
	return c
}

func setRoom(room uint64) {
	live := max(measure("/gc/heap/live:bytes"), worthCollecting)
	debug.SetGCPercent(max(int(100*room/live), leastPercent))
}

// keepRoom sets the heap's room now, and again after most collections. Work that goes on
// and on, as a first run does, gets more.
func keepRoom(c *collector) {
	setRoom(min(max(editRoom, (measure("/gc/heap/allocs:bytes")-c.allocated.Load())/2), longRoom))
	runtime.AddCleanup(new(*int), keepRoom, c)
}

// busy notes the start of a check, and returns the function to call at its end.
func (c *collector) busy() (done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running++
	if c.timer.Stop() {
		setRoom(editRoom * 3 / 2) // the last check's garbage is still there, as in a fix
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.running--; c.running == 0 {
			c.timer.Reset(pause)
		}
	}
}

func (c *collector) collect() {
	c.collecting.Lock()
	defer c.collecting.Unlock()
	recent := measure("/gc/heap/allocs:bytes") - c.allocated.Load()
	if recent < worthCollecting {
		return
	}
	need := min(recent, c.last) // what the next check is likely to take
	// Twice, since what linters leave in a sync.Pool, such as gosec's SSA, takes two.
	runtime.GC()
	if measure("/memory/classes/heap/free:bytes") > need+need/2+worthCollecting {
		debug.FreeOSMemory()
	} else {
		runtime.GC()
	}
	setRoom(editRoom)
	c.allocated.Add(recent)
	c.last = recent
}

func measure(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
