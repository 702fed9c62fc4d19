package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// instruct gives each client its instructions.
func (s *Server) instruct(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return result, err
		}
		switch req := req.(type) {
		case *mcp.ServerRequest[*mcp.InitializeParams]:
			result.(*mcp.InitializeResult).Instructions = s.instructions(req.ClientInfo())
		case *mcp.ServerRequest[*mcp.DiscoverParams]:
			result.(*mcp.DiscoverResult).Instructions = s.instructions(req.ClientInfo())
		}
		return result, nil
	}
}

// instructions tell a model when to call which tool. Some clients show only the
// first 512 characters.
func (s *Server) instructions(client *mcp.Implementation) string {
	checking := "After editing Go files, call inspect on them. "
	if s.config.Hooked != nil && s.config.Hooked(recognise(client).agent) {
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
