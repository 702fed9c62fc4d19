package changed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hotlint/hotlint/internal/git"
)

// checkout answers the questions about changed lines.
type checkout struct{ *git.Git }

func newGit(ctx context.Context, dir string) (*checkout, error) {
	disarmed, err := git.Open(ctx, dir, os.Environ())
	return &checkout{disarmed}, err
}

// errNoCommit is wrapped by the error for a revision that the repository lacks.
var errNoCommit = errors.New("git knows no commit")

// line runs a command whose answer is one line.
func (g *checkout) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.Run(ctx, nil, args...)
	return string(bytes.TrimSpace(out)), err
}

// commit returns the hash of a revision. Only its result may reach other commands.
func (g *checkout) commit(ctx context.Context, revision string) (string, error) {
	// Peeling comes second, since ":/text" would take the suffix as text.
	name := revision
	for _, suffix := range []string{"", "^{commit}"} {
		var err error
		if name, err = g.line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+suffix); git.AnsweredNo(err) || strings.HasPrefix(name, "^") {
			return "", fmt.Errorf("%w %q", errNoCommit, revision)
		} else if err != nil {
			return "", err
		}
	}
	return name, nil
}

func (g *checkout) mergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := g.line(ctx, "merge-base", a, b)
	if git.AnsweredNo(err) {
		return "", errors.New("the revisions have no common ancestor; a shallow clone needs more history")
	}
	return base, err
}

// emptyTree returns the hash of the tree without files, against which all is new.
func (g *checkout) emptyTree(ctx context.Context) (string, error) {
	return g.line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// hasSubmodule reports whether the index has a submodule at a path.
func (g *checkout) hasSubmodule(ctx context.Context, path string) bool {
	entries, _ := g.Run(ctx, nil, "ls-files", "-z", "--stage", "--", ":(literal)"+path)
	first, _, _ := strings.Cut(string(entries), "\x00")
	return strings.HasPrefix(first, submoduleMode) && strings.HasSuffix(first, "\t"+path)
}

// submoduleMode starts a submodule's entry in a listing of the index or of a tree.
const submoduleMode = "160000 "

// recorded returns the commit that a tree has for a submodule, or "" if it has none.
func (g *checkout) recorded(ctx context.Context, tree, path string) (string, error) {
	entry, err := g.line(ctx, "ls-tree", tree, "--", ":(literal)"+path)
	if rest, ok := strings.CutPrefix(entry, submoduleMode+"commit "); ok {
		commit, _, _ := strings.Cut(rest, "\t")
		return commit, err
	}
	return "", err
}

// diff returns a patch without context. Line endings alone are no change.
func (g *checkout) diff(ctx context.Context, args ...string) ([]byte, error) {
	return g.Run(ctx, nil, append([]string{
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--ignore-cr-at-eol",
		"--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/",
	}, args...)...)
}

// untracked lists the files below the directory that are neither tracked nor ignored.
func (g *checkout) untracked(ctx context.Context) ([]string, error) {
	out, err := g.Run(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}
