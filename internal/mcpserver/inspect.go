package mcpserver

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

type inspectArgs struct {
	target
	NewFromRev string   `json:"new_from_rev"`
	Platforms  []string `json:"platforms"`
	Limit      *int     `json:"limit"`
	Cursor     string   `json:"cursor"`
}

func (s *Server) inspect(ctx context.Context, c *call, args *inspectArgs) (*mcp.CallToolResult, error) {
	if args.Cursor != "" {
		return s.nextPage(args.Cursor, args.Limit)
	}
	within, req, err := s.request(ctx, c, &args.target)
	if err != nil {
		return nil, err
	}
	req.Query.NewFromRev, req.Query.Platforms = args.NewFromRev, args.Platforms
	result, err := s.inspectWithin(ctx, c, within, req)
	if err != nil {
		return nil, err
	}
	if slices.Contains(args.Enable, "all") {
		if result, err = within.survey(ctx, result); err != nil {
			return nil, err
		}
	}
	p := newPage(result, within.dir)
	p.unsaved, p.checkout, p.textOnly = args.SourceCode != "", checkoutOf(req), c.textOnly
	return s.deliver(p, p.fill(args.Limit)), nil
}

// inspectWithin inspects for as long as the client can be expected to wait.
func (s *Server) inspectWithin(ctx context.Context, c *call, within *roots, req *api.InspectRequest) (*api.Result, error) {
	bounded := *req
	bounded.Query.Budget = s.config.Wait
	result, err := within.service.Inspect(ctx, &bounded, c.progress)
	if err != nil {
		return nil, err
	}
	for _, skip := range result.Skipped {
		if skip.Kind.Fails() {
			c.log(ctx, "warning", report.Skip(skip).String())
		}
	}
	return result, nil
}

// survey rearranges the result of all linters so that its first page samples
// them, instead of being filled by the noisiest.
func (within *roots) survey(ctx context.Context, result *api.Result) (*api.Result, error) {
	if len(result.Files) == 0 {
		return result, nil
	}
	catalog, err := within.catalog(ctx, result.Files[0])
	if err != nil {
		return nil, err
	}
	var enabled []string
	for _, linter := range catalog.Linters {
		if linter.Enabled {
			enabled = append(enabled, linter.Name)
		}
	}
	var first, rest []api.Finding
	seen := map[string]bool{}
	for _, finding := range result.Findings {
		if finding.Linter == api.Typecheck || !seen[finding.Linter] {
			first = append(first, finding)
		} else {
			rest = append(rest, finding)
		}
		seen[finding.Linter] = true
	}
	sampled := *result
	sampled.Findings = slices.Concat(first, rest)
	sampled.Notices = append(slices.Clip(result.Notices),
		"every linter ran, and one finding of each comes first; pass enable_only to see the rest of one's. The config enables only these: "+strings.Join(enabled, ", "))
	return &sampled, nil
}
