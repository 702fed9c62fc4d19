package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// WorkTree returns the root that git finds from a path, or "". Unlike
// [env.Repository], it accepts a home directory.
func WorkTree(path string) string { return env.Nearest(path, ".git") }

// Dir returns where git keeps the state of the work tree at a root.
func Dir(root string) string {
	path := filepath.Join(root, ".git")
	pointer, err := source.ReadFile(path) // it is a file in a linked work tree or a submodule
	if err != nil {
		return path
	}
	return env.Resolve(root, strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")))
}

// ErrNoCommit is wrapped by the error for a revision that the repository lacks.
var ErrNoCommit = errors.New("git knows no commit")

// ErrNoAncestor is the error for revisions without a merge base.
var ErrNoAncestor = errors.New("the revisions have no common ancestor; a shallow clone needs more history")

// Line runs a command whose answer is one line.
func (g *Git) Line(ctx context.Context, args ...string) (string, error) {
	out, err := g.Run(ctx, nil, args...)
	return string(bytes.TrimSpace(out)), err
}

// Paths runs a command that is given -z, and returns the paths that it lists.
func (g *Git) Paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Run(ctx, nil, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// Untracked lists the files below the directory that are neither tracked nor
// ignored: those that match a pathspec, or all if there is none.
func (g *Git) Untracked(ctx context.Context, pathspecs ...string) ([]string, error) {
	return g.Paths(ctx, append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, pathspecs...)...)
}

// Ignores reports whether git ignores a path.
func (g *Git) Ignores(ctx context.Context, path string) (bool, error) {
	_, err := g.Run(ctx, nil, "check-ignore", "--quiet", "--", path)
	if AnsweredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Blobs returns the content of each "commit:path", by that name. It leaves out
// those that are no file or that git cannot read.
func (g *Git) Blobs(ctx context.Context, names ...string) map[string][]byte {
	blobs := map[string][]byte{}
	var batch []string
	for _, name := range names {
		if !strings.Contains(name, "\n") {
			batch = append(batch, name)
		} else if blob, err := g.Run(ctx, nil, "cat-file", "blob", name); err == nil {
			blobs[name] = blob
		}
	}
	if len(batch) == 0 {
		return blobs
	}
	rest, _ := g.Run(ctx, strings.NewReader(strings.Join(batch, "\n")+"\n"), "cat-file", "--batch=%(objecttype) %(objectsize)")
	for _, name := range batch {
		var header []byte
		header, rest, _ = bytes.Cut(rest, []byte("\n"))
		kind, digits, _ := strings.Cut(string(header), " ")
		if size, err := strconv.Atoi(digits); err == nil && size < len(rest) {
			if kind == "blob" {
				blobs[name] = rest[:size]
			}
			rest = rest[size+1:]
		}
	}
	return blobs
}

// Hash returns that of the object with a name.
func (g *Git) Hash(ctx context.Context, name string) (string, error) {
	return g.Line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
}

// Commit returns the hash of a revision. Only its result may reach other commands.
func (g *Git) Commit(ctx context.Context, revision string) (string, error) {
	// Peeling comes second, since ":/text" would take the suffix as text.
	name := revision
	for _, suffix := range []string{"", "^{commit}"} {
		var err error
		if name, err = g.Hash(ctx, name+suffix); AnsweredNo(err) || strings.HasPrefix(name, "^") {
			return "", fmt.Errorf("%w %q", ErrNoCommit, revision)
		} else if err != nil {
			return "", err
		}
	}
	return name, nil
}

// MergeBase returns the best common ancestor of two revisions.
func (g *Git) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := g.Line(ctx, "merge-base", "--end-of-options", a, b)
	if AnsweredNo(err) {
		return "", ErrNoAncestor
	}
	return base, err
}

// EmptyTree returns the hash of the tree without files, against which all is new.
func (g *Git) EmptyTree(ctx context.Context) (string, error) {
	return g.Line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// HasSubmodule reports whether the index has a submodule at a path.
func (g *Git) HasSubmodule(ctx context.Context, path string) bool {
	entries, _ := g.Run(ctx, nil, "ls-files", "-z", "--stage", "--", ":(literal)"+path)
	first, _, _ := strings.Cut(string(entries), "\x00")
	return strings.HasPrefix(first, submoduleMode) && strings.HasSuffix(first, "\t"+path)
}

// submoduleMode starts a submodule's entry in a listing of the index or of a tree.
const submoduleMode = "160000 "

// Recorded returns the commit that a tree has for a submodule, or "" if it has none.
func (g *Git) Recorded(ctx context.Context, tree, path string) (string, error) {
	entry, err := g.Line(ctx, "ls-tree", tree, "--", ":(literal)"+path)
	if rest, ok := strings.CutPrefix(entry, submoduleMode+"commit "); ok {
		commit, _, _ := strings.Cut(rest, "\t")
		return commit, err
	}
	return "", err
}

// Diff returns a patch without context. Line endings alone are no change.
func (g *Git) Diff(ctx context.Context, args ...string) ([]byte, error) {
	return g.Run(ctx, nil, append([]string{
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--ignore-cr-at-eol",
		"--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/",
	}, args...)...)
}
