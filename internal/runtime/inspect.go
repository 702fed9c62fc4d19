package runtime

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
)

// budgetGrace is how long past a budget to wait for a worker's own account of what is pending.
const budgetGrace = 250 * time.Millisecond

// quickShare is the most that a share takes if the disk cache has its dependencies.
const quickShare = time.Second

// inspection is one call to Inspect, with a goroutine for each of its plan's shares.
type inspection struct {
	checker checker       // that of each share, but for its progress
	turns   chan struct{} // holds a token for each share that is at work
	answers chan answer
	last    bool      // no worker is needed beyond its share
	first   sync.Once // for the share that ends first

	progress progressSum
	advanced chan struct{} // signals a change of progress; nil if nobody follows it
}

type answer struct {
	index  int
	result *api.Result
	err    error
}

// Inspect implements api.Service. The progress function runs on the caller's goroutine.
func (r *Runtime) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	if err := errors.Join(checkOptions(&req.Options), CheckRequest(req)); err != nil {
		return nil, err
	}
	if req.Query.Since != "" && !req.Query.CompileOnly {
		return r.inspectSince(ctx, req, progress)
	}
	deadline := deadlineOf(req)
	return r.carryOut(ctx, newPlan(&r.layout, req, r.storeDir), deadline, req.Last, progress)
}

// deadlineOf returns when a budget that starts now ends, or zero if there is none.
func deadlineOf(req *api.InspectRequest) time.Time {
	if req.Query.Budget <= 0 {
		return time.Time{}
	}
	return time.Now().Add(req.Query.Budget)
}

func (r *Runtime) carryOut(ctx context.Context, p *plan, deadline time.Time, last bool, progress func(api.Progress)) (*api.Result, error) {
	in := &inspection{
		checker: checker{pool: r.pool, lessons: &r.lessons, layout: &r.layout, deadline: deadline},
		turns:   make(chan struct{}, parallelShares()),
		answers: make(chan answer, len(p.shares)),
		last:    last && r.pool.settings.Private,
	}
	var overdue <-chan time.Time
	if !deadline.IsZero() {
		overdue = time.After(max(time.Until(deadline), 0) + budgetGrace)
	}
	if progress != nil {
		in.advanced = make(chan struct{}, 1)
	}

	if in.last {
		in.turns <- struct{}{} // see endShare
	}

	// Pending work outlives this call, unless the call fails or is cancelled.
	work, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	for i, s := range p.shares {
		running.Go(func() { in.run(work, i, s) })
	}
	go func() {
		running.Wait()
		cancel()
	}()
	results, err := in.collect(ctx, p.shares, overdue, progress)
	if err != nil {
		cancel()
		return nil, err
	}
	result := merge(append(results, &p.known)...)
	result.Unchecked = p.unchecked(result)
	return result, nil
}

// collect returns a result for each share, made up for those that fail or are overdue.
func (in *inspection) collect(ctx context.Context, shares []*share, overdue <-chan time.Time, progress func(api.Progress)) ([]*api.Result, error) {
	results := make([]*api.Result, len(shares))
	for left := len(shares); left > 0; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-in.advanced:
			progress(in.progress.total())
		case a := <-in.answers:
			if _, unusable := errors.AsType[*api.UsageError](a.err); unusable || errors.Is(a.err, ErrClosed) {
				return nil, a.err
			}
			results[a.index] = a.result
			if a.err != nil {
				results[a.index] = failure(shares[a.index].root, a.err)
			}
			left--
		case <-overdue:
			for i, s := range shares {
				if results[i] == nil {
					results[i] = &api.Result{Skipped: []api.Skip{{Path: s.root, Kind: api.Pending, Reason: "it is still loading; ask again"}}}
				}
			}
			left = 0
		}
	}
	return results, nil
}

func (in *inspection) run(ctx context.Context, index int, s *share) {
	select {
	case in.turns <- struct{}{}:
		defer func() { <-in.turns }()
	case <-ctx.Done():
		return
	}
	job, excluded := s.nesting.withoutExcluded(ctx, in.checker.pool, s.job)
	switch {
	case job == nil:
		in.answers <- answer{index: index, result: &api.Result{Files: excluded}}
		return
	case s.err != nil:
		in.answers <- answer{index: index, err: s.err}
		return
	}
	t := s.target.throughShim(ctx)
	if in.last {
		defer in.endShare(t, time.Now())
	}
	c := in.checker
	c.progress = in.reporter(index)
	result, err := c.checkInAnyContext(ctx, t, job)
	if err == nil {
		result.Files = append(result.Files, excluded...)
	}
	in.answers <- answer{index, result, err}
	if err == nil && result.Skips(api.Pending) {
		// The worker goes on by itself. Waiting for it keeps it from being retired
		// as idle, and keeps the shares that queue here from all loading at once.
		_, _ = c.unhurried().checkInAnyContext(ctx, t, job)
	}
}

// endShare lets a last inspection's workers go. Such an inspection holds one turn back
// unless its first share is quick: on an empty cache, workers side by side would each
// analyse the dependencies that they share, and hold them in memory.
func (in *inspection) endShare(t *target, began time.Time) {
	in.checker.pool.dismiss(t.spec.Dir)
	in.first.Do(func() {
		if time.Since(began) < quickShare {
			<-in.turns
		}
	})
}

// unhurried returns the checker for work that nobody waits for.
func (c checker) unhurried() checker {
	c.deadline, c.progress = time.Time{}, nil
	return c
}

func (in *inspection) reporter(index int) func(api.Progress) {
	if in.advanced == nil {
		return nil
	}
	return func(p api.Progress) {
		in.progress.set(index, p)
		select {
		case in.advanced <- struct{}{}:
		default:
		}
	}
}

// progressSum adds up the progress of numbered parts, from any goroutine.
type progressSum struct {
	mu    sync.Mutex // guards the rest
	parts map[int]api.Progress
	sum   api.Progress
}

// set returns the new total.
func (s *progressSum) set(part int, p api.Progress) api.Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.parts == nil {
		s.parts = map[int]api.Progress{}
	}
	s.sum.Done += p.Done - s.parts[part].Done
	s.sum.Total += p.Total - s.parts[part].Total
	s.parts[part] = p
	return s.sum
}

func (s *progressSum) total() api.Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sum
}
