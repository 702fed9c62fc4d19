package since

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// Git's processes take longer than a warm check does. So in the pause after a call,
// git is asked once more, with the stamps of all that its answers depend on. Later
// calls take those answers for as long as the stamps stay.

const (
	// pause lets the call that asked git end first.
	pause = 50 * time.Millisecond
	// settling is just over the time after which a stamp can be trusted.
	settling = 2100 * time.Millisecond
	// maxListing bounds the time from listing git's inputs to stamping them. Whatever
	// makes the list out of date in between then leaves a stamp that has not settled.
	maxListing = time.Second
)

// question asks how a work tree differs from a revision.
type question struct {
	root, revision string
	// recorded says that the revision is a submodule's base itself, and needs no merge base.
	recorded bool
	environ  []string
}

func (q question) key() string { return fmt.Sprintf("%#v", q) }

// survey is git's answer. It is never modified.
type survey struct {
	git    *git.Git
	commit string // empty if there is no base
	tree   git.Tree
	names  []string // the files that may differ from the tree's
	// If the survey is kept, sources has the stamps of the tree's source files by name,
	// and stamps those of git's other inputs by path. A change to the first only adds a name.
	sources, stamps map[string]stamp.Stamp
}

// survey answers a question. With an error, it returns as much as it has.
func (r *Reader) survey(ctx context.Context, q question) (*survey, error) {
	key := q.key()
	if kept, ok := r.surveys.Get(key); ok && kept.holds() {
		return kept.withEdits(q.root), nil
	}
	r.surveys.Forget(key)
	g, _ := git.Open(ctx, q.root, q.environ) // if that fails, so does each command
	s, err := r.ask(ctx, g, q)
	if err == nil && r.used.Load() && git.IsSteady(q.revision) {
		if _, due := r.due.LoadOrStore(key, true); !due {
			time.AfterFunc(pause, func() {
				defer r.due.Delete(key)
				if ctx := context.WithoutCancel(ctx); !r.keep(ctx, q) {
					time.Sleep(settling)
					r.keep(ctx, q)
				}
			})
		}
	}
	return s, err
}

func (r *Reader) ask(ctx context.Context, g *git.Git, q question) (s *survey, err error) {
	s = &survey{git: g, commit: q.revision}
	if !q.recorded {
		if s.commit, err = g.ForkPoint(ctx, q.revision); err != nil {
			return &survey{git: g}, err
		}
	}
	var group errgroup.Group
	var differing, unwatched []string
	group.Go(func() (err error) { differing, err = g.Differing(ctx, s.commit); return err })
	group.Go(func() (err error) { unwatched, err = g.Unwatched(ctx); return err })
	if s.tree, _ = r.trees.Get(s.commit); s.tree == nil {
		group.Go(func() (err error) { s.tree, err = g.Tree(ctx, s.commit); return err })
	}
	if err = group.Wait(); err == nil {
		s.names = slices.Concat(differing, unwatched)
		r.trees.Put(s.commit, s.tree, maxTrees)
	}
	return s, err
}

// keep remembers the answer to a question, and reports whether it could. It cannot
// if anything but a source file has only just changed.
func (r *Reader) keep(ctx context.Context, q question) bool {
	listing, cancel := context.WithTimeout(ctx, maxListing)
	defer cancel()
	g, _ := git.Open(listing, q.root, q.environ)
	inputs, err := g.Inputs(listing, func(name string) bool { return isSource(name) || isModuleFile(name) })
	stamps, unsettled := map[string]stamp.Stamp{}, map[string]bool{}
	for _, path := range inputs {
		if stamps[path], _ = stamp.Path(path); !stamps[path].Settled() { // a missing file has the zero stamp
			unsettled[path] = true
		}
	}
	if err != nil || listing.Err() != nil {
		return false
	}
	s, err := r.ask(ctx, g, q)
	s.sources, s.stamps = map[string]stamp.Stamp{}, stamps
	listed := map[string]bool{}
	for _, name := range s.names {
		listed[name] = true
	}
	for path, was := range stamps {
		name := env.Relative(q.root, path)
		switch {
		case !isSource(path) || !listed[name] && s.tree[name].Kind != git.File:
			continue
		case listed[name]: // each call reads it anyway
		case unsettled[path]:
			s.names = append(s.names, name)
		default:
			s.sources[name] = was
		}
		delete(stamps, path)
		delete(unsettled, path)
	}
	if err != nil || len(unsettled) > 0 {
		return false
	}
	r.surveys.Put(q.key(), s, maxTrees)
	return true
}

// withEdits returns a kept survey, with the names of the source files written since.
func (s *survey) withEdits(root string) *survey {
	now := *s
	now.names = slices.Clip(s.names)
	for name, was := range s.sources {
		if is, _ := stamp.Path(filepath.Join(root, name)); is != was {
			now.names = append(now.names, name)
		}
	}
	return &now
}

// holds reports whether git would still give a kept survey, edits to its sources aside.
func (s *survey) holds() bool {
	for path, was := range s.stamps {
		if now, _ := stamp.Path(path); now != was {
			return false
		}
	}
	return true
}
