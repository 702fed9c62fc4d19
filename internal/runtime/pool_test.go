package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker"
	"github.com/hotlint/hotlint/test/testenv"
)

// The tests here run this test binary as the worker, with a puppet for an engine.
// Those in test/faults use the real one.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == worker.Command {
		err := worker.Serve(context.Background(), os.Args[2:], func(context.Context, api.Spec) (worker.Engine, error) { return &puppet{}, nil })
		if err != nil {
			panic(err)
		}
		return
	}
	m.Run()
}

// puppet does what a job's NewFromRev says, and tells its process ID as a notice.
type puppet struct {
	api.Worker
	ballast []byte
}

func (p *puppet) Close() { _ = os.WriteFile("closed", nil, 0o666) }

func (p *puppet) Check(ctx context.Context, job *api.Job, progress func(api.Progress)) (*api.Result, error) {
	switch job.Query.NewFromRev {
	case "grow":
		if p.ballast == nil {
			p.ballast = make([]byte, 200<<20)
		}
	case "stale":
		return nil, api.ErrStale
	case "crash":
		fmt.Println("last words")
		os.Exit(3)
	case "pend":
		if job.Query.Budget > 0 {
			return &api.Result{Skipped: []api.Skip{{Path: job.Dirs[0], Kind: api.Pending}}}, nil
		}
	case "wait":
		progress(api.Progress{Total: 1})
		for !isFile("proceed") && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		_ = os.WriteFile(fmt.Sprint("waited, error ", ctx.Err()), nil, 0o666)
	}
	return &api.Result{Files: []string{job.Dirs[0] + "/x.go"}, Notices: []string{fmt.Sprint(os.Getpid())}}, nil
}

func newRuntime(t *testing.T, memory uint64, idle time.Duration) *Runtime {
	r := New(Settings{Log: io.Discard, Memory: memory, Idle: idle})
	t.Cleanup(r.Close)
	return r
}

func newModule(t *testing.T) string {
	return testenv.Module(t, "-- go.mod --\nmodule m\n-- x.go --\n")
}

func request(dir, behaviour string) *api.InspectRequest {
	return &api.InspectRequest{Paths: []string{dir}, Options: api.Options{Env: os.Environ()}, Query: api.Query{NewFromRev: behaviour}}
}

func inspect(t *testing.T, r *Runtime, req *api.InspectRequest) *api.Result {
	t.Helper()
	result, err := r.Inspect(t.Context(), req, nil)
	testenv.Check(t, err)
	return result
}

func awaitWorkers(t *testing.T, r *Runtime, dirs ...string) {
	t.Helper()
	testenv.Await(t, fmt.Sprint("workers for just ", dirs), func() bool {
		return slices.EqualFunc(r.Workers(), dirs, func(w WorkerStatus, dir string) bool { return w.Spec.Dir == dir })
	})
}

func TestLeastRecentlyUsedWorkerMakesRoom(t *testing.T) {
	a, b, c := newModule(t), newModule(t), newModule(t)
	r := newRuntime(t, 500<<20, time.Hour)
	for _, dir := range []string{a, b, a, c} {
		inspect(t, r, request(dir, "grow"))
	}
	awaitWorkers(t, r, c, a)
	testenv.Await(t, "b's worker to close its engine", func() bool { return isFile(filepath.Join(b, "closed")) })
}

func TestLastCallLetsWorkersGoUnlessOthersShareThem(t *testing.T) {
	a, b := newModule(t), newModule(t)
	last := request(a, "")
	last.Last = true
	for private, kept := range map[bool][]string{true: {b}, false: {a, b}} {
		r := New(Settings{Log: io.Discard, Memory: 1 << 30, Idle: time.Hour, Private: private})
		t.Cleanup(r.Close)
		inspect(t, r, request(b, ""))
		inspect(t, r, last)
		awaitWorkers(t, r, kept...)
	}
}

func TestWorkerIsReplacedForGrowingButNotForBeingLarge(t *testing.T) {
	dir := newModule(t)
	r := newRuntime(t, 100<<20, time.Hour)
	measured := func() bool {
		r.pool.mu.Lock()
		defer r.pool.mu.Unlock()
		for w := range r.pool.all {
			return w.firstMemory > 0
		}
		return false
	}
	inspect(t, r, request(dir, ""))
	testenv.Await(t, "a measurement", measured)
	inspect(t, r, request(dir, "grow"))
	awaitWorkers(t, r)

	large := inspect(t, r, request(dir, "grow")).Notices
	testenv.Await(t, "a measurement", measured)
	if again := inspect(t, r, request(dir, "")).Notices; !slices.Equal(again, large) {
		t.Errorf("worker %s was replaced by %s", large, again)
	}
}

func TestIdleWorkerStops(t *testing.T) {
	dir := newModule(t)
	r := newRuntime(t, 1<<30, 200*time.Millisecond)
	inspect(t, r, request(dir, ""))
	awaitWorkers(t, r)
}

func TestHopelessWorkerFailsOnlyItsShare(t *testing.T) {
	dir := newModule(t)
	r := newRuntime(t, 1<<30, time.Hour)
	for behaviour, want := range map[string]string{"stale": "keep changing", "crash": "exit status 3: last words"} {
		result := inspect(t, r, request(dir, behaviour))
		if len(result.Skipped) != 1 || result.Skipped[0].Kind != api.Failed || !strings.Contains(result.Skipped[0].Reason, want) || len(result.Unchecked) != 1 {
			t.Errorf("%s: got %+v", behaviour, result)
		}
	}
	awaitWorkers(t, r)
}

func TestCancellationReachesTheWorkerAndSparesIt(t *testing.T) {
	dir := newModule(t)
	r := newRuntime(t, 1<<30, time.Hour)
	before := inspect(t, r, request(dir, "")).Notices
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := r.Inspect(ctx, request(dir, "wait"), func(api.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testenv.Await(t, "the cancellation", func() bool { return isFile(filepath.Join(dir, "waited, error context canceled")) })
	if after := inspect(t, r, request(dir, "")).Notices; !slices.Equal(after, before) {
		t.Errorf("worker %s was replaced by %s", before, after)
	}
}

func TestWorkGoesOnPastTheBudgetAndHoldsUpNoOtherModule(t *testing.T) {
	slow, quick := []string{newModule(t), newModule(t), newModule(t), newModule(t)}, newModule(t)
	r := newRuntime(t, 1<<30, time.Hour)
	req := request("", "wait")
	req.Paths, req.Query.Budget = slow, time.Millisecond
	ctx, cancel := context.WithCancel(t.Context())
	result, err := r.Inspect(ctx, req, nil)
	cancel()
	testenv.Check(t, err)
	if len(result.Skipped) != len(slow) || result.Skipped[0].Kind != api.Pending || len(result.Unchecked) > 0 {
		t.Errorf("got %+v", result)
	}
	if n := len(r.Workers()); n > parallelShares() {
		t.Errorf("%d workers load at once", n)
	}
	if result := inspect(t, r, request(quick, "")); len(result.Files) != 1 {
		t.Errorf("got %+v", result)
	}
	for _, dir := range slow {
		testenv.WriteFile(t, filepath.Join(dir, "proceed"), "")
	}
	for _, dir := range slow {
		testenv.Await(t, "the pending work", func() bool { return isFile(filepath.Join(dir, "waited, error <nil>")) })
	}
}

func TestPendingBuildsLetTheOthersLoad(t *testing.T) {
	r, req := newRuntime(t, 1<<30, time.Hour), request(newModule(t), "pend")
	for i := range cap(r.pool.loading) + 1 {
		req.Query.Platforms = append(req.Query.Platforms, fmt.Sprint("linux+tag", i))
	}
	req.Query.Budget = time.Millisecond
	inspect(t, r, req)
	testenv.Await(t, "a whole check of each build", func() bool {
		workers := r.Workers()
		return len(workers) == len(req.Query.Platforms) && !slices.ContainsFunc(workers, func(w WorkerStatus) bool { return len(w.Timings) == 0 })
	})
}

// BenchmarkInspect measures what the runtime adds to a warm worker's own time.
func BenchmarkInspect(b *testing.B) {
	dir := testenv.Module(b, "-- go.mod --\nmodule m\n-- x.go --\n")
	for i := range 2000 {
		testenv.WriteFile(b, fmt.Sprintf("%s/%d/%d/x.go", dir, i/50, i), "")
	}
	time.Sleep(2 * time.Second) // until the listings can be trusted
	r := New(Settings{Log: io.Discard, Memory: 1 << 30, Idle: time.Hour})
	defer r.Close()
	for name, recursive := range map[string]bool{"package": false, "2000 packages": true} {
		b.Run(name, func(b *testing.B) {
			req := request(dir, "")
			req.Recursive = recursive
			for b.Loop() {
				_, err := r.Inspect(b.Context(), req, nil)
				testenv.Check(b, err)
			}
		})
	}
}
