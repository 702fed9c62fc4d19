package daemon

import (
	"context"
	"errors"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
)

// AwaitCorrections listens wherever the other calls go, and never connects by
// itself: a runtime that has given this client no answer has none to correct.
func (c *client) AwaitCorrections(ctx context.Context, after *api.CorrectionCursor) (*api.Corrections, error) {
	for {
		c.mu.Lock()
		conn, alone, moved := c.conn, c.alone, c.moved
		c.mu.Unlock()
		if alone {
			return c.local.AwaitCorrections(ctx, after)
		}
		if conn != nil {
			if news, err := rpc.AwaitCorrections.Call(ctx, conn, after, nil); !errors.Is(err, rpc.ErrDisconnected) {
				return news, err
			}
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// move replaces the connection, with nil for none. The caller holds mu.
func (c *client) move(conn *rpc.Client) {
	if c.conn != nil {
		c.conn.Close()
	}
	close(c.moved)
	c.conn, c.moved = conn, make(chan struct{})
}
