package mcpserver

import (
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

// recognise returns what is known of a request's sender.
func recognise(req mcp.Request) knownClient {
	if named, ok := req.(interface{ ClientInfo() *mcp.Implementation }); ok && named.ClientInfo() != nil {
		return knownClients[named.ClientInfo().Name]
	}
	return knownClient{}
}

// suitClient gives each client its instructions, leaves the structured form and its
// schema out for one that is to get the text alone, and takes the arguments that
// are null for absent ones.
func (s *Server) suitClient(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok {
			call.Params.Arguments = withoutNulls(call.Params.Arguments)
		}
		result, err := next(ctx, method, req)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			result.Instructions = s.instructions(recognise(req))
		case *mcp.DiscoverResult:
			result.Instructions = s.instructions(recognise(req))
		case *mcp.CallToolResult:
			if recognise(req).readsText {
				result.StructuredContent = nil
			}
		case *mcp.ListToolsResult:
			if recognise(req).readsText {
				for i, shared := range result.Tools {
					tool := *shared
					tool.OutputSchema, result.Tools[i] = nil, &tool
				}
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

// instructions tell a model when to call which tool. Some clients show only the
// first 512 characters.
func (s *Server) instructions(client knownClient) string {
	checking := "After editing Go files, call inspect on them. "
	if s.config.Hooked != nil && s.config.Hooked(client.agent) {
		checking = "A hook reports what each of your edits brings about. "
	}
	fixing := "Call autofix for findings that have a safe fix, and edit the rest yourself. "
	if s.config.ReadOnly {
		fixing = "This server never writes: make the edits yourself. "
	}
	return "hotlint lints Go with the project's golangci-lint config, in milliseconds once warm; use it instead of running golangci-lint or go vet. " +
		checking + "Before finishing, call inspect with since HEAD. " +
		fixing + "Anything skipped was not checked, so it is not known to be clean. " +
		"Pass source_code to check text before saving it. Call explain when a finding is unclear, and before silencing one. " +
		"To try other rules, use list_linters and inspect's enable; suggest_config proposes a config."
}
