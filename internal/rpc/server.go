package rpc

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
)

// Handler answers one method.
type Handler struct {
	method string
	// read decodes a request and returns the work that answers it.
	read func(*gob.Decoder) (work, error)
}

type work func(context.Context, func(api.Progress)) (result any, err error)

// Handle answers the method with a function that reports no progress.
func (m Method[Request, Result]) Handle(f func(context.Context, *Request) (*Result, error)) Handler {
	return m.HandleWithProgress(func(ctx context.Context, req *Request, _ func(api.Progress)) (*Result, error) {
		return f(ctx, req)
	})
}

// HandleWithProgress answers the method. A report has been written to the stream
// by the time that the progress function returns, so it survives a crash.
func (m Method[Request, Result]) HandleWithProgress(f func(context.Context, *Request, func(api.Progress)) (*Result, error)) Handler {
	return Handler{method: string(m), read: func(in *gob.Decoder) (work, error) {
		req := new(Request)
		return func(ctx context.Context, progress func(api.Progress)) (any, error) {
			return f(ctx, req, progress)
		}, in.Decode(req)
	}}
}

// Serve answers calls, each on its own goroutine, until the stream ends. Then
// it closes the stream and cancels the calls, without waiting for them.
func Serve(ctx context.Context, stream io.ReadWriteCloser, handlers ...Handler) error {
	defer stream.Close()
	ctx, cancelAll := context.WithCancel(ctx)
	defer cancelAll()
	in, out := gob.NewDecoder(stream), newSender(stream)
	var running sync.Map // ID → context.CancelFunc
	end := func(id uint64) {
		if cancel, ok := running.LoadAndDelete(id); ok {
			cancel.(context.CancelFunc)()
		}
	}
	for {
		var h header
		if err := in.Decode(&h); err != nil {
			return err
		}
		if h.Kind == kindCancel {
			end(h.ID)
			continue
		}
		i := slices.IndexFunc(handlers, func(handler Handler) bool { return handler.method == h.Method })
		if i < 0 {
			return fmt.Errorf("unknown method %q", h.Method)
		}
		run, err := handlers[i].read(in)
		if err != nil {
			return err
		}
		callCtx, cancel := context.WithCancel(ctx)
		running.Store(h.ID, cancel)
		go func() {
			defer end(h.ID)
			result, err := run.guarded(callCtx, func(p api.Progress) {
				out.send(&header{Kind: kindProgress, ID: h.ID, Progress: p}, nil)
			})
			if err != nil {
				out.send(&header{Kind: kindFailure, ID: h.ID, Failure: failureOf(err)}, nil)
				return
			}
			out.send(&header{Kind: kindResult, ID: h.ID}, result)
		}()
	}
}

// guarded turns a panic into the call's error, and logs its stack.
func (w work) guarded(ctx context.Context, progress func(api.Progress)) (result any, err error) {
	defer func() {
		if p := recover(); p != nil {
			log.Printf("recovered from a panic: %v\n%s", p, debug.Stack())
			err = fmt.Errorf("hotlint failed: %v; `hotlint status` names the log that has the details", p)
		}
	}()
	return w(ctx, progress)
}
