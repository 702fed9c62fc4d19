package mcpserver

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// roots are the part of the file system that one call may name.
type roots struct {
	dir     string      // the working directory, which need not be under a root
	options api.Options // Roots is never empty
	service api.Service
}

// roots takes the server's roots, else the client's, else the working directory.
// A call that names its checkout is kept to that.
func (s *Server) roots(ctx context.Context, c *call) (*roots, error) {
	within := &roots{dir: s.config.Dir, options: s.config.Options}
	within.service = confined{s.config.Service, within}
	if len(within.options.Roots) == 0 && c.can.RootsV2 != nil {
		var err error
		if within.options.Roots, err = c.roots(ctx); err != nil {
			return nil, err
		}
	}
	if len(within.options.Roots) == 0 {
		within.options.Roots = []string{within.dir}
	}
	return within, within.enter(c.checkout)
}

// roots asks the client each time, so they are never out of date.
func (c *call) roots(ctx context.Context) ([]string, error) {
	if err := c.ask(ctx, mcp.InputRequestMap{"roots": &mcp.ListRootsParams{}}); err != nil {
		return nil, err
	}
	var roots []string
	if answer, ok := c.answers["roots"].(*mcp.ListRootsResult); ok {
		for _, root := range answer.Roots {
			if root == nil {
				continue
			}
			if parsed, err := uri.Parse(root.URI); err == nil && parsed.IsFile() {
				roots = append(roots, env.Resolve(parsed.FsPath(), "."))
			}
		}
	}
	return roots, nil
}

// enter makes a checkout the working directory and the only root, unless the
// working directory is in it already. It never widens the roots.
func (within *roots) enter(checkout string) error {
	if checkout == "" || env.Resolve(within.dir, checkout) == env.Repository(within.options.Env, within.dir) {
		return nil
	}
	root, err := within.resolve(checkout)
	if err != nil {
		return err
	}
	if env.Repository(within.options.Env, root) != root {
		return &api.UsageError{Message: fmt.Sprintf("checkout %s is not the root of a git worktree", checkout)}
	}
	within.dir, within.options.Roots = root, []string{root}
	return nil
}

// checkoutOf returns the root of the work tree that a request's first path lies in, or "".
func checkoutOf(req *api.InspectRequest) string { return env.Repository(req.Options.Env, req.Paths[0]) }

// contains takes a resolved path.
func (within *roots) contains(path string) bool {
	return slices.ContainsFunc(within.options.Roots, func(root string) bool { return env.Within(root, path) })
}

// project is what a call without paths means.
func (within *roots) project() []string {
	if within.contains(within.dir) {
		return []string{within.dir}
	}
	return within.options.Roots
}

// resolve turns a client's path into the runtime's, or refuses it. The empty
// path is the project. Clients start servers in all sorts of directories, so a
// relative path that leads nowhere from the working directory is tried from
// each root.
func (within *roots) resolve(path string) (string, error) {
	if path == "" {
		return within.project()[0], nil
	}
	name := env.TrimPattern(path)
	if strings.HasPrefix(path, "file://") {
		parsed, err := uri.Parse(path)
		if err != nil {
			return "", err
		}
		name = parsed.FsPath()
	}
	var inside []string
	for _, dir := range append([]string{within.dir}, within.options.Roots...) {
		if resolved := env.Resolve(dir, name); within.contains(resolved) {
			inside = append(inside, resolved)
		}
	}
	if i := slices.IndexFunc(inside, exists); i >= 0 {
		return inside[i], nil
	}
	// A file that lies outside is refused rather than taken for a new one inside.
	if direct := env.Resolve(within.dir, name); len(inside) == 0 || exists(direct) {
		return "", &api.UsageError{Message: fmt.Sprintf(
			"%s is outside the roots (%s), once symbolic links are resolved: name a path inside them, or start hotlint mcp with --root DIR",
			path, strings.Join(within.options.Roots, ", "))}
	}
	return inside[0], nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
