package since

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// Git's processes take longer than a warm check does. So in the pause after a call,
// git is asked once more, with the stamps of all that its answers depend on. Later
// calls take those answers for as long as the stamps stay.

const (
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
	names  []string               // the files that may differ from the tree's
	stamps map[string]stamp.Stamp // of git's inputs, if the survey is kept
}

// survey answers a question. With an error, it returns as much as it has.
func (r *Reader) survey(ctx context.Context, q question) (*survey, error) {
	key := q.key()
	if kept, ok := r.surveys.Get(key); ok && kept.holds() {
		return kept, nil
	}
	r.surveys.Forget(key)
	g, _ := git.Open(ctx, q.root, q.environ) // if that fails, so does each command
	s, err := r.ask(ctx, g, q)
	if err == nil && git.IsSteady(q.revision) {
		if _, due := r.due.LoadOrStore(key, true); !due {
			time.AfterFunc(settling, func() {
				defer r.due.Delete(key)
				r.keep(context.WithoutCancel(ctx), q)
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

// keep remembers the answer to a question, unless something has only just changed.
func (r *Reader) keep(ctx context.Context, q question) {
	listing, cancel := context.WithTimeout(ctx, maxListing)
	defer cancel()
	g, _ := git.Open(listing, q.root, q.environ)
	inputs, err := g.Inputs(listing)
	stamps, unsettled := map[string]stamp.Stamp{}, map[string]bool{}
	for _, path := range inputs {
		if stamps[path], _ = stamp.Path(path); !stamps[path].Settled() { // a missing file has the zero stamp
			unsettled[path] = true
		}
	}
	if err != nil || listing.Err() != nil {
		return
	}
	s, err := r.ask(ctx, g, q)
	for _, name := range s.names {
		if path := filepath.Join(q.root, name); isSource(path) { // each call reads it anyway, so it may be edited further
			delete(stamps, path)
			delete(unsettled, path)
		}
	}
	if s.stamps = stamps; err == nil && len(unsettled) == 0 {
		r.surveys.Put(q.key(), s, maxTrees)
	}
}

// holds reports whether git would still give a kept survey.
func (s *survey) holds() bool {
	for path, was := range s.stamps {
		if now, _ := stamp.Path(path); now != was {
			return false
		}
	}
	return true
}
