package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/repair"
	"github.com/hotlint/hotlint/internal/report"
)

// withRepairs extends an outcome with the repairs of the client's model.
func (f *fixing) withRepairs(ctx context.Context, planned *fix.Outcome) (*fix.Outcome, error) {
	repairer := repair.Repairer{
		Service: f.service, Inspect: f.request.Inspect, Ask: f.sample,
		Describe: func(finding *api.Finding) string { return report.Line(finding, f.dir) },
	}
	outcome, unsent, err := repairer.Extend(ctx, planned)
	if unsent > 0 {
		f.notices = append(f.notices, fmt.Sprintf("assist takes %d declarations a call, and left %s: name their files in another", repair.MaxQuestions, report.Count(unsent, "finding")))
	}
	return outcome, err
}

// sample puts questions to the client's model.
func (f *fixing) sample(ctx context.Context, questions []repair.Question) (map[repair.Question]string, error) {
	key := func(q repair.Question) string { return questionKey("repair", q.Path+q.Prompt) }
	requests := mcp.InputRequestMap{}
	for _, q := range questions {
		requests[key(q)] = &mcp.CreateMessageWithToolsParams{
			SystemPrompt: repair.Instructions,
			MaxTokens:    q.MaxTokens,
			Messages:     []*mcp.SamplingMessageV2{{Role: "user", Content: []mcp.Content{&mcp.TextContent{Text: q.Prompt}}}},
		}
	}
	if err := f.call.ask(ctx, requests); err != nil {
		return nil, err
	}
	replies := map[repair.Question]string{}
	for _, q := range questions {
		if reply, ok := f.call.answers[key(q)].(*mcp.CreateMessageWithToolsResult); ok {
			var text strings.Builder
			for _, content := range reply.Content {
				if part, ok := content.(*mcp.TextContent); ok {
					text.WriteString(part.Text)
				}
			}
			replies[q] = text.String()
		}
	}
	return replies, nil
}
