package env

import (
	"path/filepath"
)

// Nearest returns the closest directory at or above dir that holds one of the
// names, or "" if there is none.
func Nearest(dir string, names ...string) string {
	for {
		for _, name := range names {
			if Exists(filepath.Join(dir, name)) {
				return dir
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Repository returns the root of the git work tree that holds dir, or "". A work
// tree that takes in the home directory does not count for what lies in there: it
// holds dotfiles, not the projects below it.
func Repository(environ []string, dir string) string {
	root := Nearest(dir, ".git")
	if home := Home(environ); home != "" {
		if home = Resolve(dir, home); Within(root, home) && Within(home, dir) {
			return ""
		}
	}
	return root
}
