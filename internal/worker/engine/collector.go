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

	collecting sync.Mutex
	// allocated is the process's total at the last collection of ours, and last
	// what was allocated between that and the one before.
	allocated, last atomic.Uint64
}

const (
	// The heap may grow by editRoom to longRoom between two collections, or by
	// largePercent if that is more, but never by more than mostRoom.
	editRoom     = 76 << 20
	longRoom     = 200 << 20
	mostRoom     = 400 << 20
	largePercent = 60
	// leastPercent keeps the collector's share of the time bounded on any heap.
	leastPercent = 20
	// pause lets the checks of one fix or hook event pass undisturbed.
	pause = 30 * time.Millisecond
	// After worthCollecting bytes the next edit might not fit.
	worthCollecting = 8 << 20
)

func newCollector() *collector {
	c := new(collector)
	c.timer = time.AfterFunc(time.Hour, c.collect)
	c.timer.Stop()
	c.keepRoom()
	return c
}

// setRoom allows for as much as the last check took, and for more while work goes
// on and on, as a first run does.
func (c *collector) setRoom(least uint64) {
	room := min(max(least, c.last.Load(), c.recent()/2), longRoom)
	live := max(measure("/gc/heap/live:bytes"), worthCollecting)
	debug.SetGCPercent(max(int(100*min(max(room, live*largePercent/100), mostRoom)/live), leastPercent))
}

// keepRoom sets the heap's room now, and again after most collections.
func (c *collector) keepRoom() {
	c.setRoom(editRoom)
	runtime.AddCleanup(new(*int), (*collector).keepRoom, c)
}

// recent returns how much was allocated since the last collection of ours.
func (c *collector) recent() uint64 { return measure("/gc/heap/allocs:bytes") - c.allocated.Load() }

// busy notes the start of a check, and returns the function to call at its end.
func (c *collector) busy() (done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running++
	if c.timer.Stop() {
		c.setRoom(editRoom * 3 / 2) // the last check's garbage is still there, as in a fix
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
	recent := c.recent()
	if recent < worthCollecting {
		return
	}
	need := min(recent, c.last.Load()) // what the next check is likely to take
	// Twice, since what linters leave in a sync.Pool, such as gosec's SSA, takes two.
	runtime.GC()
	if measure("/memory/classes/heap/free:bytes") > need+need/2+worthCollecting {
		debug.FreeOSMemory()
	} else {
		runtime.GC()
	}
	c.allocated.Add(recent)
	c.last.Store(recent)
	c.setRoom(editRoom)
}

func measure(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
