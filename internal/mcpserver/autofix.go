package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/report"
)

type autofixArgs struct {
	target
	Unsafe bool `json:"unsafe"`
	DryRun bool `json:"dry_run"`
	Assist bool `json:"assist"`
}

// fixing is one run of autofix.
type fixing struct {
	call *call
	*roots
	request fix.Request
	assist  bool
	notices []string
}

func (s *Server) autofix(ctx context.Context, c *call, args *autofixArgs) (*mcp.CallToolResult, error) {
	inline := args.SourceCode != ""
	if len(args.Paths) == 0 && !inline || slices.Contains(args.Paths, "") {
		return nil, errors.New(`autofix needs paths or source_code: pass paths ["."] to fix the whole project`)
	}
	within, req, err := s.request(ctx, c, &args.target)
	if err != nil {
		return nil, err
	}
	// Fixing has no partial answer, so the slow first analysis comes apart from it.
	if first, err := s.inspectWithin(ctx, c, within, req); err != nil {
		return nil, err
	} else if first.Skips(api.Pending) {
		return nil, errors.New("the analysis is still running, and nothing was changed: repeat the call to wait for it")
	}
	f := &fixing{
		call: c, roots: within,
		request: fix.Request{Inspect: *req, Unsafe: args.Unsafe},
		assist:  args.Assist && c.can.Sampling != nil,
	}
	if args.Assist && !f.assist {
		f.notices = append(f.notices, "assist did nothing, because this client does not offer MCP sampling: repair the remaining findings yourself")
	}
	run, written := f.apply, !args.DryRun && !inline
	if !written {
		run = f.plan
	}
	outcome, err := run(ctx)
	if err != nil {
		return nil, err
	}
	if outcome.MoreUnsafe > 0 && !args.Unsafe {
		f.notices = append(f.notices, fmt.Sprintf("unsafe would try to fix %d more", outcome.MoreUnsafe))
	}
	p := newFixPage(outcome, within.dir, written, f.notices)
	p.checkout, p.textOnly = checkoutOf(req), c.textOnly
	if inline {
		p.whole.SourceCode = new(report.FixedText(outcome, req.Paths[0], []byte(args.SourceCode)))
	}
	return s.deliver(p.page, p.fill()), nil
}

// plan works out all that the call asks for, and writes nothing.
func (f *fixing) plan(ctx context.Context) (*fix.Outcome, error) {
	outcome, err := fix.Plan(ctx, f.service, &f.request)
	if err != nil || !f.assist {
		return outcome, err
	}
	return f.withRepairs(ctx, outcome)
}

// apply writes the fixes: the unsafe ones only with the consent of a user who
// can be asked, and then exactly as they were shown.
func (f *fixing) apply(ctx context.Context) (*fix.Outcome, error) {
	askUser := f.call.canAskUser() && (f.request.Unsafe || f.assist)
	if !askUser && !f.assist {
		return write.Apply(ctx, f.service, &f.request)
	}
	outcome, err := f.plan(ctx)
	if err != nil {
		return nil, err
	}
	if askUser {
		safely := f.request
		safely.Unsafe = false
		safe, err := fix.Plan(ctx, f.service, &safely)
		if err != nil {
			return nil, err
		}
		accepted, err := f.consent(ctx, safe, outcome)
		if err != nil {
			return nil, err
		}
		if !accepted {
			f.notices = append(f.notices, "the user did not accept the unsafe fixes, so only safe ones were applied")
			return write.Apply(ctx, f.service, &safely)
		}
	}
	err = write.Changes(ctx, outcome.Changes)
	if _, stale := errors.AsType[*write.StaleError](err); stale {
		return nil, fmt.Errorf("%s: call autofix again", report.Shorten(f.dir, err.Error()))
	}
	return outcome, err
}
