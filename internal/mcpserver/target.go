package mcpserver

import (
	"context"
	"errors"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// target holds the arguments that inspect and autofix share.
type target struct {
	Paths      []string `json:"paths"`
	Recursive  *bool    `json:"recursive"`
	SourceCode string   `json:"source_code"`
	Enable     []string `json:"enable"`
	Disable    []string `json:"disable"`
	EnableOnly []string `json:"enable_only"`
	Since      string   `json:"since"`
}

// request turns a target into a request within the call's roots. Inline source is
// its one path's overlay.
func (s *Server) request(ctx context.Context, c *call, t *target) (*roots, *api.InspectRequest, error) {
	within, err := s.roots(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	req := &api.InspectRequest{Options: within.options, Recursive: t.Recursive == nil || *t.Recursive}
	req.Query.Selection = api.Selection{Enable: t.Enable, Disable: t.Disable, EnableOnly: t.EnableOnly}
	req.Query.Since = t.Since
	for _, path := range t.Paths {
		resolved, err := within.resolve(path)
		if err != nil {
			return nil, nil, err
		}
		req.Paths = append(req.Paths, resolved)
	}
	if t.SourceCode == "" {
		if len(req.Paths) == 0 {
			req.Paths = within.project()
		}
		return within, req, nil
	}
	if len(req.Paths) == 0 {
		req.Paths = []string{within.standalonePath(t.SourceCode)}
	}
	if info, err := os.Stat(req.Paths[0]); len(req.Paths) > 1 || err == nil && info.IsDir() {
		return nil, nil, errors.New("with source_code, paths must be the one file that holds the text, such as pkg/new.go, or be left out")
	}
	req.Query.Overlay.Files = map[string][]byte{req.Paths[0]: []byte(t.SourceCode)}
	return within, req, nil
}

// tree returns the request for a resolved path and everything below it.
func (within *roots) tree(path string) *api.InspectRequest {
	return &api.InspectRequest{Options: within.options, Paths: []string{path}, Recursive: true}
}

// standalonePath places source that has no path: alone in a directory that does
// not exist, inside the project's module so that it can import its packages.
func (within *roots) standalonePath(text string) string {
	dir := filepath.Join(within.mainModule(), "inline")
	for exists(dir) {
		dir += "_source"
	}
	// Text that does not parse gets its error from the inspection.
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly)
	if strings.HasSuffix(file.Name.Name, "_test") {
		return filepath.Join(dir, "source_test.go")
	}
	return filepath.Join(dir, "source.go")
}

// mainModule is the project's directory or, where that only holds a go.work,
// the workspace's first module, which can import the others.
func (within *roots) mainModule() string {
	dir := within.project()[0]
	text, _ := source.ReadFile(filepath.Join(dir, "go.work")) // without one, no module is used
	work, err := modfile.ParseWork("go.work", text, nil)
	if err != nil || exists(filepath.Join(dir, "go.mod")) {
		return dir
	}
	for _, use := range work.Use {
		if module := env.Resolve(dir, use.Path); within.contains(module) {
			return module
		}
	}
	return dir
}
