package mcpserver

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// textReaders are the clients that would show their model the structured form,
// which takes three times the bytes of the text.
var textReaders = []string{"claude-code", "codex-mcp-client", "copilot-cli"}

func readsText(client *mcp.Implementation) bool {
	return client != nil && slices.Contains(textReaders, client.Name)
}

// neverSamples reports whether a client declares sampling and then may wait for
// ever. It is stateless, so the server has no wait of its own to end.
func neverSamples(client *mcp.Implementation) bool {
	return client != nil && client.Name == "copilot-cli"
}

// suitClient leaves the structured form and its schema out for a client that is
// to get the text alone, and takes the arguments that are null for absent ones.
func suitClient(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		var client *mcp.Implementation
		switch req := req.(type) {
		case *mcp.CallToolRequest:
			client, req.Params.Arguments = req.ClientInfo(), withoutNulls(req.Params.Arguments)
		case *mcp.ListToolsRequest:
			client = req.ClientInfo()
		}
		result, err := next(ctx, method, req)
		if err != nil || !readsText(client) {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.CallToolResult:
			result.StructuredContent = nil
		case *mcp.ListToolsResult:
			for i, shared := range result.Tools {
				tool := *shared
				tool.OutputSchema, result.Tools[i] = nil, &tool
			}
		}
		return result, nil
	}
}

func withoutNulls(arguments json.RawMessage) json.RawMessage {
	var values map[string]json.RawMessage
	if json.Unmarshal(arguments, &values) != nil || values == nil {
		return arguments // for the schema to judge
	}
	maps.DeleteFunc(values, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return encode(values)
}
