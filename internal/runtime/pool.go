package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"maps"
	goruntime "runtime"
	"slices"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/worker"
)

const (
	// maxWorkers bounds the processes kept, however small they are.
	maxWorkers = 24
	// maxStale is how often a call follows files that keep changing, as in a branch switch.
	maxStale = 5
	// keptTimings is how many of a worker's last checks Workers reports.
	keptTimings = 5
	// measureDelay keeps the question about memory out of the way of a burst of calls.
	measureDelay = 100 * time.Millisecond
)

// ErrClosed is the answer of a Runtime that was closed before it could finish.
var ErrClosed = errors.New("hotlint is stopping; try again")

// parallelShares is how many workers one inspection keeps at work. Each uses
// every core while it loads, so more would cost memory and gain little.
func parallelShares() int { return max(2, goruntime.GOMAXPROCS(0)/4) }

// Settings configure a Runtime.
type Settings struct {
	StoreDir  string     // the disk cache; empty means none
	CustomDir custom.Dir // the builds with plugins; empty means none
	Log       io.Writer  // gets what workers print, and why they end
	// Memory is the budget for all workers together, in bytes.
	Memory uint64
	// Idle is how long an unused worker lives.
	Idle time.Duration
	// Private says that the Runtime has one caller, and ends with it.
	Private bool
}

// pool owns the worker processes.
type pool struct {
	settings Settings
	log      *log.Logger
	// loading holds a token for each worker in its first check. There is one more
	// than an inspection can take, so that a large one does not hold up a small one.
	loading chan struct{}
	living  sync.WaitGroup // counts the processes

	corrections *corrections

	mu      sync.Mutex         // guards the fields below, and those of each member
	current map[string]*member // those that take new calls, by their target's key
	all     map[*member]bool   // those too that only finish their calls
	closed  bool
}

// member is a worker in the pool.
type member struct {
	*worker.Process
	key    string
	status WorkerStatus
	upkeep *time.Timer // calls pool.tend
	// firstMemory is its size when first measured after a check.
	firstMemory uint64

	queue    sync.Once
	admitted chan struct{} // closed once it may start loading
	loaded   chan struct{} // closed, by markLoaded, once it no longer counts as loading
	// markLoaded may be called many times.
	markLoaded func()
}

// WorkerStatus describes one worker.
type WorkerStatus struct {
	PID      int
	Spec     api.Spec
	Port     string // GOOS/GOARCH, as far as its environment sets them
	Memory   uint64 // in bytes
	Calls    int    // under way
	LastUsed time.Time
	Timings  []time.Duration // of its last checks, the latest last
	// Corrections counts the answers that it has taken back.
	Corrections int
}

func newPool(settings Settings) *pool {
	return &pool{
		settings: settings,
		log:      log.New(settings.Log, "", log.LstdFlags),
		loading:  make(chan struct{}, parallelShares()+1),
		current:  map[string]*member{},
		all:      map[*member]bool{},

		corrections: newCorrections(),
	}
}

// use calls f with the target's worker, and again with a new one if that one
// proves stale or, once, if it crashes. A careful worker serves one call alone.
func (p *pool) use(t *target, f func(*member) error) error {
	mayCrash := !t.spec.Careful
	for stale := 0; ; {
		w, err := p.acquire(t)
		if err != nil {
			return err
		}
		err = f(w)
		_, crashed := errors.AsType[*worker.CrashError](err)
		switch closed := p.release(w, err); {
		case closed && crashed:
			return ErrClosed
		case crashed && mayCrash:
			mayCrash = false
		case !errors.Is(err, api.ErrStale):
			return err
		case stale == maxStale:
			return errors.New("the config or the module's files keep changing; try again when they have settled")
		default:
			stale++
		}
	}
}

// askWorker is for the calls that load no packages, and so need not queue.
func askWorker[Request, Result any](ctx context.Context, workers *pool, t *target, method rpc.Method[Request, Result], req *Request) (result *Result, err error) {
	err = workers.use(t.throughShim(ctx), func(w *member) (err error) {
		result, err = worker.Call(ctx, w.Process, method, req, nil)
		return err
	})
	return result, err
}

func (p *pool) acquire(t *target) (*member, error) {
	key := t.key()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	w := p.current[key]
	if w != nil && !w.Usable() {
		p.retire(w, "it has ended, or its directory is gone")
		w = nil
	}
	if w != nil && w.status.Spec.Plugins != t.spec.Plugins {
		p.retire(w, "its plugins have changed")
		w = nil
	}
	if w == nil {
		process, err := worker.Start(t.spec, t.environ, t.goWork, p.settings.Log)
		if err != nil {
			return nil, err
		}
		w = p.enrol(process, t, key)
	}
	w.status.Calls++
	w.status.LastUsed = time.Now()
	return w, nil
}

// enrol adds a new worker. The caller holds mu.
func (p *pool) enrol(process *worker.Process, t *target, key string) *member {
	w := &member{Process: process, key: key, admitted: make(chan struct{}), loaded: make(chan struct{})}
	w.markLoaded = sync.OnceFunc(func() { close(w.loaded) })
	w.status = WorkerStatus{PID: process.PID(), Spec: t.spec}
	if goos, goarch := env.Getenv(t.environ, "GOOS"), env.Getenv(t.environ, "GOARCH"); goos+goarch != "" {
		w.status.Port = cmp.Or(goos, goruntime.GOOS) + "/" + cmp.Or(goarch, goruntime.GOARCH)
	}
	w.upkeep = time.AfterFunc(p.settings.Idle, func() { p.tend(w) })
	go p.collectCorrections(w)
	p.living.Add(1)
	p.all[w] = true
	if !t.spec.Careful {
		p.current[key] = w
	}
	p.log.Printf("worker %d serves %s", w.PID(), t.spec.Dir)
	return w
}

// release ends a call that came to err, and reports whether the pool is closed.
func (p *pool) release(w *member, err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.status.Calls--
	w.status.LastUsed = time.Now()
	_, crashed := errors.AsType[*worker.CrashError](err)
	switch {
	case crashed || errors.Is(err, api.ErrStale):
		p.retire(w, err.Error())
	case p.current[w.key] != w:
		p.retire(w, "its last call is done")
	default:
		w.upkeep.Reset(measureDelay)
	}
	return p.closed
}

// retire gives a worker no more calls, and stops it once it has none. The caller holds mu.
func (p *pool) retire(w *member, why string) {
	if p.current[w.key] == w {
		delete(p.current, w.key)
	}
	if !p.all[w] || w.status.Calls > 0 && !p.closed {
		return
	}
	delete(p.all, w)
	w.upkeep.Stop()
	w.markLoaded()
	p.log.Printf("worker %d stops: %s", w.PID(), why)
	go func() {
		defer p.living.Done()
		w.Stop()
	}()
}

// dismiss retires the workers of a module that have no calls, and waits until they are gone.
func (p *pool) dismiss(root string) {
	var done []*member
	p.mu.Lock()
	for _, w := range p.current {
		if w.status.Spec.Dir == root && w.status.Calls == 0 {
			done = append(done, w)
			p.retire(w, "its work is done")
		}
	}
	p.mu.Unlock()
	for _, w := range done {
		w.Stop()
	}
}

// admit waits until a worker may check. Only its first check has to queue.
func (p *pool) admit(ctx context.Context, w *member) error {
	w.queue.Do(func() {
		go func() {
			p.loading <- struct{}{}
			close(w.admitted)
			<-w.loaded
			<-p.loading
		}()
	})
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
		w.markLoaded()
		return ctx.Err()
	}
}

// checked records a check that left nothing pending.
func (p *pool) checked(w *member, took time.Duration) {
	w.markLoaded()
	p.mu.Lock()
	defer p.mu.Unlock()
	timings := w.status.Timings
	w.status.Timings = slices.Concat(timings[max(0, len(timings)-keptTimings+1):], []time.Duration{took})
}

// tend runs shortly after a worker's calls, and when it has been idle for long.
func (p *pool) tend(w *member) {
	memory, err := w.Memory(context.Background())
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current[w.key] != w {
		return
	}
	w.status.Memory = memory
	if w.firstMemory == 0 && len(w.status.Timings) > 0 {
		w.firstMemory = memory
	}
	idle := time.Since(w.status.LastUsed)
	switch {
	case err != nil || !w.Usable():
		p.retire(w, "it has ended, or its directory is gone")
	case w.status.Calls > 0:
		w.upkeep.Reset(p.settings.Idle)
	case idle >= p.settings.Idle:
		p.retire(w, "it is idle")
	case memory > p.settings.Memory/2 && w.firstMemory > 0 && memory > 2*w.firstMemory:
		// One that is large from the start has a large module, and a new one would be no smaller.
		p.retire(w, fmt.Sprintf("it has grown from %d MB to %d MB", w.firstMemory>>20, memory>>20))
	default:
		w.upkeep.Reset(p.settings.Idle - idle)
	}
	p.evict()
}

// evict retires the least recently used workers that exceed the budget, but
// never the most recently used one. The caller holds mu.
func (p *pool) evict() {
	var memory uint64
	for i, w := range byRecency(maps.Values(p.current)) {
		memory += w.status.Memory
		if i > 0 && w.status.Calls == 0 && (memory > p.settings.Memory || i >= maxWorkers) {
			p.retire(w, "others need its memory")
		}
	}
}

func byRecency(members iter.Seq[*member]) []*member {
	return slices.SortedFunc(members, func(a, b *member) int { return b.status.LastUsed.Compare(a.status.LastUsed) })
}

func (p *pool) status() []WorkerStatus {
	p.mu.Lock()
	members := byRecency(maps.Keys(p.all))
	statuses := make([]WorkerStatus, len(members))
	for i, w := range members {
		statuses[i] = w.status
	}
	p.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for i, w := range members {
		if memory, err := w.Memory(ctx); err == nil {
			statuses[i].Memory = memory
		}
	}
	return statuses
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	for w := range p.all {
		p.retire(w, "hotlint is stopping")
	}
	p.mu.Unlock()
	p.living.Wait()
}

// collectCorrections runs until a worker's process ends. It does not acquire the
// worker, which therefore ages and retires as if nobody were waiting.
func (p *pool) collectCorrections(w *member) {
	for {
		correction, err := worker.Call(context.Background(), w.Process, rpc.NextCorrection, &rpc.Nothing{}, nil)
		if err != nil {
			return
		}
		p.mu.Lock()
		w.status.Corrections++
		p.mu.Unlock()
		p.corrections.add(correction.Dir)
	}
}
