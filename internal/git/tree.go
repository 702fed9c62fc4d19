package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
)

// Tree is a commit's entries, by their paths from the repository's root.
type Tree map[string]Entry

// Entry is what a tree has at one path.
type Entry struct {
	Kind Kind
	Hash string // of a blob, or of a submodule's commit
}

// Kind is that of an entry.
type Kind string

// The kinds.
const (
	File      Kind = "file"
	Link      Kind = "link"
	Submodule Kind = "submodule"
)

// Tree lists a commit. It leaves out any path that would lead out of the work tree.
func (g *Git) Tree(ctx context.Context, commit string) (Tree, error) {
	lines, err := g.Paths(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	tree := make(Tree, len(lines))
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		entry := Entry{File, about[strings.LastIndexByte(about, ' ')+1:]}
		switch {
		case !filepath.IsLocal(name):
			continue
		case strings.HasPrefix(about, submoduleMode):
			entry.Kind = Submodule
		case strings.HasPrefix(about, linkMode):
			entry.Kind = Link
		}
		tree[name] = entry
	}
	return tree, err
}

const linkMode = "120000 "

// Differing lists the tracked files that may differ from a commit's. Unlike git
// diff it never refreshes the index, so some of them may only have been touched.
func (g *Git) Differing(ctx context.Context, commit string) ([]string, error) {
	return g.Paths(ctx, "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--")
}

// Unwatched lists the files that Differing passes over: those that are neither
// tracked nor ignored, and those that the index is told to take for unchanged.
func (g *Git) Unwatched(ctx context.Context) (names []string, err error) {
	lines, err := g.Paths(ctx, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	for _, line := range lines {
		// What a sparse checkout leaves out has not been deleted.
		if tag, name, _ := strings.Cut(line, " "); tag != "H" && env.Exists(filepath.Join(g.dir, name)) {
			names = append(names, name)
		}
	}
	return names, err
}

// ForkPoint returns the merge base of a revision and HEAD.
func (g *Git) ForkPoint(ctx context.Context, revision string) (string, error) {
	base, err := g.MergeBase(ctx, revision, "HEAD")
	if err != nil {
		if _, unknown := g.Commit(ctx, revision); unknown != nil {
			return "", unknown
		}
	}
	return base, err
}

// IsShallow reports whether the repository was cloned without all its history.
func (g *Git) IsShallow(ctx context.Context) bool {
	answer, _ := g.Line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}
