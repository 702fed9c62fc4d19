package lsp

import (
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

// showProgress shows the progress of an inspection until done is called, unless
// that happens soon.
func (s *server) showProgress(firstLoad bool) (report func(api.Progress), done func()) {
	if !s.client.progress {
		return nil, func() {}
	}
	wait := progressPatience
	if firstLoad {
		wait = progressInterval
	}
	var latest atomic.Pointer[api.Progress]
	finished := make(chan struct{})
	start := time.AfterFunc(wait, func() { s.reportProgress(&latest, finished) })
	return func(p api.Progress) { latest.Store(&p) }, func() {
		start.Stop()
		close(finished)
	}
}

func (s *server) reportProgress(latest *atomic.Pointer[api.Progress], finished <-chan struct{}) {
	token := rand.Text()
	if !s.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: protocol.String(token)}) {
		return
	}
	send := func(value progressValue) { s.notify(protocol.MethodProgress, &progressParams{token, value}) }
	send(progressValue{Kind: "begin", Title: "hotlint", Message: "loading packages", Percentage: new(0)})
	defer send(progressValue{Kind: "end"})
	tick := time.NewTicker(progressInterval)
	defer tick.Stop()
	for percentage := 0; ; {
		select {
		case <-finished:
			return
		case <-tick.C:
		}
		if p := latest.Swap(nil); p != nil && p.Total > 0 {
			percentage = max(percentage, min(100*p.Done/p.Total, 100)) // the total may grow
			send(progressValue{Kind: "report", Message: fmt.Sprintf("%d/%d packages", p.Done, p.Total), Percentage: &percentage})
		}
	}
}
