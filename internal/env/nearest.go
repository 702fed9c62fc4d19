package env

import (
	"path/filepath"
)

// FirstIn returns the path of the first of some names that a directory holds, or "".
func FirstIn(dir string, names ...string) string {
	for _, name := range names {
		if path := filepath.Join(dir, name); Exists(path) {
			return path
		}
	}
	return ""
}

// Nearest returns the closest directory at or above dir that holds one of the
// names, or "" if there is none.
func Nearest(dir string, names ...string) string {
	for FirstIn(dir, names...) == "" {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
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

// Project returns the repository that holds dir, or else its module, or "".
func Project(environ []string, dir string) string {
	if root := Repository(environ, dir); root != "" {
		return root
	}
	return Nearest(dir, "go.mod")
}
