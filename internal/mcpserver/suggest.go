package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/suggest"
)

type suggestConfigArgs struct {
	Path string `json:"path"`
}

// awaitSuggestion waits for as long as the client can be expected to. The work
// goes on after that, and the next call for the same path joins it.
func (s *Server) awaitSuggestion(ctx context.Context, within *roots, path string) (*suggest.Suggestion, error) {
	done := s.suggestions.DoChan(fmt.Sprintf("%q %q", within.options.Roots, path), func() (_ any, err error) {
		defer s.contain("suggest_config", &err)
		return suggest.Config(context.WithoutCancel(ctx), within.service, within.options, path, nil)
	})
	var overdue <-chan time.Time
	if s.config.Wait > 0 {
		overdue = time.After(s.config.Wait)
	}
	select {
	case result := <-done:
		suggestion, _ := result.Val.(*suggest.Suggestion)
		return suggestion, result.Err
	case <-overdue:
		return nil, errors.New("the linters are still running: repeat the call to wait for them")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Server) suggestConfig(ctx context.Context, c *call, args *suggestConfigArgs) (*mcp.CallToolResult, error) {
	within, path, err := s.locate(ctx, c, args.Path)
	if err != nil {
		return nil, err
	}
	suggestion, err := s.awaitSuggestion(ctx, within, path)
	if err != nil {
		return nil, err
	}
	remarks := report.New(suggestion.Uncounted, within.dir).Remarks()
	shown := window{total: len(remarks)}
	render := func() answer {
		notices := append([]string{"nothing was written"}, visible(remarks, shown)...)
		if shown.left() > 0 {
			notices = append(notices, "left out for size: "+report.Count(shown.left(), "remark")+`; call inspect with enable ["all"] to see what was skipped`)
		}
		// The text form is itself a config.
		comments := "# " + strings.ReplaceAll(strings.Join(notices, "\n"), "\n", "\n# ")
		return newAnswer([]string{comments, suggestion.Text}, struct {
			Config  string   `json:"config"`
			Base    string   `json:"base,omitempty"`
			Notices []string `json:"notices"`
		}{suggestion.Text, env.Relative(within.dir, suggestion.Base), notices})
	}
	return fit(roomBeside(render()), []*window{&shown}, render).result(), nil
}
