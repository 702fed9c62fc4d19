package rpc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
)

// ErrDisconnected says that the stream ended before a call was answered.
var ErrDisconnected = errors.New("the connection was lost")

// Client is the calling end of a stream. It is safe for concurrent use.
type Client struct {
	out  *sender
	lost chan struct{} // closed when the stream has ended
	why  error         // set before lost is closed

	mu     sync.Mutex // guards lastID and calls
	lastID uint64
	calls  map[uint64]*call
}

type call struct {
	result   any               // a pointer for the result to be decoded into
	progress chan api.Progress // the latest report, so that a slow caller delays no other
	done     chan struct{}
	err      error // set before done is closed
}

// NewClient starts reading the stream's answers.
func NewClient(stream io.ReadWriteCloser) *Client {
	c := &Client{out: newSender(stream), lost: make(chan struct{}), calls: map[uint64]*call{}}
	go func() {
		c.why = fmt.Errorf("%w: %w", ErrDisconnected, c.receive(gob.NewDecoder(stream)))
		stream.Close()
		close(c.lost)
	}()
	return c
}

// Close ends the stream, which cancels the calls that are under way.
func (c *Client) Close() { c.out.stream.Close() }

// Lost is closed once the stream has ended.
func (c *Client) Lost() <-chan struct{} { return c.lost }

// Call makes the call and waits for its answer. The progress function, which
// may be nil, runs on the caller's goroutine. It may miss reports, but never the last.
func (m Method[Request, Result]) Call(ctx context.Context, c *Client, req *Request, progress func(api.Progress)) (*Result, error) {
	result := new(Result)
	if err := c.call(ctx, string(m), req, result, progress); err != nil {
		return nil, err
	}
	return result, nil
}

func (c *Client) call(ctx context.Context, method string, req, result any, progress func(api.Progress)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	pending := &call{result: result, done: make(chan struct{})}
	if progress != nil {
		pending.progress = make(chan api.Progress, 1)
	}
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.calls[id] = pending
	c.mu.Unlock()

	// A peer that has stopped reading blocks this goroutine and not the caller.
	go func() {
		c.out.send(&header{Kind: kindCall, ID: id, Method: method}, req)
		select {
		case <-ctx.Done():
			c.out.send(&header{Kind: kindCancel, ID: id}, nil)
		case <-pending.done:
		case <-c.lost:
		}
	}()
	for {
		select {
		case p := <-pending.progress:
			progress(p)
			continue
		case <-ctx.Done():
			return ctx.Err()
		case <-pending.done:
		case <-c.lost:
		}
		if len(pending.progress) > 0 {
			progress(<-pending.progress)
		}
		select {
		case <-pending.done:
			return pending.err
		default:
			return c.why
		}
	}
}

// receive hands each answer to its call. A cancelled call is answered too.
func (c *Client) receive(in *gob.Decoder) error {
	for {
		var h header
		if err := in.Decode(&h); err != nil {
			return err
		}
		c.mu.Lock()
		pending := c.calls[h.ID]
		if h.Kind != kindProgress {
			delete(c.calls, h.ID)
		}
		c.mu.Unlock()
		switch {
		case pending == nil:
			// Progress from work that has outlived its call.
		case h.Kind == kindProgress:
			pending.report(h.Progress)
		case h.Kind == kindFailure:
			pending.err = &h.Failure
			close(pending.done)
		default:
			if err := in.Decode(pending.result); err != nil {
				return err
			}
			close(pending.done)
		}
	}
}

func (c *call) report(p api.Progress) {
	if c.progress == nil {
		return
	}
	select {
	case <-c.progress:
	default:
	}
	c.progress <- p
}
