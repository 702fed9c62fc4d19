package mcpserver

import (
	"context"
	"io"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

// correcting finds nothing at every look, and corrects the directories that it is sent.
type correcting struct {
	api.Service
	dirs chan string
}

func (correcting) Inspect(context.Context, *api.InspectRequest, func(api.Progress)) (*api.Result, error) {
	return &api.Result{}, nil
}

func (c correcting) AwaitCorrections(ctx context.Context, _ *api.CorrectionCursor) (*api.Corrections, error) {
	select {
	case dir := <-c.dirs:
		return &api.Corrections{Dirs: []string{dir}}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// The subscriber may have read a wrong answer that no look of the watch saw.
func TestSubscriberHearsOfACorrection(t *testing.T) {
	for name, corrected := range map[string]string{"till/till.go": "till", "till": "till/drawer"} {
		dir, service := testenv.TempDir(t), correcting{dirs: make(chan string)}
		near, far := mcp.NewInMemoryTransports()
		_, err := New(Config{Service: service, Dir: dir, Stderr: io.Discard}).mcp.Connect(t.Context(), far, nil)
		testenv.Check(t, err)
		updates := make(chan string, 1)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
			ResourceUpdatedHandler: func(_ context.Context, req *mcp.ResourceUpdatedNotificationRequest) { updates <- req.Params.URI },
		}).Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		testenv.Check(t, err)
		testenv.Check(t, session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: diagnosticsPrefix + name}))
		service.dirs <- filepath.Join(dir, corrected)
		testenv.Await(t, "an update of "+name, func() bool { return len(updates) > 0 })
		if got := <-updates; got != diagnosticsPrefix+name {
			t.Errorf("%s was updated", got)
		}
		testenv.Check(t, session.Close())
	}
}
