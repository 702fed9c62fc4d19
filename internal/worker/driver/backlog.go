package driver

import (
	"context"
	"log"
	"slices"
	"sync"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Backlog holds what edits leave for a pause, so that it is not on the way to
// their findings: confirming the results that were put together from earlier
// ones, storing results, and making one from disk fit to start an edit from. All drivers of a workspace share one, which
// therefore outlasts any of them. Its zero value is ready for use.
type Backlog struct {
	mu     sync.Mutex // guards chores
	chores []*chore   // the latest last
}

// chore is the last version of a package that was asked for. Its saved text and
// a client's unsaved text have one each.
type chore struct {
	driver  *Driver
	node    *node
	result  *result
	unsaved bool
}

func (b *Backlog) add(d *Driver, n *node, res *result) {
	c := &chore{driver: d, node: n, result: res, unsaved: slices.ContainsFunc(n.pkg.Files, func(f *workspace.File) bool { return !f.Verbatim })}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chores = append(slices.DeleteFunc(b.chores, func(old *chore) bool {
		return old.driver == d && old.unsaved == c.unsaved && old.node.pkg.ID == n.pkg.ID && old.node.pkg.Path == n.pkg.Path
	}), c)
}

func (b *Backlog) latest() *chore {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.chores) == 0 {
		return nil
	}
	return b.chores[len(b.chores)-1]
}

func (b *Backlog) remove(c *chore) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chores = slices.DeleteFunc(b.chores, func(other *chore) bool { return other == c })
}

// Empty reports whether there is nothing to do.
func (b *Backlog) Empty() bool { return b.latest() == nil }

// Work does the chores, on one core, until there are none or ctx ends. The one
// under way is then kept for the next call. Only one call may run at a time.
func (b *Backlog) Work(ctx context.Context, corrected func(*Difference)) {
	for c := b.latest(); c != nil && ctx.Err() == nil; c = b.latest() {
		difference, err := c.do(ctx)
		if difference != nil {
			corrected(difference)
		}
		if err != nil && ctx.Err() != nil {
			return
		}
		if err != nil {
			log.Printf("confirming the analysis of %s: %v", c.node.pkg.ID, err)
		}
		b.remove(c)
	}
}

func (c *chore) do(ctx context.Context) (*Difference, error) {
	tasks, proven := c.result.unproven(), c.result.proof != proof{}
	if proven {
		c.driver.save(c.node, c.result)
		tasks = c.node.linters
	}
	slot := c.driver.slot(c.node.pkg.ID)
	if proven && !c.result.lacksRecords() || !slot.holds(c.result) {
		return nil, nil
	}
	var linters []*Linter
	for _, t := range tasks {
		linters = append(linters, t.Linter)
	}
	r := c.driver.newRun(ctx, linters)
	r.analyzersAtOnce = 1
	if !proven {
		_, difference, err := r.confirm(c.node, c.result, tasks)
		return difference, err
	}
	recorded, err := r.analyse(c.node.copyApart(tasks), nil, c.result)
	if err == nil {
		recorded.proof = c.result.proof
		slot.replace(c.result, recorded)
	}
	return nil, err
}

// Flush stores the results that need no confirming.
func (b *Backlog) Flush() {
	b.mu.Lock()
	chores := slices.Clone(b.chores)
	b.mu.Unlock()
	for _, c := range chores {
		c.driver.save(c.node, c.result)
	}
}
