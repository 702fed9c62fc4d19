package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/runtime/daemon/launch"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
)

// Status describes a running daemon.
type Status struct {
	PID     int
	Socket  string
	Started time.Time
	Memory  uint64 // the workers' budget, in bytes
	Workers []runtime.WorkerStatus
}

func (s *server) status(context.Context, *rpc.Nothing) (*Status, error) {
	return &Status{PID: os.Getpid(), Socket: s.socket, Started: s.started, Memory: s.settings.Memory, Workers: s.runtime.Workers()}, nil
}

// List describes the daemons of the caller's state directory, whatever their build.
func List(ctx context.Context, environ []string) (daemons []*Status, err error) {
	err = forEach(ctx, environ, func(ctx context.Context, conn *rpc.Client, _ int) error {
		status, err := statusMethod.Call(ctx, conn, &rpc.Nothing{}, nil)
		if err == nil {
			daemons = append(daemons, status)
		}
		return err
	})
	return daemons, err
}

// Stop ends the daemons that List would describe, waits until they and their
// workers are gone, and returns their process IDs.
func Stop(ctx context.Context, environ []string) (stopped []int, err error) {
	err = forEach(ctx, environ, func(ctx context.Context, conn *rpc.Client, pid int) error {
		_, _ = stopMethod.Call(ctx, conn, &rpc.Nothing{}, nil) // it may be gone before it can answer
		select {
		case <-conn.Lost():
			stopped = append(stopped, pid)
			return nil
		case <-ctx.Done():
			return fmt.Errorf("daemon %d has not stopped; end it with `kill -9 %[1]d`", pid)
		}
	})
	return stopped, err
}

type daemonFunc func(ctx context.Context, conn *rpc.Client, pid int) error

func forEach(ctx context.Context, environ []string, f daemonFunc) error {
	dir, prefix := place.Sockets(StateDir(environ))
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil // there is no such directory, so there is no daemon
	}
	if err := place.CheckPrivate(dir); err != nil {
		return err
	}
	var errs []error
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || entry.Type() != fs.ModeSocket {
			continue
		}
		err := visit(ctx, filepath.Join(dir, entry.Name()), f)
		if !errors.Is(err, launch.ErrNoDaemon) && !errors.Is(err, rpc.ErrDisconnected) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func visit(ctx context.Context, socket string, f daemonFunc) error {
	stream, err := launch.Dial(socket)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	conn, pid, err := greet(ctx, stream)
	if err != nil {
		return err
	}
	defer conn.Close()
	return f(ctx, conn, pid)
}
