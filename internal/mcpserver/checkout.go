package mcpserver

import (
	"encoding/json"
	"fmt"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// checkoutIn returns the one argument that every tool takes.
func checkoutIn(arguments json.RawMessage) string {
	var common struct {
		Checkout string `json:"checkout"`
	}
	_ = json.Unmarshal(arguments, &common) // they have passed the schema, or are absent
	return common.Checkout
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
