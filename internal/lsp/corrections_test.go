package lsp

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

// AwaitCorrections returns each directory that the test sends.
func (h heldService) AwaitCorrections(ctx context.Context, _ *api.CorrectionCursor) (*api.Corrections, error) {
	select {
	case dir := <-h.corrected:
		return &api.Corrections{Dirs: []string{dir}}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestCorrectionIsPublished(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "one")
	first := next()
	first.answers <- "wrong"
	e.expect("a.go", "1:wrong")
	first.corrected <- filepath.Join(e.dir, "imported")
	next().answers <- "right"
	e.eventually("a.go", "1:right")

	// The answer that is taken back may still be on its way.
	e.replace("a.go", "one", "two")
	overtaken := next()
	overtaken.corrected <- e.dir
	<-overtaken.ctx.Done()
	overtaken.answers <- "wrong"
	next().answers <- "right again"
	e.expect("a.go", "1:right again")
}

func TestCorrectionInAnotherProjectIsPassedOver(t *testing.T) {
	e, next := startHeld(t, nil)
	e.openText("a.go", "one")
	next().answers <- "first"
	e.expect("a.go", "1:first")
	e.replace("a.go", "one", "two")
	check := next()
	for range 2 { // the second is taken once the first has been dealt with
		check.corrected <- e.dir + "-other"
	}
	if check.ctx.Err() != nil {
		t.Error("the check was cancelled")
	}
	check.answers <- "second"
	e.expect("a.go", "1:second")
}

func TestCorrectionRefreshesAClientThatPulls(t *testing.T) {
	e, next := startHeld(t, capabilities(pulling))
	refreshes := func(n int) {
		e.until("a refresh", func() bool { return len(all[object](e, "workspace/diagnostic/refresh")) == n })
	}
	e.openText("a.go", "")
	first := next()
	first.answers <- "wrong"
	refreshes(1)
	first.corrected <- e.dir
	next().answers <- "right"
	refreshes(2)
	var answer fullReport
	e.call("textDocument/diagnostic", object{"textDocument": e.about("a.go")}, &answer)
	if got := brief(answer.Items); len(got) != 1 || got[0] != "1:right" {
		t.Errorf("got %q", got)
	}
}
