package dropin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
)

// confine returns nil if a config may have a path read or written: with links
// resolved, it lies in the config's project and outside .git. A config in no project
// has its own directory and, if it is the user's, the project at hand.
func (in *invocation) confine(path, configFile string) error {
	dir := filepath.Dir(configFile)
	roots := []string{env.Project(in.Env.Environ, dir)}
	if roots[0] == "" {
		roots[0] = dir
		if in.flag("config") != "" || dir == in.Env.Resolve(env.Home(in.Env.Environ)) {
			roots = append(roots, cmp.Or(env.Project(in.Env.Environ, in.Env.Dir), in.Env.Dir))
		}
	}
	if slices.ContainsFunc(roots, func(root string) bool { return env.Holds(root, in.Env.Resolve(path)) }) {
		return nil
	}
	return fmt.Errorf("%s leads outside the repository's files", path)
}
