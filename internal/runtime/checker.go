package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
	"github.com/hotlint/hotlint/internal/worker"
)

// maxQuarantined is how many linters may end a worker before the job fails as a whole.
const maxQuarantined = 4

// maxLessons bounds each kind of lesson.
const maxLessons = 1000

// lessons are what checkers have found out, for those of later calls.
type lessons struct {
	goSettings  stamp.Memo[goSettings] // by the target's key
	quarantines stamp.Memo[quarantine] // by jobKey
}

// quarantine is the linters that end a worker on one version of a job's code.
type quarantine struct {
	linters map[string]string // with the reasons
	code    source.Hash
}

func jobKey(t *target, job *api.Job) string {
	return fmt.Sprint(source.Sum(fmt.Append(nil, t.key(), job.Dirs, job.Files, job.Candidates, job.Query.Selection, job.Query.CompileOnly)))
}

// checker gets a job done although workers die.
type checker struct {
	pool     *pool
	lessons  *lessons
	layout   *layout
	deadline time.Time          // zero for none
	progress func(api.Progress) // may be nil
}

// check runs a job. The pool repeats it after one crash, which may have been
// anyone's doing. After a second, careful workers find the linters to leave out.
// They stay out until the code changes, since any edit may be what cures the crash.
func (c checker) check(ctx context.Context, t *target, job api.Job) (*api.Result, error) {
	key := jobKey(t, &job)
	if known, ok := c.lessons.quarantines.Get(key); ok {
		guarded := job
		guarded.Quarantine = known.linters
		result, err := c.attempt(ctx, t, guarded)
		if ctx.Err() != nil || err == nil && (result.Code == known.code || result.Code == source.Hash{}) { // the latter is still loading
			return result, err
		}
		c.lessons.quarantines.Forget(key)
	}
	result, err := c.attempt(ctx, t, job)
	if _, crashed := errors.AsType[*worker.CrashError](err); !crashed {
		return result, err
	}
	careful := *t
	careful.spec.Careful = true
	barred := map[string]string{}
	for range maxQuarantined + 1 {
		// A careful worker is this job's alone, so it cannot be left with pending work.
		running := ""
		watcher := checker{pool: c.pool, progress: func(p api.Progress) {
			if p.Linter != "" {
				running = p.Linter
			}
		}}
		job.Quarantine = maps.Clone(barred)
		result, err = watcher.attempt(ctx, &careful, job)
		if err == nil && len(barred) > 0 {
			c.lessons.quarantines.Put(key, quarantine{barred, result.Code}, maxLessons)
		}
		crash, crashed := errors.AsType[*worker.CrashError](err)
		if !crashed {
			return result, err
		}
		if running == "" || barred[running] != "" {
			break
		}
		barred[running] = fmt.Sprintf("it ended the worker process (%s); disable it, or exclude this code from it", crash.Cause)
	}
	return nil, fmt.Errorf("%w; `hotlint status` names the log that has the details", err)
}

func (c checker) attempt(ctx context.Context, t *target, job api.Job) (result *api.Result, err error) {
	err = c.pool.use(t, func(w *member) (err error) {
		if err := c.pool.admit(ctx, w); err != nil {
			return err
		}
		job := job // what was sent is never modified
		job.Query.Budget = 0
		if !c.deadline.IsZero() {
			job.Query.Budget = max(time.Until(c.deadline), time.Millisecond)
		}
		start := time.Now()
		result, err = worker.Call(ctx, w.Process, rpc.Check, &job, c.progress)
		if err != nil || !result.Skips(api.Pending) {
			c.pool.checked(w, time.Since(start))
		}
		return err
	})
	return result, err
}

// checkAsAsked runs a job for the query's platforms, or else the caller's.
func (c checker) checkAsAsked(ctx context.Context, t *target, job *api.Job) (*api.Result, error) {
	if len(job.Query.Platforms) > 0 {
		return c.checkPlatforms(ctx, t, job)
	}
	result, err := c.check(ctx, t, *job)
	if err == nil && job.Query.MindOtherBuilds {
		err = c.spareUsedElsewhere(ctx, t, job, result)
	}
	return result, err
}

// checkInAnyContext runs a job, then checks each named file that build
// constraints left out in a context that includes it.
func (c checker) checkInAnyContext(ctx context.Context, t *target, job *api.Job) (*api.Result, error) {
	result, err := c.checkAsAsked(ctx, t, job)
	if err != nil {
		return nil, err
	}
	var contexts []buildContext
	files := map[buildContext][]string{}
	result.Skipped = slices.DeleteFunc(result.Skipped, func(skip api.Skip) bool {
		if _, named := slices.BinarySearch(job.Files, skip.Path); !named || skip.Kind != api.Excluded {
			return false
		}
		m, err := c.matrix(ctx, t, job)
		if err != nil {
			return false
		}
		h, err := m.view.header(skip.Path)
		if err != nil {
			return false
		}
		found, ok := m.solve(&h)
		if ok {
			contexts, files[found] = appendNew(contexts, []buildContext{found}), append(files[found], skip.Path)
		}
		return ok
	})
	if len(contexts) == 0 {
		return result, nil
	}
	results := []*api.Result{result}
	for _, other := range contexts {
		extra := api.Job{Query: job.Query, Files: files[other], Script: other.script}
		extra.Query.Platforms = nil
		if result, err = c.checkAsAsked(ctx, other.apply(t), &extra); err == nil {
			results = append(results, result)
			continue
		}
		for _, file := range extra.Files {
			results = append(results, failure(file, err))
		}
	}
	return merge(results...), nil
}
