package cli

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// progressInterval is also how long a run must take to show progress at all.
const progressInterval = 500 * time.Millisecond

const eraseLine = "\r\x1b[K"

// progressLine shows how far a long run has come, if stderr is a terminal.
type progressLine struct {
	latest  atomic.Pointer[api.Progress]
	stopped chan struct{}
	drawing sync.WaitGroup
}

func startProgress(e *env.Env) *progressLine {
	p := &progressLine{stopped: make(chan struct{})}
	if e.StderrTerminal && e.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(e) })
	}
	return p
}

func (p *progressLine) update(progress api.Progress) { p.latest.Store(&progress) }

// stop returns once the line is erased.
func (p *progressLine) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progressLine) draw(e *env.Env) {
	start, ticks, erase := time.Now(), time.Tick(progressInterval), ""
	for {
		select {
		case <-p.stopped:
			fmt.Fprint(e.Stderr, erase)
			return
		case <-ticks:
			doing := "loading packages"
			if latest := p.latest.Load(); latest != nil && latest.Total > 0 {
				doing = fmt.Sprintf("analysed %d of %d packages", latest.Done, latest.Total)
			}
			erase = eraseLine
			fmt.Fprintf(e.Stderr, "%s%s (%ds)", erase, doing, time.Since(start)/time.Second)
		}
	}
}
