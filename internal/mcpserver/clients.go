package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// knownClient is what hotlint knows of an MCP client. Of most it knows nothing.
type knownClient struct {
	agent string // its name in hotlint setup
	// readsText is set if it would show its model the structured form, which takes
	// three times the bytes of the text.
	readsText bool
	// neverSamples is set if it declares sampling and then may wait for ever. It is
	// stateless, so the server has no wait of its own to end.
	neverSamples bool
}

// knownClients go by the names that they give.
var knownClients = map[string]knownClient{
	"claude-code":           {agent: "claude", readsText: true},
	"codex-mcp-client":      {agent: "codex", readsText: true},
	"copilot-cli":           {agent: "copilot", readsText: true, neverSamples: true},
	"gemini-cli-mcp-client": {agent: "gemini"},
	"opencode":              {agent: "opencode"},
}

func recognise(client *mcp.Implementation) knownClient {
	return knownClients[cmp.Or(client, &mcp.Implementation{}).Name]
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
		if err != nil || !recognise(client).readsText {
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
