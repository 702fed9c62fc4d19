package mcpserver

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// locate returns a call's roots, and the one path that it names.
func (s *Server) locate(ctx context.Context, c *call, path string) (*roots, string, error) {
	within, err := s.roots(ctx, c)
	if err != nil {
		return nil, "", err
	}
	resolved, err := within.resolve(path)
	return within, resolved, err
}

func (within *roots) catalog(ctx context.Context, path string) (*api.Catalog, error) {
	return within.service.Linters(ctx, &api.CatalogRequest{Options: within.options, Path: path})
}

type listLintersArgs struct {
	Path   string `json:"path"`
	Filter string `json:"filter"`
	State  string `json:"state"`
}

func (s *Server) listLinters(ctx context.Context, c *call, args *listLintersArgs) (*mcp.CallToolResult, error) {
	within, path, err := s.locate(ctx, c, args.Path)
	if err != nil {
		return nil, err
	}
	catalog, err := within.catalog(ctx, path)
	if err != nil {
		return nil, err
	}
	list := report.NewLinters(catalog, within.dir, args.Filter, args.State)
	return shrink(func(width int) answer { return renderLinters(*list, width) }).result(), nil
}

// shrink returns the answer of the greatest width that fits.
func shrink(render func(width int) answer) answer {
	return render(sort.Search(maxBytes, func(width int) bool { return render(width+1).size() > maxBytes }))
}

// linterTable is a catalogue with few keys. As a list of objects, the names and
// flags alone would leave no room to say what each linter does.
type linterTable struct {
	Config     string            `json:"config,omitempty"`
	Enabled    map[string]string `json:"enabled"` // name to summary
	Disabled   map[string]string `json:"disabled"`
	CanFix     []string          `json:"canFix,omitempty"`
	Formatters []string          `json:"formatters,omitempty"`
	Deprecated []string          `json:"deprecated,omitempty"`
	Notices    []string          `json:"notices,omitempty"`
}

// renderLinters cuts each summary to a width.
func renderLinters(list report.Linters, width int) answer {
	table := linterTable{Config: list.Config, Enabled: map[string]string{}, Disabled: map[string]string{}}
	list.Linters = slices.Clone(list.Linters)
	shortened := false
	for i := range list.Linters {
		linter := &list.Linters[i]
		if len(linter.Summary) > width {
			words := linter.Summary[:max(strings.LastIndexByte(linter.Summary[:width+1], ' '), 0)]
			linter.Summary, shortened = words+"…", true
		}
		if linter.Enabled {
			table.Enabled[linter.Name] = linter.Summary
		} else {
			table.Disabled[linter.Name] = linter.Summary
		}
		if linter.CanFix {
			table.CanFix = append(table.CanFix, linter.Name)
		}
		if linter.Formatter {
			table.Formatters = append(table.Formatters, linter.Name)
		}
		if linter.Deprecated {
			table.Deprecated = append(table.Deprecated, linter.Name)
		}
	}
	if len(list.Notices) > 0 {
		list.Notices = []string{clip(strings.Join(list.Notices, "; "), maxItemBytes/2)}
	}
	if shortened {
		list.Notices = append(list.Notices, "descriptions are shortened: pass filter or state, or call explain")
	}
	table.Notices = list.Notices
	return newAnswer([]string{list.String()}, table)
}

type explainArgs struct {
	Code string `json:"code"`
	Path string `json:"path"`
}

func (s *Server) explain(ctx context.Context, c *call, args *explainArgs) (*mcp.CallToolResult, error) {
	whole, err := s.explanation(ctx, c, args)
	if err != nil {
		return nil, err
	}
	return shrink(func(width int) answer {
		e := *whole
		e.Text, e.Settings = clip(e.Text, width), clip(e.Settings, width)
		if e != *whole {
			e.Text += "\n\nThe whole text is in the resource " + ruleURI(args.Code) + "."
		}
		return newAnswer([]string{e.String()}, e)
	}).result(), nil
}

func (s *Server) explanation(ctx context.Context, c *call, args *explainArgs) (*report.Explanation, error) {
	within, path, err := s.locate(ctx, c, args.Path)
	if err != nil {
		return nil, err
	}
	explanation, err := within.service.Explain(ctx, &api.ExplainRequest{Options: within.options, Path: path, Code: args.Code})
	if err != nil {
		return nil, err
	}
	return (*report.Explanation)(explanation), nil
}
