package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
)

// IsSteady reports whether a revision means the same until one of the Inputs changes.
// One that goes by a reflog and the clock, or by another work tree, need not.
func IsSteady(revision string) bool {
	return !strings.Contains(revision, "@{") && !strings.Contains(revision, "worktrees/")
}

// Inputs lists, for the root of a work tree, the files and directories on which the
// answers of ForkPoint, Differing and Unwatched depend. Some may not exist. Of the files
// in the work tree it lists those whose content matters to the caller, and the rules to ignore.
func (g *Git) Inputs(ctx context.Context, matters func(name string) bool) ([]string, error) {
	places, placesErr := g.Line(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--git-path", "index")
	settings, settingsErr := g.Paths(ctx, "config", "--list", "--show-origin", "-z")
	// Only --killed lists a directory that has taken a tracked file's name.
	names, namesErr := g.Paths(ctx, "ls-files", "-z", "--cached", "--others", "--killed", "--exclude-standard", "--directory")
	if err := errors.Join(placesErr, settingsErr, namesErr); err != nil {
		return nil, err
	}
	paths := append(g.settingsFiles(settings), filepath.Join(g.dir, ".git"))
	for place := range strings.SplitSeq(places, "\n") {
		paths = slices.Concat(paths, below(ctx, filepath.Join(place, "refs"), true), below(ctx, filepath.Join(place, "info"), true), []string{place})
		entries, _ := os.ReadDir(place) // the index has none
		for _, entry := range entries {
			paths = append(paths, filepath.Join(place, entry.Name()))
		}
	}
	// A file that comes or goes changes its directory, so those in untracked directories need no entry.
	dirs := []string{g.dir}
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			dirs = append(dirs, below(ctx, filepath.Join(g.dir, name), false)...)
		}
		if matters(name) {
			paths = append(paths, filepath.Join(g.dir, name))
		}
		for ; name != filepath.Dir(name); name = filepath.Dir(name) {
			dirs = append(dirs, filepath.Join(g.dir, filepath.Dir(name)))
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		paths = append(paths, dir)
		if rules := filepath.Join(dir, ".gitignore"); env.Exists(rules) {
			paths = append(paths, rules)
		}
	}
	return paths, ctx.Err()
}

// settingsFiles returns the files that may hold settings or rules to ignore, given
// the origin and the text of each setting in turn.
func (g *Git) settingsFiles(settings []string) []string {
	home := env.Home(g.environ)
	own := filepath.Join(cmp.Or(env.Getenv(g.environ, "XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	paths := []string{
		cmp.Or(env.Getenv(g.environ, "GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		cmp.Or(env.Getenv(g.environ, "GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(own, "config"), filepath.Join(own, "ignore"),
	}
	for i := 0; i+1 < len(settings); i += 2 {
		origin, inFile := strings.CutPrefix(settings[i], "file:")
		if inFile {
			paths = append(paths, origin)
		}
		key, value, _ := strings.Cut(settings[i+1], "\n")
		if strings.HasPrefix(value, "~/") {
			value = home + value[1:]
		}
		if key == "core.excludesfile" {
			paths = append(paths, value)
		} else if strings.HasPrefix(key, "include") {
			paths = append(paths, env.Join(filepath.Dir(origin), value))
		}
	}
	for i, path := range paths {
		paths[i] = env.Join(g.dir, path)
	}
	return paths
}

// below lists a directory and those below it, and their files if asked to.
func below(ctx context.Context, dir string, files bool) (paths []string) {
	// The separator has it follow a link, as git does for refs.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error { // git cannot read more than this can
		if files || entry != nil && entry.IsDir() {
			paths = append(paths, path)
		}
		return ctx.Err()
	})
	return paths
}
