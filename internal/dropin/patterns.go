package dropin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// target is a file or a directory that the arguments name.
type target struct {
	path      string // resolved
	spelled   string // absolute, through the caller's links
	recursive bool
}

// findTargets reads the arguments as the go command reads patterns of directories.
func (in *invocation) findTargets() (targets []target, err error) {
	patterns := in.args
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	for _, pattern := range patterns {
		name := env.TrimPattern(pattern)
		names, recursive := []string{name}, name != pattern
		if prefix, open := strings.CutSuffix(name, "..."); open && !recursive {
			names, recursive = in.dirsBeginning(prefix), true
		} else if strings.Contains(name, "...") {
			return nil, fmt.Errorf(`the pattern %s has "..." before its end; name the directories`, pattern)
		}
		for _, name := range names {
			targets = append(targets, target{in.Env.Resolve(name), in.spell(name), recursive})
		}
	}
	return targets, nil
}

// dirsBeginning returns the directories that "prefix..." stands for, or else the prefix.
func (in *invocation) dirsBeginning(prefix string) (dirs []string) {
	parent, start := filepath.Split(prefix)
	entries, _ := os.ReadDir(in.Env.Resolve(parent + "."))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), start) {
			dirs = append(dirs, parent+entry.Name())
		}
	}
	if len(dirs) == 0 {
		return []string{prefix}
	}
	return dirs
}

// spell makes a path absolute as the go command does, from $PWD. An editor knows
// its files by such names.
func (in *invocation) spell(path string) string {
	spelled := filepath.Clean(path)
	if !filepath.IsAbs(path) {
		spelled = filepath.Join(in.Env.Getenv("PWD"), path)
	}
	if resolved := in.Env.Resolve(path); !filepath.IsAbs(spelled) || in.Env.Resolve(spelled) != resolved {
		return resolved
	}
	return spelled
}

// respell returns a resolved path as the caller would spell it.
func respell(targets []target, path string) string {
	for _, t := range targets {
		if env.Within(t.path, path) {
			return filepath.Join(t.spelled, env.Relative(t.path, path))
		}
	}
	return path
}

// aim points a request at the targets.
func aim(req *api.InspectRequest, targets []target) {
	req.OwnModule = true
	for _, t := range targets {
		req.Paths = append(req.Paths, t.path)
		if slices.ContainsFunc(targets, func(other target) bool { return other.path == t.path && other.recursive }) {
			req.Recursive = true
		} else {
			req.Shallow = append(req.Shallow, t.path)
		}
	}
}
