package rpc_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
)

const echo rpc.Method[int, int] = "echo"

// connect serves echo with f, and returns the client and the server's end.
func connect(t *testing.T, f func(context.Context, *int, func(api.Progress)) (*int, error)) (*rpc.Client, net.Conn) {
	near, far := net.Pipe()
	go func() { _ = rpc.Serve(t.Context(), far, echo.HandleWithProgress(f)) }()
	client := rpc.NewClient(near)
	t.Cleanup(client.Close)
	return client, far
}

func TestConcurrentCallsGetTheirOwnAnswers(t *testing.T) {
	const calls = 50
	var arrived, callers sync.WaitGroup
	arrived.Add(calls)
	client, _ := connect(t, func(_ context.Context, n *int, progress func(api.Progress)) (*int, error) {
		arrived.Done()
		arrived.Wait()
		for done := range *n + 1 {
			progress(api.Progress{Done: done})
		}
		return n, nil
	})
	for n := range calls {
		callers.Go(func() {
			last := -1
			got, err := echo.Call(t.Context(), client, &n, func(p api.Progress) { last = p.Done })
			if err != nil || *got != n || last != n {
				t.Errorf("call %d: result %v, last progress %d, error %v", n, got, last, err)
			}
		})
	}
	callers.Wait()
}

func TestErrorsKeepTheirTypes(t *testing.T) {
	broken := &api.ConfigError{Path: "/x.yml", Line: 3, Message: "bad"}
	sent := []error{api.ErrStale, &api.UsageError{Message: "no such linter"}, fmt.Errorf("loading: %w", broken), errors.New("plain")}
	client, _ := connect(t, func(_ context.Context, n *int, _ func(api.Progress)) (*int, error) { return nil, sent[*n] })
	for n, want := range sent {
		_, err := echo.Call(t.Context(), client, &n, nil)
		_, usage := errors.AsType[*api.UsageError](err)
		config, _ := errors.AsType[*api.ConfigError](err)
		if err.Error() != want.Error() || errors.Is(err, api.ErrStale) != (n == 0) || usage != (n == 1) || (config != nil && *config == *broken) != (n == 2) {
			t.Errorf("%v arrived as %#v", want, err)
		}
	}
}

func TestCancellationAndPanicSpareTheStream(t *testing.T) {
	cancelled := make(chan struct{})
	client, _ := connect(t, func(ctx context.Context, n *int, progress func(api.Progress)) (*int, error) {
		switch *n {
		case 0:
			progress(api.Progress{})
			<-ctx.Done()
			close(cancelled)
		case 1:
			panic("oh no")
		}
		return n, nil
	})
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := echo.Call(ctx, client, new(0), func(api.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call returned %v", err)
	}
	<-cancelled
	if _, err := echo.Call(t.Context(), client, new(1), nil); err == nil || !strings.Contains(err.Error(), "oh no") {
		t.Errorf("a call that panicked returned %v", err)
	}
	if got, err := echo.Call(t.Context(), client, new(2), nil); err != nil || *got != 2 {
		t.Errorf("the next call returned %v, %v", got, err)
	}
}

func TestLostStreamDeliversTheLastProgress(t *testing.T) {
	reported := make(chan struct{})
	client, far := connect(t, func(ctx context.Context, _ *int, progress func(api.Progress)) (*int, error) {
		progress(api.Progress{Linter: "first"})
		progress(api.Progress{Linter: "last"})
		close(reported)
		<-ctx.Done()
		return nil, ctx.Err()
	})
	go func() {
		<-reported
		far.Close()
	}()
	var last string
	_, err := echo.Call(t.Context(), client, new(0), func(p api.Progress) { last = p.Linter })
	if !errors.Is(err, rpc.ErrDisconnected) || last != "last" {
		t.Errorf("got %v after %q", err, last)
	}
}
