package changed

// This file works out which commits a revision stands for in a work tree.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
)

// baseline is the past that changes are counted from. A merge base wins over a revision.
type baseline struct{ revision, mergeBase string }

// unstaged counts changes from the index.
var unstaged baseline

// commits returns git diff's arguments for the work tree at root, where g runs:
// none for the index, one commit, or the two of a range. A submodule follows its
// superproject, unless it holds a named path and knows the revision itself.
func (c *comparison) commits(ctx context.Context, g *git.Git, root string, past baseline) ([]string, error) {
	if past == unstaged {
		return nil, nil
	}
	commits, err := ownCommits(ctx, g, past)
	outerRoot := git.WorkTree(filepath.Dir(root))
	if c.named[root] && !errors.Is(err, git.ErrNoCommit) || root == "" || outerRoot == "" || outerRoot == root {
		return commits, err
	}
	path := filepath.ToSlash(env.Relative(outerRoot, root))
	outer, outerErr := git.Open(ctx, outerRoot, os.Environ())
	if outerErr != nil || !outer.HasSubmodule(ctx, path) {
		return commits, err
	}
	if commits, err = c.commits(ctx, outer, outerRoot, past); err != nil {
		return nil, err
	}
	for i, commit := range commits {
		if commits[i], err = recordedIn(ctx, outer, commit, g, path); err != nil {
			return nil, fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return commits, nil
}

// recordedIn returns what a superproject's commit has for the submodule at a path.
func recordedIn(ctx context.Context, outer *git.Git, commit string, submodule *git.Git, path string) (string, error) {
	switch recorded, err := outer.Recorded(ctx, commit, path); {
	case err != nil:
		return "", err
	case recorded == "":
		return submodule.EmptyTree(ctx)
	default:
		return submodule.Commit(ctx, recorded)
	}
}

// ownCommits resolves the past in g's own repository.
func ownCommits(ctx context.Context, g *git.Git, past baseline) ([]string, error) {
	commits, err := resolve(ctx, g, past)
	if errors.Is(err, git.ErrNoCommit) && precedesHistory(ctx, g, past) {
		empty, err := g.EmptyTree(ctx)
		return []string{empty}, err
	}
	return commits, err
}

// ancestorOfHead matches HEAD~, HEAD^^ and the like.
var ancestorOfHead = regexp.MustCompile(`^(HEAD|@)(~\d*|\^1?)+$`)

// precedesHistory reports whether a past that git does not know lies before the
// first commit, as against in history that a shallow clone lacks.
func precedesHistory(ctx context.Context, g *git.Git, past baseline) bool {
	if _, err := g.Commit(ctx, "HEAD"); err != nil {
		return errors.Is(err, git.ErrNoCommit)
	}
	return ancestorOfHead.MatchString(cmp.Or(past.mergeBase, past.revision)) && !g.IsShallow(ctx)
}

func resolve(ctx context.Context, g *git.Git, past baseline) ([]string, error) {
	from, to, isRange := strings.Cut(past.revision, "..")
	to, symmetric := strings.CutPrefix(to, ".")
	if past.mergeBase != "" {
		from, to, isRange, symmetric = past.mergeBase, "", false, true
	}
	first, err := g.Commit(ctx, cmp.Or(from, "HEAD"))
	if err != nil || !isRange && !symmetric {
		return []string{first}, err
	}
	last, err := g.Commit(ctx, cmp.Or(to, "HEAD"))
	if err == nil && symmetric {
		first, err = g.MergeBase(ctx, first, last)
	}
	if isRange {
		return []string{first, last}, err
	}
	return []string{first}, err
}
