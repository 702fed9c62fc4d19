package env

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is how many dangling links Resolve follows: Linux's own limit.
const maxLinks = 40

// Resolve makes path absolute, taking a relative one from dir, and resolves its
// symbolic links and its case. Neither the file nor its directories need exist:
// a dangling link resolves to where a write through it would land.
func Resolve(dir, path string) string {
	links := maxLinks
	return resolve(Join(dir, path), &links)
}

func resolve(path string, links *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return diskSpeller.respell(resolved)
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name == "" {
		return filepath.Clean(path)
	}
	parent = resolve(parent, links)
	path = filepath.Join(parent, name)
	if target, err := os.Readlink(path); err == nil && *links > 0 {
		*links--
		return resolve(Join(parent, target), links)
	}
	return path
}

// Join takes a relative path from a directory. It does not clean, since ".." after a link leaves the link's target.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// Within reports whether path is dir or lies below it. Both must be resolved.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Holds is Within, but for git's own files: those in a .git below dir.
func Holds(dir, path string) bool {
	names := strings.Split(Relative(dir, path), string(filepath.Separator))
	return Within(dir, path) && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, ".git") })
}

// Relative returns path from dir if it lies within it, and otherwise whole.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Exists reports whether a path leads to a file or a directory.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// TrimPattern turns the go command's "dir/..." into the directory it means.
func TrimPattern(path string) string {
	if filepath.Base(path) != "..." {
		return path
	}
	return strings.TrimSuffix(path, "...") + "."
}
