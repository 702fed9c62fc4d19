package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
)

// repository asks git about a work tree. No method writes to it, and all treat
// a failure as an empty answer. Every commit given is a hash that git printed.
type repository struct {
	root string
	git  *git.Git
}

func (h *handling) repository(ctx context.Context, root string) *repository {
	if h.repo == nil || h.repo.root != root {
		disarmed, _ := git.Open(ctx, root, h.Options.Env) // if that fails, so does each command
		h.repo = &repository{root, disarmed}
	}
	return h.repo
}

// checkedFiles are the pathspecs of what isChecked accepts.
var checkedFiles = []string{"*.go", "*go.mod"}

func (r *repository) output(ctx context.Context, stdin string, args ...string) string {
	out, _ := r.git.Run(ctx, strings.NewReader(stdin), args...)
	return string(out)
}

func (r *repository) paths(ctx context.Context, args ...string) ([]string, bool) {
	return r.absolute(r.git.Paths(ctx, slices.Concat(args, []string{"--"}, checkedFiles)...))
}

func (r *repository) absolute(names []string, err error) (paths []string, ok bool) {
	for _, name := range names {
		paths = append(paths, filepath.Join(r.root, name))
	}
	return paths, err == nil
}

func (r *repository) head(ctx context.Context) string {
	head, _ := r.git.Hash(ctx, "HEAD")
	return head
}

// tips returns the commits of the most recent branches and of the stash.
func (r *repository) tips(ctx context.Context) []string {
	return strings.Fields(r.output(ctx, "", "for-each-ref", "--sort=-committerdate", "--count=20", "--format=%(objectname)", "refs/heads", "refs/remotes", "refs/stash"))
}

// checkouts returns the roots of the repository's work trees.
func (r *repository) checkouts(ctx context.Context) (roots []string) {
	for line := range strings.SplitSeq(r.output(ctx, "", "worktree", "list", "--porcelain"), "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			roots = append(roots, env.Resolve(r.root, root))
		}
	}
	return roots
}

// differing lists the untracked files and those that may differ from a commit,
// which is empty before the first.
func (r *repository) differing(ctx context.Context, commit string) ([]string, bool) {
	if commit == "" {
		return r.paths(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	}
	// Unlike git diff, this never refreshes the index.
	changed, ok := r.paths(ctx, "diff-index", "-z", "--name-only", "--ignore-submodules", commit)
	untracked, _ := r.absolute(r.git.Untracked(ctx, checkedFiles...))
	return append(changed, untracked...), ok
}

// between lists the files that differ between two commits.
func (r *repository) between(ctx context.Context, from, to string) []string {
	paths, _ := r.paths(ctx, "diff-tree", "-r", "-z", "--name-only", from, to)
	return paths
}

// reflog returns HEAD's moves, newest first, each as a commit, a space and a reason.
func (r *repository) reflog(ctx context.Context) []string {
	return slices.Collect(strings.Lines(r.output(ctx, "", "log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")))
}

// lastArrival returns the commit at which HEAD last arrived other than by a
// plain commit, since it was at start with a reflog of the given length.
func (r *repository) lastArrival(ctx context.Context, start string, length int) string {
	moves := r.reflog(ctx)
	if len(moves) <= length { // it has not moved, or the reflog is off or expired
		return r.head(ctx)
	}
	for i, move := range moves[:len(moves)-length] {
		commit, reason, _ := strings.Cut(move, " ")
		action, _, _ := strings.Cut(reason, ":")
		stayed := i+1 < len(moves) && strings.HasPrefix(moves[i+1], commit)
		if !stayed && action != "commit" && action != "commit (amend)" && action != "commit (initial)" {
			return commit
		}
	}
	return start
}

// merging reports whether the work tree holds somebody's changes that git has yet to commit.
func (r *repository) merging(ctx context.Context) bool {
	out := r.output(ctx, "MERGE_HEAD\nCHERRY_PICK_HEAD\nREVERT_HEAD\n", "cat-file", "--batch-check=%(objecttype)")
	conflicts, _ := r.paths(ctx, "ls-files", "-z", "--unmerged")
	return strings.Contains(out, "commit") || len(conflicts) > 0
}

// texts returns each file's normalised text at each commit, in the commits' order.
func (r *repository) texts(ctx context.Context, commits, paths []string) map[string][][]byte {
	nameOf := func(commit, path string) string { return commit + ":" + filepath.ToSlash(env.Relative(r.root, path)) }
	var names []string
	for _, path := range paths {
		for _, commit := range commits {
			if commit != "" && env.Within(r.root, path) {
				names = append(names, nameOf(commit, path))
			}
		}
	}
	blobs, texts := r.git.Blobs(ctx, names...), map[string][][]byte{}
	for _, path := range paths {
		for _, commit := range commits {
			texts[path] = append(texts[path], source.Normalize(blobs[nameOf(commit, path)]))
		}
	}
	return texts
}
