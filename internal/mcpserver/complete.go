package mcpserver

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCompletions is the protocol's limit.
const maxCompletions = 100

// complete goes by the argument's name, which means the same in every prompt
// and resource.
func (s *Server) complete(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	within, err := s.roots(ctx, newCall(req).withoutQuestions())
	if err != nil {
		return nil, err
	}
	argument := req.Params.Argument
	var values []string
	switch argument.Name {
	case "path":
		values = within.entries(argument.Value)
	case "code", "linter":
		catalog, err := within.catalog(ctx, within.project()[0])
		if err != nil {
			return nil, err
		}
		for _, linter := range catalog.Linters {
			values = append(values, linter.Name)
			if argument.Name == "code" {
				values = append(values, linter.Rules...)
			}
		}
	}
	typed := strings.ToLower(argument.Value)
	values = slices.DeleteFunc(values, func(value string) bool { return !strings.HasPrefix(strings.ToLower(value), typed) })
	slices.Sort(values)
	values = slices.Compact(values)
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values:  values[:min(len(values), maxCompletions)],
		Total:   len(values),
		HasMore: len(values) > maxCompletions,
	}}, nil
}

// entries lists the Go files and directories beside a partly typed path. Outside
// the roots, or in a directory that cannot be read, there are none.
func (within *roots) entries(typed string) []string {
	dir, _ := path.Split(typed)
	resolved, err := within.resolve(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(resolved)
	var names []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			names = append(names, dir+name+"/")
		case strings.HasSuffix(name, ".go"):
			names = append(names, dir+name)
		}
	}
	return names
}
