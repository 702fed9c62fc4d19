package hook

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlint/hotlint/internal/env"
)

// The most files that are copied at the start of a turn, and the longest that the
// user waits for it. Past either there is no turnStart, and shell edits are a
// guess or go unseen.
const (
	maxCopied   = 5000
	maxCopyTime = 5 * time.Second
)

// turnStart is a project's code at one time: a commit, and the files that differed from it.
type turnStart struct {
	Root  string
	Taken time.Time
	InGit bool
	// Head is empty outside git, and before the first commit.
	Head string
	// Moves is the length of HEAD's reflog.
	Moves int
	// Tips are the commits that branches and the stash pointed to.
	Tips []string
	// Checkouts are the roots of the repository's work trees.
	Checkouts []string
	Files     map[string]version
}

// holds reports whether a path lies in the project. The receiver may be nil.
func (start *turnStart) holds(path string) bool { return start != nil && env.Within(start.Root, path) }

// recordStart records the project as it is, or returns nil. If there is a project
// all the same, it says why.
func (h *handling) recordStart(ctx context.Context) (_ *turnStart, obstacle string) {
	ctx, cancel := context.WithTimeout(ctx, maxCopyTime)
	defer cancel()
	start := h.lastCommit(ctx, h.event.Dir)
	if start == nil {
		return nil, ""
	}
	paths, ok := h.differing(ctx, start, start.Head)
	if !ok && start.InGit { // git is missing, or refuses a repository that another user owns
		start = &turnStart{Root: start.Root, Taken: start.Taken, Files: start.Files}
		paths, ok = h.differing(ctx, start, "")
	}
	switch {
	case len(paths) > maxCopied:
		return nil, fmt.Sprintf("over %d Go files would have to be copied", maxCopied)
	case !ok || ctx.Err() != nil:
		if moduleRoot(h.event.Dir) == "" {
			return nil, "" // nothing says that the project is Go's
		}
		return nil, fmt.Sprintf("listing the project's files took over %v", maxCopyTime)
	}
	for _, path := range paths {
		start.Files[path] = version{Text: h.keep(readText(path))}
	}
	if start.InGit {
		start.Checkouts = h.repository(ctx, start.Root).checkouts(ctx)
	}
	return start, ""
}

// lastCommit returns the last commit of a directory's project as a turnStart.
func (h *handling) lastCommit(ctx context.Context, dir string) *turnStart {
	start := &turnStart{Root: env.Repository(h.Options.Env, dir), Taken: time.Now(), Files: map[string]version{}}
	if start.InGit = start.Root != ""; start.InGit {
		repo := h.repository(ctx, start.Root)
		start.Head, start.Moves, start.Tips = repo.head(ctx), len(repo.reflog(ctx)), repo.tips(ctx)
	} else if start.Root = moduleRoot(dir); start.Root == "" {
		return nil
	}
	return start
}

// differing lists the project's files that may differ from a commit.
func (h *handling) differing(ctx context.Context, start *turnStart, commit string) (paths []string, ok bool) {
	if start.InGit {
		paths, ok = h.repository(ctx, start.Root).differing(ctx, commit)
	} else {
		paths, ok = walk(ctx, start.Root)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isChecked(path) || isForeign(start.Root, path) }), ok
}

func walk(ctx context.Context, root string) (paths []string, ok bool) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be read has no findings
		case entry.IsDir() && path != root && (isForeignDir(entry.Name()) || strings.HasPrefix(entry.Name(), ".")):
			return filepath.SkipDir
		case entry.Type().IsRegular() && isChecked(path):
			paths = append(paths, path)
		}
		return ctx.Err()
	})
	return paths, err == nil
}

// rebased is a turnStart, brought up to date with what git has done since.
type rebased struct {
	*turnStart
	// commit is where the last checkout, pull, merge, rebase or reset led, or
	// the turnStart's own. Commits made on top of it are the agent's work.
	commit string
	// brought lists the files that differ between the two.
	brought []string
	// guess is set when any change may be somebody else's.
	guess bool
}

// rebase returns the best known start of the project that holds a directory, or nil.
func (h *handling) rebase(ctx context.Context, dir string) *rebased {
	// A worktree that was made in this turn held nobody's changes then.
	if root := h.otherCheckout(ctx, dir); root != "" && !slices.Contains(h.Start.Checkouts, root) {
		made, repo := *h.Start, h.repository(ctx, root)
		made.Root, made.Files = root, nil
		return &rebased{turnStart: &made, commit: repo.lastArrival(ctx, made.Head, 0), guess: repo.merging(ctx)}
	}
	// Any other repository, even inside the project, is not in its turnStart.
	if !h.Start.holds(dir) || h.Start.InGit && env.Repository(h.Options.Env, dir) != h.Start.Root {
		if last := h.lastCommit(ctx, dir); last != nil && last.InGit {
			return &rebased{turnStart: last, commit: last.Head, guess: true}
		}
		return nil
	}
	start := &rebased{turnStart: h.Start, commit: h.Start.Head}
	if start.InGit {
		repo := h.repository(ctx, start.Root)
		start.guess = repo.merging(ctx)
		if start.commit = repo.lastArrival(ctx, start.Head, start.Moves); start.commit != start.Head {
			start.brought = repo.between(ctx, start.Head, start.commit)
		}
	}
	return start
}

// otherCheckout returns the root of the work tree that holds a directory, if that
// is another of the repository that the turn began in. Otherwise it returns "".
func (h *handling) otherCheckout(ctx context.Context, dir string) string {
	root := env.Repository(h.Options.Env, dir)
	if h.Start == nil || !h.Start.InGit || root == "" || root == h.Start.Root ||
		!slices.Contains(h.repository(ctx, root).checkouts(ctx), h.Start.Root) {
		return ""
	}
	return root
}

// startTexts returns the texts that some files had at a start.
func (h *handling) startTexts(ctx context.Context, start *rebased, paths []string) baseline {
	committed := h.repository(ctx, start.Root).texts(ctx, []string{start.commit}, paths)
	base := baseline{}
	for _, path := range paths {
		// A file that was uncommitted and that git then changed is a mix of the two.
		copied, wasCopied := start.Files[path]
		if wasCopied && !slices.Contains(start.brought, path) {
			base[path] = earlier{h.text(copied.Text), copied.Guess || start.guess}
		} else {
			base[path] = earlier{committed[path][0], wasCopied || start.guess}
		}
	}
	return base
}

// lastSeen returns the text of a file when nothing tells what it was just before an edit.
func (h *handling) lastSeen(ctx context.Context, path string) earlier {
	start := h.rebase(ctx, filepath.Dir(path))
	if file := h.Files[path]; file != nil && (start == nil || !slices.Contains(start.brought, path)) {
		return earlier{h.text(file.Latest), start == nil || start.guess}
	}
	if start == nil {
		return earlier{guess: true}
	}
	before := h.startTexts(ctx, start, []string{path})[path]
	// A file that git ignores is in no turnStart, yet need not be new.
	if !before.guess && start.InGit && len(before.text) == 0 {
		before.guess, _ = h.repository(ctx, start.Root).git.Ignores(ctx, path)
	}
	return before
}

// changes returns the baseline of everything that the agent changed in this turn.
func (h *handling) changes(ctx context.Context) baseline {
	base := baseline{}
	dirs := []string{h.event.Dir}
	if h.Start != nil {
		dirs = []string{h.Start.Root}
	}
	if entered := h.otherCheckout(ctx, h.event.Dir); entered != "" {
		dirs = append(dirs, entered)
	}
	for _, dir := range dirs {
		if start := h.rebase(ctx, dir); start != nil {
			maps.Copy(base, h.changesSince(ctx, start))
		}
	}
	// An edit's own record serves where the turnStart has nothing or only a guess.
	for path, file := range h.Files {
		if found, ok := base[path]; file.Unswept == nil || ok && !found.guess {
			continue
		}
		if file.Latest == idOf(readText(path)) && (file.Latest != file.Unswept.Text || file.Unsettled != nil) {
			base[path] = earlier{h.text(file.Unswept.Text), file.Unswept.Guess}
		}
	}
	return base
}

// changesSince returns the baseline of the files that changed after a start,
// but for those whose text is known to come from somebody else.
func (h *handling) changesSince(ctx context.Context, start *rebased) baseline {
	paths, _ := h.differing(ctx, start.turnStart, start.commit)
	paths = slices.AppendSeq(paths, maps.Keys(start.Files))
	slices.Sort(paths)
	base := h.startTexts(ctx, start, slices.Compact(paths))
	maps.DeleteFunc(base, func(path string, before earlier) bool { return bytes.Equal(before.text, readText(path)) })
	if len(base) == 0 {
		return base
	}

	// Older commits have such texts: a stash that was popped, a file taken from
	// another branch. So have the other sessions at work in the same tree.
	foreign := h.repository(ctx, start.Root).texts(ctx, append([]string{start.Head}, start.Tips...), slices.Collect(maps.Keys(base)))
	var sessions []*state
	for _, other := range h.others() {
		if other.modified().After(start.Taken.Add(-time.Second)) {
			sessions = append(sessions, other.read())
		}
	}
	maps.DeleteFunc(base, func(path string, _ earlier) bool {
		now := readText(path)
		wrote := func(s *state) bool { return s.Files[path] != nil && s.Files[path].Latest == idOf(now) }
		if len(now) == 0 || wrote(h.state) {
			return false
		}
		return slices.ContainsFunc(sessions, wrote) || slices.ContainsFunc(foreign[path], func(text []byte) bool { return bytes.Equal(text, now) })
	})
	return base
}
