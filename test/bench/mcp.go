package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
)

// everyFinding is a limit that puts all findings on one page, as golangci-lint prints them all.
const everyFinding = 1_000_000

// mcpTool starts a program's MCP server, and calls one of its tools after each change.
func (s *site) mcpTool(ctx context.Context, program, name string, arguments func() object) (asker, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: s.command(ctx, program, "mcp")}, nil)
	if err != nil {
		return nil, err
	}
	s.cleanups = append(s.cleanups, func() error {
		_ = session.Close() // how a server exits is no part of a measurement
		return nil
	})
	return func(ctx context.Context, _ *change) (answer, error) {
		for {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments()})
			if err != nil {
				return answer{}, err
			}
			var text strings.Builder
			for _, content := range result.Content {
				if content, ok := content.(*mcp.TextContent); ok {
					text.WriteString(content.Text)
				}
			}
			switch skip := firstSkip(result); {
			case result.IsError:
				return answer{}, fmt.Errorf("%s: %s", name, &text)
			case skip == nil:
				return answer{text: text.String()}, nil
			case skip["kind"] != string(api.Pending):
				return answer{}, fmt.Errorf("%s left work out: %v", name, skip)
			}
		}
	}, nil
}

// firstSkip returns something that hotlint should have analysed and did not, or nil.
func firstSkip(result *mcp.CallToolResult) object {
	report, _ := result.StructuredContent.(object)
	skipped, _ := report["skipped"].([]any)
	for _, skip := range skipped {
		if skip, _ := skip.(object); skip["kind"] != string(api.Excluded) {
			return skip
		}
	}
	return nil
}

func inspect(ctx context.Context, s *site) (asker, error) {
	return s.mcpTool(ctx, s.hotlint, "inspect", func() object {
		dirs, recursive := s.scope()
		return object{"paths": dirs, "recursive": recursive, "limit": everyFinding}
	})
}

func inspectFile(ctx context.Context, s *site) (asker, error) {
	return s.mcpTool(ctx, s.hotlint, "inspect", func() object { return object{"paths": []string{s.file}, "limit": everyFinding} })
}

func autofixFile(ctx context.Context, s *site) (asker, error) {
	return s.mcpTool(ctx, s.hotlint, "autofix", func() object { return object{"paths": []string{s.file}} })
}

func goplsDiagnostics(ctx context.Context, s *site) (asker, error) {
	return s.mcpTool(ctx, s.gopls, "go_diagnostics", func() object { return object{"files": []string{s.path()}} })
}
