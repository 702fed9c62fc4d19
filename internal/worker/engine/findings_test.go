package engine

import (
	"context"
	"errors"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/cover"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

func TestCompileFindingsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	textOf, begun := cover.Texts(func(string) []byte { return []byte("package p\n") }), 0
	_, err := compileFindings(ctx, new(workspace.Package), new(workspace.File), make([]api.Issue, 10), func(path string) *cover.Text {
		begun++
		cancel()
		return textOf(path)
	})
	if !errors.Is(err, context.Canceled) || begun != 1 {
		t.Errorf("got %v after %d findings", err, begun)
	}
}
