package dropin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
)

// projectOf returns the repository that holds a directory, or else its module, or "".
func (in *invocation) projectOf(dir string) string {
	return cmp.Or(env.Repository(in.Env.Environ, dir), env.Nearest(dir, "go.mod"))
}

// confine returns nil if a config may have a path read or written: with links
// resolved, it lies in the config's project and outside .git. A config in no project
// has its own directory and, if it is the user's, the project at hand.
func (in *invocation) confine(path, configFile string) error {
	dir := filepath.Dir(configFile)
	roots := []string{in.projectOf(dir)}
	if roots[0] == "" {
		roots[0] = dir
		if in.flag("config") != "" || dir == in.Env.Resolve(env.Home(in.Env.Environ)) {
			roots = append(roots, cmp.Or(in.projectOf(in.Env.Dir), in.Env.Dir))
		}
	}
	target := in.Env.Resolve(path)
	for _, root := range roots {
		names := strings.Split(strings.ToLower(env.Relative(root, target)), string(filepath.Separator))
		if env.Within(root, target) && !slices.Contains(names, ".git") {
			return nil
		}
	}
	return fmt.Errorf("%s leads outside the repository's files", path)
}
