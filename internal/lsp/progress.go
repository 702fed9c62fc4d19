package lsp

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
)

const (
	// progressInterval is the time between reports, and before a first load's first.
	progressInterval = 100 * time.Millisecond
	// progressPatience keeps the checks that follow an edit out of the status line.
	progressPatience = time.Second
)

type progressParams struct {
	Token string        `json:"token"`
	Value progressValue `json:"value"`
}

type progressValue struct {
	Kind       string `json:"kind"`
	Title      string `json:"title,omitzero"`
	Message    string `json:"message,omitzero"`
	Percentage *int   `json:"percentage,omitzero"`
}

// showProgress shows the progress of an inspection until ctx ends, unless that
// happens soon. The function that it returns may be nil.
func (s *server) showProgress(ctx context.Context, firstLoad bool) func(api.Progress) {
	if !s.client.progress {
		return nil
	}
	wait := progressPatience
	if firstLoad {
		wait = progressInterval
	}
	var latest atomic.Pointer[api.Progress]
	start := time.AfterFunc(wait, func() { s.reportProgress(ctx, &latest) })
	context.AfterFunc(ctx, func() { start.Stop() })
	return func(p api.Progress) { latest.Store(&p) }
}

func (s *server) reportProgress(ctx context.Context, latest *atomic.Pointer[api.Progress]) {
	token := rand.Text()
	if !s.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: protocol.String(token)}) {
		return
	}
	send := func(value progressValue) { s.notify(protocol.MethodProgress, &progressParams{token, value}) }
	send(progressValue{Kind: "begin", Title: "hotlint", Message: "loading packages", Percentage: new(0)})
	defer send(progressValue{Kind: "end"})
	ticks := time.Tick(progressInterval)
	for percentage := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if p := latest.Swap(nil); p != nil && p.Total > 0 {
			percentage = max(percentage, min(100*p.Done/p.Total, 100)) // the total may grow
			send(progressValue{Kind: "report", Message: fmt.Sprintf("%d/%d packages", p.Done, p.Total), Percentage: &percentage})
		}
	}
}
