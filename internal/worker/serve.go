// Package worker runs an api.Worker in a child process of hotlint's own binary, or
// of a custom build of it. Linters keep settings in globals, print and exit, so they
// get a process that can be thrown away, and calls travel over pipes that they
// cannot print to.
package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/metrics"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/worker/spawn"
)

// Command is the first argument of a process that is to call Serve.
const Command = spawn.Command

// exitGrace is how long a worker may take to finish its disk cache writes.
const exitGrace = 10 * time.Second

const (
	openMethod   rpc.Method[opening, rpc.Nothing] = "open"
	memoryMethod rpc.Method[rpc.Nothing, uint64]  = "memory"
)

// gitHookVariables are set by git for one run of a hook, in one directory. A
// worker outlives that run, and finds its repository from its own directory.
var gitHookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}

// opening is the first call to a worker.
type opening struct {
	Spec api.Spec
	// Variables are set once the process runs, so that it can be started before they are known.
	Variables map[string]string
}

// Engine is what a worker process serves.
type Engine interface {
	api.Worker
	Close()
}

// server holds the engine. The parent makes no other call until open has succeeded.
type server struct {
	Engine    // set before opened
	opened    atomic.Bool
	spec      atomic.Pointer[api.Spec]
	newEngine func(context.Context, api.Spec) (Engine, error)
}

// Serve is a worker process's main function; args are those that follow Command.
// It returns when the parent closes its pipes or dies.
func Serve(ctx context.Context, args []string, newEngine func(context.Context, api.Spec) (Engine, error)) error {
	stream, err := inheritedPipes(args)
	if err != nil {
		return err
	}
	s := &server{newEngine: newEngine}
	var engine api.Worker = s // whose methods look for the engine only when they are called
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_ = rpc.Serve(ctx, stream, // any end of the stream means the same
		openMethod.Handle(func(_ context.Context, req *opening) (*rpc.Nothing, error) {
			return &rpc.Nothing{}, s.open(ctx, req) // the engine outlives this call
		}),
		memoryMethod.Handle(memory),
		rpc.NextCorrection.Handle(func(ctx context.Context, _ *rpc.Nothing) (*api.Correction, error) {
			return engine.NextCorrection(ctx)
		}),
		rpc.Check.HandleWithProgress(engine.Check),
		rpc.Format.Handle(engine.Format),
		rpc.Linters.Handle(engine.Linters),
		rpc.Explain.Handle(engine.Explain),
	)
	cancel()
	s.cleanUp()
	return nil
}

func (s *server) open(ctx context.Context, req *opening) (err error) {
	s.spec.Store(&req.Spec)
	for name, value := range req.Variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	for _, name := range gitHookVariables {
		os.Unsetenv(name)
	}
	s.Engine, err = s.newEngine(ctx, req.Spec)
	s.opened.Store(err == nil)
	return err
}

// cleanUp does what the parent would, in case it was killed.
func (s *server) cleanUp() {
	if s.opened.Load() {
		closed := make(chan struct{})
		go func() {
			s.Close()
			close(closed)
		}()
		select {
		case <-closed:
		case <-time.After(exitGrace):
		}
	}
	if spec := s.spec.Load(); spec != nil {
		os.RemoveAll(spec.ScratchDir)
	}
}

// memory returns the bytes that Go holds and has not given back to the system.
func memory(context.Context, *rpc.Nothing) (*uint64, error) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return new(samples[0].Value.Uint64() - samples[1].Value.Uint64()), nil
}

// pipes joins one end of each of two pipes into a stream.
type pipes struct{ in, out *os.File }

func (p pipes) Read(b []byte) (int, error)  { return p.in.Read(b) }
func (p pipes) Write(b []byte) (int, error) { return p.out.Write(b) }
func (p pipes) Close() error                { return errors.Join(p.in.Close(), p.out.Close()) }

func inheritedPipes(descriptors []string) (pipes, error) {
	var files []*os.File
	for _, arg := range descriptors {
		if fd, err := strconv.ParseUint(arg, 10, 64); err == nil {
			files = append(files, spawn.Adopt(uintptr(fd)))
		}
	}
	if len(files) != 2 {
		return pipes{}, fmt.Errorf("hotlint starts %q itself; try `hotlint check`", Command)
	}
	return pipes{in: files[0], out: files[1]}, nil
}
