package rpc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/hotlint/hotlint/internal/api"
)

// ErrDisconnected says that the stream ended before a call was answered.
var ErrDisconnected = errors.New("the connection was lost")

// Client is the calling end of a stream. It is safe for concurrent use.
type Client struct {
	out  *sender
	lost chan struct{} // closed when the stream has ended
	why  error         // set before lost is closed

	lastID atomic.Uint64
	calls  sync.Map // ID → *call, until it is answered
}

type call struct {
	result   any               // a pointer for the result to be decoded into
	progress chan api.Progress // the latest report, so that a slow caller delays no other
	done     chan struct{}
	err      error // set before done is closed
}

// NewClient starts reading the stream's answers.
func NewClient(stream io.ReadWriteCloser) *Client {
	c := &Client{out: newSender(stream), lost: make(chan struct{})}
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
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := new(Result)
	pending := &call{result: result, done: make(chan struct{})}
	if progress != nil {
		pending.progress = make(chan api.Progress, 1)
	}
	id := c.lastID.Add(1)
	c.calls.Store(id, pending)

	// A peer that has stopped reading blocks this goroutine and not the caller.
	go func() {
		c.out.send(&header{Kind: kindCall, ID: id, Method: string(m)}, req)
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
			return nil, ctx.Err()
		case <-pending.done:
		case <-c.lost:
		}
		if len(pending.progress) > 0 {
			progress(<-pending.progress)
		}
		select {
		case <-pending.done:
		default:
			return nil, c.why
		}
		if pending.err != nil {
			return nil, pending.err
		}
		return result, nil
	}
}

// receive hands each answer to its call. A cancelled call is answered too.
func (c *Client) receive(in *gob.Decoder) error {
	for {
		var h header
		if err := in.Decode(&h); err != nil {
			return err
		}
		entry, _ := c.calls.Load(h.ID)
		if h.Kind != kindProgress {
			c.calls.Delete(h.ID)
		}
		switch pending, _ := entry.(*call); {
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
