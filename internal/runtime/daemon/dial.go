package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hotlint/hotlint/internal/rpc"
	"github.com/hotlint/hotlint/internal/runtime/daemon/launch"
)

// patience is how long a daemon may take to start and to greet a client.
const patience = 10 * time.Second

func dialOrStart(ctx context.Context, environ []string) (conn *rpc.Client, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range maxAttempts {
		var stream *os.File
		if stream, err = launch.Connect(StateDir(environ), environ); err != nil {
			break
		}
		if conn, _, err = greet(ctx, stream); !errors.Is(err, rpc.ErrDisconnected) { // or it was just leaving
			break
		}
	}
	return conn, err
}

// greet waits for a daemon to tell its process ID.
func greet(ctx context.Context, stream *os.File) (*rpc.Client, int, error) {
	_, _ = stream.Write([]byte{launch.SpeaksRPC}) // if it fails, so does the call
	conn := rpc.NewClient(stream)
	pid, err := helloMethod.Call(ctx, conn, &rpc.Nothing{}, nil)
	if err != nil {
		conn.Close()
		return nil, 0, fmt.Errorf("the daemon at %s does not answer: %w", stream.Name(), err)
	}
	return conn, *pid, nil
}
