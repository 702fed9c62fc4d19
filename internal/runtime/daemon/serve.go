package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/runtime/daemon/launch"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
)

// Command is the first argument of a process that is to call Serve.
const Command = launch.Command

// watchInterval is how often the daemon asks whether it is still wanted.
const watchInterval = time.Second

const (
	helloMethod  rpc.Method[rpc.Nothing, int]         = "hello"
	statusMethod rpc.Method[rpc.Nothing, Status]      = "status"
	stopMethod   rpc.Method[rpc.Nothing, rpc.Nothing] = "stop"
)

type server struct {
	runtime     *runtime.Runtime
	commandLine CommandLine
	settings    runtime.Settings
	stateDir    string
	socket      string
	bound       os.FileInfo // the socket's file, or nil if it was gone at once
	started     time.Time
	stop        context.CancelCauseFunc

	mu       sync.Mutex // guards the fields below
	calls    int
	lastUsed time.Time
	leaving  bool
}

// Serve is the daemon's main function; args are those that follow Command. It
// returns when the daemon is told to stop or is no longer wanted, and its workers are gone.
func Serve(ctx context.Context, args []string, commandLine CommandLine) error {
	inherited := os.NewFile(launch.ListenerFD, "socket")
	listener, err := net.FileListener(inherited)
	if err != nil || len(args) != 1 {
		return fmt.Errorf("hotlint starts %q itself; try `hotlint check`", Command)
	}
	inherited.Close()
	settings, err := readSettings(args[0], os.Environ())
	if err != nil {
		return err
	}
	log.SetOutput(settings.Log)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{
		runtime: runtime.New(settings), settings: settings, stateDir: args[0], commandLine: commandLine,
		socket: listener.Addr().String(), started: time.Now(), lastUsed: time.Now(), stop: stop,
	}
	s.bound, _ = os.Stat(s.socket)
	log.Printf("daemon %d listens on %s", os.Getpid(), s.socket)
	go s.accept(context.WithoutCancel(ctx), listener)
	s.watch(ctx)
	log.Printf("daemon %d stops: %v", os.Getpid(), context.Cause(ctx))

	// Nobody replaces a socket that still listens, so this cannot remove a successor's.
	if s.ownsSocket() {
		os.Remove(s.socket)
	}
	listener.Close()
	s.runtime.Close()
	return nil
}

func (s *server) accept(ctx context.Context, listener net.Listener) {
	for {
		stream, err := listener.Accept()
		if err != nil {
			s.stop(err)
			return
		}
		go s.converse(ctx, stream)
	}
}

func (s *server) converse(ctx context.Context, stream net.Conn) {
	defer stream.Close()
	var speaks [1]byte
	if _, err := io.ReadFull(stream, speaks[:]); err != nil {
		return
	}
	if speaks[0] == launch.SpeaksRelay {
		s.runForwarded(ctx, stream)
		return
	}
	_ = rpc.Serve(ctx, stream, // any end of the stream means the same
		helloMethod.Handle(func(context.Context, *rpc.Nothing) (*int, error) { return new(os.Getpid()), nil }),
		statusMethod.Handle(s.status),
		stopMethod.Handle(func(context.Context, *rpc.Nothing) (*rpc.Nothing, error) {
			s.stop(errors.New("it was told to"))
			return &rpc.Nothing{}, nil
		}),
		rpc.Inspect.HandleWithProgress(func(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
			defer s.busy()()
			return s.runtime.Inspect(ctx, req, progress)
		}),
		rpc.Format.Handle(counted(s, s.runtime.Format)),
		rpc.Linters.Handle(counted(s, s.runtime.Linters)),
		rpc.Explain.Handle(counted(s, s.runtime.Explain)),
		rpc.AwaitCorrections.Handle(s.runtime.AwaitCorrections), // not counted: it waits for as long as an editor is open
	)
}

func counted[Request, Result any](s *server, f func(context.Context, *Request) (*Result, error)) func(context.Context, *Request) (*Result, error) {
	return func(ctx context.Context, req *Request) (*Result, error) {
		defer s.busy()()
		return f(ctx, req)
	}
}

// busy keeps the daemon from leaving until done is called. If it is too late
// for that, it waits for the process to end, which sends the client to a new daemon.
func (s *server) busy() (done func()) {
	count := func(n int) (leaving bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls, s.lastUsed = s.calls+n, time.Now()
		return s.leaving
	}
	if count(1) {
		select {}
	}
	return func() { count(-1) }
}

// watch returns once ctx is done, which it brings about if the daemon is not wanted.
func (s *server) watch(ctx context.Context) {
	for tick := time.Tick(watchInterval); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-tick:
		}
		current, _ := place.Socket(s.stateDir)
		s.mu.Lock()
		switch {
		case s.calls > 0:
		case time.Since(s.lastUsed) >= s.settings.Idle:
			s.stop(errors.New("it is idle"))
		case current != s.socket:
			s.stop(errors.New("its program was replaced or removed"))
		case !s.ownsSocket():
			s.stop(errors.New("its socket was removed"))
		}
		s.leaving = ctx.Err() != nil
		s.mu.Unlock()
	}
}

func (s *server) ownsSocket() bool {
	info, err := os.Stat(s.socket)
	return err == nil && s.bound != nil && os.SameFile(info, s.bound)
}
