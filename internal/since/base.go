// Package since compares the code's findings with those of its base: the merge
// base of a git revision and HEAD. It analyses nothing itself. A [Base] is an
// overlay that turns today's files into the base's, with a list of what an overlay
// cannot undo. Findings that depend on the latter are never called old.
package since

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// Base is the code as it was, in the work trees that a request names.
type Base struct {
	// Overlay shows the base in place of the disk.
	Overlay api.Overlay
	// Changed lists the files that differ from the base's and can matter to a package, sorted.
	Changed []string
	// Moved lists the modules that a go.mod requires at another version than it did.
	Moved []string
	// Repeated says that an earlier call had this base, so that its analysis is likely to be at hand.
	Repeated bool

	revision string
	now      *api.Overlay
	trees    map[string]git.Tree // by the root of the work tree
	added    map[string]bool     // files that the base is known to lack
	gaps     []gap
	// includers remembers the answers of includesChange.
	includers map[string]bool
}

// gap is a file, or a directory with all below it, whose base cannot be shown.
type gap struct{ path, reason string }

// Reader reads bases, and remembers git's objects, which never change. The zero
// value is ready, and safe for concurrent use.
type Reader struct {
	trees stamp.Memo[git.Tree]
	blobs stamp.Memo[[]byte]
	// surveys are those that are kept, and due the ones about to be, by their questions' keys.
	surveys stamp.Memo[*survey]
	due     sync.Map
	// used is set by the first Read, which keeps no survey: without a daemon it is the only one.
	used atomic.Bool
}

// The bounds of a Reader's memory.
const maxTrees, maxBlobs = 16, 2000

// Read returns the base of a request. A revision that a whole repository lacks,
// and a path outside any, are an [api.UsageError].
func (r *Reader) Read(ctx context.Context, req *api.InspectRequest) (*Base, error) {
	defer r.used.Store(true)
	now := &req.Query.Overlay
	b := &Base{Repeated: true, revision: req.Query.Since, now: now, trees: map[string]git.Tree{}, added: map[string]bool{}, includers: map[string]bool{}}
	b.Overlay = api.Overlay{Files: map[string][]byte{}, Absent: slices.Clone(now.Absent)}
	maps.Copy(b.Overlay.Files, now.Files)
	roots := map[string]bool{}
	for _, path := range req.Paths {
		root := git.WorkTree(path)
		if root == "" {
			return nil, b.unusable(fmt.Errorf("%s is not in a git repository", path))
		}
		roots[root] = true
	}
	// Outer trees come first, since they say at which commit a submodule was.
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		if b.trees[root] != nil {
			continue
		}
		q := question{root: root, revision: b.revision, environ: req.Options.Env}
		s, err := r.survey(ctx, q)
		switch {
		case err == nil:
			err = r.addTree(ctx, b, q, s)
		case errors.Is(err, git.ErrNoCommit) && s.git.IsShallow(ctx):
			err = fmt.Errorf("%w; a shallow clone needs more history", err)
		case s.commit == "" && !errors.Is(err, git.ErrNoAncestor):
			return nil, cmp.Or(ctx.Err(), b.unusable(err))
		}
		if err != nil {
			b.gaps = append(b.gaps, gap{root, err.Error()})
		}
	}
	slices.Sort(b.Changed)
	return b, ctx.Err()
}

func (b *Base) unusable(err error) error {
	return &api.UsageError{Message: fmt.Sprintf("cannot compare with %s: %v", b.revision, err)}
}

// addTree takes in one work tree and its submodules.
func (r *Reader) addTree(ctx context.Context, b *Base, q question, s *survey) error {
	root, tree, names := q.root, s.tree, slices.Clone(s.names)
	b.Repeated = b.Repeated && s.stamps != nil
	for _, path := range slices.Concat(slices.Collect(maps.Keys(b.now.Files)), b.now.Absent) {
		// A saved file that is neither the base's nor listed yet is one that git ignores.
		if name := env.Relative(root, path); git.WorkTree(path) == root && (tree[name].Kind == git.File || !env.Exists(path)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	texts, err := r.texts(ctx, s.git, tree, names)
	if err != nil {
		return err
	}
	b.trees[root] = tree
	for _, name := range names {
		text, was := texts[name]
		b.undo(filepath.Join(root, name), text, was, tree[name].Kind)
	}
	for name, entry := range tree {
		if entry.Kind == git.File {
			continue
		}
		switch path := filepath.Join(root, name); {
		case entry.Kind == git.Submodule && git.WorkTree(path) == path:
			inner := question{path, entry.Hash, true, q.environ}
			s, err := r.survey(ctx, inner)
			if err == nil {
				err = r.addTree(ctx, b, inner, s)
			}
			if err != nil {
				b.gaps = append(b.gaps, gap{path, err.Error()})
			}
		case entry.Kind == git.Link && isSource(path) && slices.Contains(b.Changed, env.Resolve(path, ".")):
			b.gaps = append(b.gaps, gap{filepath.Dir(path), "a symbolic link leads to a file that has changed"})
		}
	}
	return nil
}

// texts returns what a tree has for those of some names that the go command reads.
func (r *Reader) texts(ctx context.Context, g *git.Git, tree git.Tree, names []string) (map[string][]byte, error) {
	texts, missing := map[string][]byte{}, map[string]string{}
	for _, name := range names {
		if entry := tree[name]; entry.Kind == git.File && (isSource(name) || isModuleFile(name)) {
			var known bool
			if texts[name], known = r.blobs.Get(entry.Hash); !known {
				missing[name] = entry.Hash
			}
		}
	}
	blobs := g.Blobs(ctx, slices.Collect(maps.Values(missing))...)
	for name, hash := range missing {
		blob, ok := blobs[hash]
		if !ok {
			return nil, fmt.Errorf("git lacks the earlier text of %s, as a partial clone may", name)
		}
		texts[name] = bytes.Clone(blob) // or it would keep the whole batch alive
		r.blobs.Put(hash, texts[name], maxBlobs)
	}
	return texts, nil
}

// undo takes in a file that may differ from the base's.
func (b *Base) undo(path string, text []byte, was bool, kind git.Kind) {
	if !isSource(path) && !isModuleFile(path) {
		if !env.Exists(path) { // a package may embed it
			b.Changed = append(b.Changed, path)
		}
		return
	}
	today, err := b.now.Text(path)
	if kind != git.Link && was == (err == nil) && bytes.Equal(source.Normalize(text), today) {
		return
	}
	b.Changed = append(b.Changed, path)
	switch {
	case kind == git.Link:
		b.gaps = append(b.gaps, gap{filepath.Dir(path), "a symbolic link has changed"})
	case isModuleFile(path):
		b.compareModuleFile(path, text, today)
	case was:
		b.Overlay.Files[path] = text
		b.Overlay.Absent = slices.DeleteFunc(b.Overlay.Absent, func(absent string) bool { return absent == path })
	default:
		delete(b.Overlay.Files, path)
		b.Overlay.Absent, b.added[path] = append(b.Overlay.Absent, path), true
	}
}

// Doubts reports whether git cannot say what a file was, so that its package
// must be analysed whether or not a change reaches it.
func (b *Base) Doubts(path string) bool { return b.doubt(path) != "" }

// doubt says why, or returns "".
func (b *Base) doubt(path string) string {
	for _, g := range b.gaps {
		if env.Within(g.path, path) {
			return g.reason
		}
	}
	if b.added[path] {
		return ""
	}
	for root, tree := range b.trees {
		if name, within := strings.CutPrefix(path, root+"/"); within && tree[name].Kind != "" {
			return ""
		}
	}
	return "git does not track the file"
}

func isSource(path string) bool { return source.IsPackageFile(filepath.Base(path)) || IsC(path) }
