// Package lsp is hotlint's language server.
//
// Notifications are handled in order on the read loop, and each replaces the
// current [snapshot] of the editor's buffers. One [checker] for each directory
// with an open file inspects the newest snapshot, and its verdict counts only if
// that snapshot is still current. Requests run concurrently, each on the snapshot
// that it found on arrival. The server writes no file.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
)

// Config is what a server starts with.
type Config struct {
	Service api.Service
	Options api.Options
	// Dir stands in for the workspace folder if the client names none.
	Dir string
	// CompileErrors is the default of the setting of that name.
	CompileErrors bool
	Version       string
}

// ErrNoShutdown says that the client sent exit without shutdown. The protocol
// wants exit status 1 for that.
var ErrNoShutdown = errors.New("exit came before shutdown")

type server struct {
	Config
	ctx  context.Context // ends with the session
	end  context.CancelCauseFunc
	conn jsonrpc2.Conn

	foreign func() []string // the directories of code that is not the user's

	phase  phase  // the read loop's own
	client client // fixed by initialize, before any other goroutine starts

	mu       sync.Mutex // guards what follows, and the checkers' fields
	current  *snapshot
	checkers map[string]*checker // by directory
	board    board
	told     map[message]bool
	running  map[jsonrpc2.ID]context.CancelFunc // the requests being answered
	// changed is closed and replaced when current or a verdict changes, and with it the board.
	changed chan struct{}
}

// Serve speaks the Language Server Protocol until the client sends exit, its
// input ends, or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &server{
		Config:   config,
		ctx:      ctx,
		end:      end,
		conn:     jsonrpc2.NewConn(newStream(in, out, end), jsonrpc2.WithCodec(codec{})),
		foreign:  sync.OnceValue(func() []string { return foreignDirs(ctx, config.Options.Env) }),
		current:  &snapshot{documents: map[uri.URI]*document{}},
		checkers: map[string]*checker{},
		board:    newBoard(),
		told:     map[message]bool{},
		running:  map[jsonrpc2.ID]context.CancelFunc{},
		changed:  make(chan struct{}),
	}
	s.conn.Go(ctx, s.handle)
	<-ctx.Done()
	err := context.Cause(ctx)
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
