package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
)

// maxShownDiffs is how many bytes of diffs a dialog gets. Past it, files are only named.
const maxShownDiffs = 32 << 10

// canAskUser reports whether the client shows forms. One that names no mode does.
func (c *call) canAskUser() bool {
	can := c.can.Elicitation
	return can != nil && (can.Form != nil || can.URL == nil)
}

// consent shows the user what a bold outcome changes beyond the safe one, if
// anything, and reports whether it may be written.
func (f *fixing) consent(ctx context.Context, safe, bold *fix.Outcome) (bool, error) {
	beyond := changesBeyond(safe.Changes, bold.Changes)
	if len(beyond) == 0 {
		return true, nil
	}
	counts := map[string]int{}
	for _, applied := range bold.Applied {
		if applied.Fix.Grade != api.Safe {
			counts[applied.Finding.Linter]++
		}
	}
	var message, all strings.Builder
	fmt.Fprintf(&message, "Apply these fixes to %s (%s)? They compile, but may change what the code does. Safe fixes are applied either way.\n",
		report.Count(len(beyond), "file"), tally(counts))
	for _, change := range beyond {
		name := filepath.ToSlash(env.Relative(f.dir, change.Path))
		diff := change.Diff(name)
		all.WriteString(diff)
		if message.Len()+len(diff) > maxShownDiffs {
			diff = name + " changes too; there is no room for its diff\n"
		}
		message.WriteString("\n" + diff)
	}
	key := questionKey("consent", all.String())
	err := f.call.ask(ctx, mcp.InputRequestMap{key: &mcp.ElicitParams{
		Mode:            "form",
		Message:         message.String(),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}})
	reply, answered := f.call.answers[key].(*mcp.ElicitResult)
	return answered && reply.Action == "accept", err
}

// changesBeyond returns what turns the texts after one plan into those after another.
func changesBeyond(from, to []fix.Change) []fix.Change {
	undo := make([]fix.Change, len(from))
	for i, change := range from {
		undo[i] = fix.Change{Path: change.Path, Old: change.New, New: change.Old}
	}
	return fix.Compose(undo, to)
}
