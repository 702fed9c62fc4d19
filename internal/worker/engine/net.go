package engine

import (
	"context"
	"log"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
)

// net works off the drivers' backlog in the pauses between requests, and so
// catches a wrong answer that a shortcut gave.
type net struct {
	backlog     *driver.Backlog
	collector   *collector
	corrections chan *api.Correction

	mu       sync.Mutex // guards requests and stop
	requests int        // those under way
	stop     func()     // ends the present pause; nil if there is none

	// working is held by the work of one pause, which may linger in an analyzer.
	working sync.Mutex
}

// waitingCorrections is far more than pile up while the parent fetches one.
const waitingCorrections = 256

func newNet(backlog *driver.Backlog, collector *collector) *net {
	return &net{backlog: backlog, collector: collector, corrections: make(chan *api.Correction, waitingCorrections)}
}

// giveWay ends the net's work for a request, without waiting. It returns the
// function to call at the request's end.
func (n *net) giveWay() (done func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.requests++
	if n.stop != nil {
		n.stop()
		n.stop = nil
	}
	return func() {
		n.mu.Lock()
		n.requests--
		n.mu.Unlock()
		n.schedule()
	}
}

// schedule starts a pause, if there is none and there is work for one.
func (n *net) schedule() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.requests > 0 || n.stop != nil || n.backlog.Empty() {
		return
	}
	pause, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(api.LongPause, func() {
		n.work(pause)
		if pause.Err() == nil {
			n.giveWay()() // this pause is over, and a poll may have left work for another
		}
	})
	n.stop = func() { timer.Stop(); cancel() }
}

func (n *net) work(pause context.Context) {
	n.working.Lock()
	defer n.working.Unlock()
	defer n.collector.busy()()
	n.backlog.Work(pause, func(difference *driver.Difference) {
		log.Printf("corrected an answer, which is a bug in hotlint: %v", difference)
		n.corrections <- &difference.Correction
	})
}

// NextCorrection implements api.Worker.
func (e *Engine) NextCorrection(ctx context.Context) (*api.Correction, error) {
	select {
	case correction := <-e.net.corrections:
		return correction, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
