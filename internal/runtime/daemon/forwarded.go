package daemon

import (
	"bufio"
	"context"
	"io"
	"log"
	"runtime/debug"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/daemon/relay"
)

// CommandLine carries out a user's command line and returns its exit status.
type CommandLine func(ctx context.Context, e *env.Env, args []string, connect api.Connector) int

// runForwarded runs a command for the early client. If it returns without having
// sent the exit status, the client runs the command itself.
func (s *server) runForwarded(ctx context.Context, conn io.ReadWriter) {
	defer func() {
		if p := recover(); p != nil {
			log.Printf("recovered from a panic: %v\n%s", p, debug.Stack())
		}
	}()
	frames := bufio.NewReader(conn)
	e, args, err := readInvocation(frames)
	if err != nil {
		return
	}
	defer s.busy()()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	input := &remoteInput{conn: conn, chunks: make(chan []byte, 1)}
	go func() {
		defer cancel() // the client has gone
		input.receive(frames)
	}()
	e.Stdin, e.Stdout, e.Stderr = input, remoteOutput{conn, relay.Stdout}, remoteOutput{conn, relay.Stderr}
	if _, err := conn.Write(relay.Append(nil, relay.Accepted, "")); err != nil {
		return
	}
	status := s.commandLine(ctx, e, args, func(_ context.Context, environ []string) (api.Service, func(), error) {
		_, err := readSettings(s.stateDir, environ) // so that a mistake is one whether or not a daemon runs
		return s.runtime, func() {}, err
	})
	if status != env.Declined {
		_, _ = conn.Write(relay.Append(nil, relay.Exit, []byte{byte(status)}))
	}
}

func readInvocation(frames io.Reader) (e *env.Env, args []string, err error) {
	e = &env.Env{Forwarded: true}
	for {
		kind, data, err := relay.Next(frames)
		if err != nil {
			return nil, nil, err
		}
		switch kind {
		case relay.Argument:
			args = append(args, string(data))
		case relay.Variable:
			e.Environ = append(e.Environ, string(data))
		case relay.StdoutTerminal:
			e.Terminal = true
		case relay.StderrTerminal:
			e.StderrTerminal = true
		case relay.Run:
			e.Dir, e.Environ = env.Resolve(string(data), "."), slices.Clip(e.Environ)
			return e, args, nil
		}
	}
}

// remoteInput reads the client's standard input, and no more of it than is asked
// for: in a shell's loop, the rest belongs to the next command.
type remoteInput struct {
	conn   io.Writer
	chunks chan []byte // closed when the client has gone
	unread []byte
}

func (r *remoteInput) receive(frames io.Reader) {
	defer close(r.chunks)
	for {
		_, data, err := relay.Next(frames)
		if err != nil {
			return
		}
		r.chunks <- data
	}
}

func (r *remoteInput) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		if _, err := r.conn.Write(relay.Append(nil, relay.Read, "")); err != nil {
			return 0, err
		}
		chunk, ok := <-r.chunks
		if !ok {
			return 0, io.ErrUnexpectedEOF
		}
		if len(chunk) == 0 {
			return 0, io.EOF
		}
		r.unread = chunk
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// remoteOutput writes to one of the client's streams.
type remoteOutput struct {
	conn io.Writer
	kind relay.Kind
}

func (w remoteOutput) Write(p []byte) (int, error) {
	for chunk := range slices.Chunk(p, relay.MaxData) {
		if _, err := w.conn.Write(relay.Append(nil, w.kind, chunk)); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}
