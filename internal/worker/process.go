package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/worker/spawn"
)

// Process is the parent's end of a worker.
type Process struct {
	child   *spawn.Child
	spec    api.Spec
	client  *rpc.Client
	output  *output
	dir     os.FileInfo   // the working directory, as it was at the start
	opened  chan struct{} // closed once the engine is made, or openErr is set
	openErr error
	state   *os.ProcessState // set before exited is closed
	exited  chan struct{}    // closed once the process and its scratch directory are gone
}

// CrashError says that a worker's process ended during a call.
type CrashError struct {
	Cause string // how it ended, and its last words
}

func (e *CrashError) Error() string { return "the worker process ended (" + e.Cause + ")" }

// Start runs a worker in spec.Dir, with goWork as its GOWORK, without waiting
// for it to be ready. What the worker prints goes to log.
func Start(spec api.Spec, environ []string, goWork string, log io.Writer) (*Process, error) {
	dir, err := os.Stat(spec.Dir)
	if err != nil {
		return nil, err
	}
	scratch, removeScratch, err := newScratch(cmp.Or(env.Getenv(environ, "TMPDIR"), os.TempDir()))
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a directory that you can write to", err)
	}
	spec.ScratchDir = scratch
	child, err := spawn.StartOrTakeSpare(spec.Plugins.Program, spec.Dir, (&exec.Cmd{Env: environ}).Environ()) // which keeps each name's last value
	if err != nil {
		removeScratch()
		return nil, fmt.Errorf("cannot start a worker: %w; if hotlint was moved or removed, start it again", err)
	}
	p := &Process{
		child: child, spec: spec, dir: dir,
		client: rpc.NewClient(pipes{in: child.Answers, out: child.Calls}),
		output: &output{log: log},
		opened: make(chan struct{}),
		exited: make(chan struct{}),
	}
	go p.reap(removeScratch)
	go func() {
		// With a TMPDIR of its own, nothing that it or its go commands leave outlives it.
		variables := map[string]string{"GOWORK": goWork, "PWD": spec.Dir, "TMPDIR": spec.ScratchDir}
		_, p.openErr = openMethod.Call(context.Background(), p.client, &opening{spec, variables}, nil)
		close(p.opened)
	}()
	return p, nil
}

// reap waits for the process, and kills it if it lingers after its stream has ended.
func (p *Process) reap(removeScratch func()) {
	go func() {
		<-p.client.Lost()
		select {
		case <-p.exited:
		case <-time.After(exitGrace + time.Second):
			p.child.KillGroup()
		}
	}()
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(p.output, p.child.Output) })
	removeLeftovers(filepath.Dir(p.spec.ScratchDir)) // while the worker starts
	p.state, _ = p.child.Wait()
	p.child.KillGroup()
	_ = p.child.Output.SetDeadline(time.Now().Add(time.Second)) // a child that left the group may hold it open
	copying.Wait()
	p.child.Output.Close()
	removeScratch()
	close(p.exited)
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.child.Pid }

// Usable reports whether a call has a chance: the process lives, its engine did
// not fail to open, and its directories were not deleted or replaced.
func (p *Process) Usable() bool {
	select {
	case <-p.client.Lost():
		return false
	default:
	}
	select {
	case <-p.opened:
		if p.openErr != nil {
			return false
		}
	default:
	}
	dir, err := os.Stat(p.spec.Dir)
	return err == nil && os.SameFile(dir, p.dir) && env.Exists(p.spec.ScratchDir)
}

// Stop lets the worker finish its disk cache writes, and waits until it is gone.
func (p *Process) Stop() {
	p.client.Close()
	<-p.exited
}

// Memory returns the size of the worker's heap, stacks and runtime, in bytes.
func (p *Process) Memory(ctx context.Context) (uint64, error) {
	size, err := memoryMethod.Call(ctx, p.client, &rpc.Nothing{}, nil)
	if err != nil {
		return 0, err
	}
	return *size, nil
}

// Call puts one of api.Worker's calls to a worker, once its engine is made. If the
// process does not live to answer, the error is a *CrashError.
func Call[Request, Result any](ctx context.Context, p *Process, method rpc.Method[Request, Result], req *Request, progress func(api.Progress)) (result *Result, err error) {
	select {
	case <-p.opened:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err = p.openErr; err == nil {
		result, err = method.Call(ctx, p.client, req, progress)
	}
	if errors.Is(err, rpc.ErrDisconnected) {
		<-p.exited
		cause := p.state.String()
		if words := p.output.lastWords(); words != "" {
			cause += ": " + words
		}
		return nil, &CrashError{Cause: cause}
	}
	return result, err
}
