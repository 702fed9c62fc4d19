package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *Server) addPrompts() {
	s.addPrompt(&mcp.Prompt{
		Name: "clean_up_change", Title: "Clean up a change",
		Description: "Fix the findings that are new since a git revision.",
		Arguments:   []*mcp.PromptArgument{{Name: "rev", Description: "The revision to compare with. Default: HEAD."}},
	}, func(args map[string]string) []string {
		return []string{
			fmt.Sprintf("Call hotlint's inspect with since %q, and repair any compile errors first.", cmp.Or(args["rev"], "HEAD")),
			s.ifWritable("If findings have a safe fix, call autofix on their files, with the same since."),
			"Repair the remaining findings in the code. Call explain for a rule that is unclear. Add //nolint only for a false positive, with the reason.",
			"Repeat the first step until it reports nothing, then tell me what you changed and anything that was skipped.",
		}
	})
	s.addPrompt(&mcp.Prompt{
		Name: "adopt_linter", Title: "Adopt a linter",
		Description: "Try a linter, fix what it finds, and turn it on in the config.",
		Arguments: []*mcp.PromptArgument{
			{Name: "linter", Description: "The linter's name.", Required: true},
			{Name: "path", Description: "The directory to start with. Default: the project."},
		},
	}, func(args map[string]string) []string {
		call := fmt.Sprintf("paths [%q] and enable_only [%q]", cmp.Or(args["path"], "."), args["linter"])
		return []string{
			fmt.Sprintf("Call hotlint's explain with code %q, and inspect with %s.", args["linter"], call),
			"Tell me how many findings there are and whether they are worth fixing. Stop here if most are noise that no setting removes.",
			s.ifWritable("Call autofix with " + call + "."),
			"Repair the remaining findings in the code, and run the tests.",
			"Enable the linter in the golangci-lint config, and call inspect once more to confirm that it is clean.",
		}
	})
}

func (s *Server) ifWritable(step string) string {
	if s.config.ReadOnly {
		return ""
	}
	return step
}

// addPrompt offers a list of steps, of which empty ones are left out.
func (s *Server) addPrompt(prompt *mcp.Prompt, steps func(args map[string]string) []string) {
	s.mcp.AddPrompt(prompt, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		lines := []string{prompt.Description, ""}
		for _, step := range steps(req.Params.Arguments) {
			if step != "" {
				lines = append(lines, fmt.Sprintf("%d. %s", len(lines)-1, step))
			}
		}
		message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: strings.Join(lines, "\n")}}
		return &mcp.GetPromptResult{Description: prompt.Description, Messages: []*mcp.PromptMessage{message}}, nil
	})
}
