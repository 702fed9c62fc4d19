package mcpserver

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/test/testenv"
)

// The clock is synctest's, which fails the test if a wait has no end.
func TestNoWaitForASilentClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := mcp.NewInMemoryTransports()
		session, err := New(Config{}).mcp.Connect(t.Context(), near, nil)
		testenv.Check(t, err)
		client, err := mcp.NewClient(&mcp.Implementation{Name: "silent"}, &mcp.ClientOptions{
			CreateMessageHandler: func(ctx context.Context, _ *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			},
			ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			},
		}).Connect(t.Context(), far, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		testenv.Check(t, err)
		defer client.Close()

		c := &call{session: session}
		for _, question := range []mcp.InputRequest{&mcp.CreateMessageWithToolsParams{}, &mcp.ElicitParams{Mode: "form"}} {
			_, err := c.send(t.Context(), question)
			if err == nil {
				t.Fatalf("%T was answered", question)
			}
			testenv.Contains(t, err.Error(), context.DeadlineExceeded.Error())
		}
	})
}
