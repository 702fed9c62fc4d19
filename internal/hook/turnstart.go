package hook

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlint/hotlint/internal/env"
)

// The most files that a turnStart copies, and the longest that the user waits for
// it. Past either there is none, and shell edits are a guess or go unseen.
const (
	maxCopied    = 5000
	snapshotTime = 5 * time.Second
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
	Tips  []string
	Files map[string]version
}

// holds reports whether a path lies in the turnStart, which may be nil.
func (s *turnStart) holds(path string) bool { return s != nil && env.Within(s.Root, path) }

// turnStart records the project as it is, or returns nil if it cannot.
func (t *handling) turnStart(ctx context.Context) *turnStart {
	ctx, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	s := t.lastCommit(ctx, t.event.Dir)
	if s == nil {
		return nil
	}
	paths, ok := t.differing(ctx, s, s.Head)
	if !ok || len(paths) > maxCopied || ctx.Err() != nil {
		return nil
	}
	for _, path := range paths {
		s.Files[path] = version{Text: t.keep(readText(path))}
	}
	return s
}

// lastCommit returns the last commit of a directory's project as a turnStart.
func (t *handling) lastCommit(ctx context.Context, dir string) *turnStart {
	s := &turnStart{Root: env.Repository(t.Options.Env, dir), Taken: time.Now(), Files: map[string]version{}}
	if s.InGit = s.Root != ""; s.InGit {
		repo := t.repository(ctx, s.Root)
		s.Head, s.Moves, s.Tips = repo.head(ctx), len(repo.reflog(ctx)), repo.tips(ctx)
	} else if s.Root = moduleRoot(dir); s.Root == "" {
		return nil
	}
	return s
}

// differing lists the project's files that may differ from a commit.
func (t *handling) differing(ctx context.Context, s *turnStart, commit string) (paths []string, ok bool) {
	if s.InGit {
		paths, ok = t.repository(ctx, s.Root).differing(ctx, commit)
	} else {
		paths, ok = walk(ctx, s.Root)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isChecked(path) || isForeign(s.Root, path) }), ok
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
func (t *handling) rebase(ctx context.Context, dir string) *rebased {
	// A repository inside the project, such as a worktree, is not in its turnStart.
	if !t.Start.holds(dir) || t.Start.InGit && env.Repository(t.Options.Env, dir) != t.Start.Root {
		if s := t.lastCommit(ctx, dir); s != nil && s.InGit {
			return &rebased{turnStart: s, commit: s.Head, guess: true}
		}
		return nil
	}
	start := &rebased{turnStart: t.Start, commit: t.Start.Head}
	if start.InGit {
		repo := t.repository(ctx, start.Root)
		start.guess = repo.merging(ctx)
		if start.commit = repo.lastArrival(ctx, start.Head, start.Moves); start.commit != start.Head {
			start.brought = repo.between(ctx, start.Head, start.commit)
		}
	}
	return start
}

// startTexts returns the texts that some files had at a start.
func (t *handling) startTexts(ctx context.Context, start *rebased, paths []string) baseline {
	committed := t.repository(ctx, start.Root).texts(ctx, []string{start.commit}, paths)
	base := baseline{}
	for _, path := range paths {
		// A file that was uncommitted and that git then changed is a mix of the two.
		copied, wasCopied := start.Files[path]
		if wasCopied && !slices.Contains(start.brought, path) {
			base[path] = earlier{t.text(copied.Text), copied.Guess || start.guess}
		} else {
			base[path] = earlier{committed[path][0], wasCopied || start.guess}
		}
	}
	return base
}

// lastSeen returns the text of a file when nothing tells what it was just before an edit.
func (t *handling) lastSeen(ctx context.Context, path string) earlier {
	start := t.rebase(ctx, filepath.Dir(path))
	if file := t.Files[path]; file != nil && (start == nil || !slices.Contains(start.brought, path)) {
		return earlier{t.text(file.Latest), start == nil || start.guess}
	}
	if start == nil {
		return earlier{guess: true}
	}
	before := t.startTexts(ctx, start, []string{path})[path]
	// A file that git ignores is in no turnStart, yet need not be new.
	before.guess = before.guess || start.InGit && len(before.text) == 0 && t.repository(ctx, start.Root).ignores(ctx, path)
	return before
}

// changes returns the baseline of everything that the agent changed in this turn.
func (t *handling) changes(ctx context.Context) baseline {
	base := baseline{}
	dir := t.event.Dir
	if t.Start != nil {
		dir = t.Start.Root
	}
	start := t.rebase(ctx, dir)
	if start != nil {
		base = t.changesSince(ctx, start)
	}
	// An edit's own record serves where the turnStart has nothing or only a guess.
	for path, file := range t.Files {
		if found, ok := base[path]; file.Unswept == nil || ok && !found.guess {
			continue
		}
		if file.Latest == idOf(readText(path)) && (file.Latest != file.Unswept.Text || file.Unsettled != nil) {
			base[path] = earlier{t.text(file.Unswept.Text), file.Unswept.Guess}
		}
	}
	return base
}

// changesSince returns the baseline of the files that changed after a start,
// but for those whose text is known to come from somebody else.
func (t *handling) changesSince(ctx context.Context, start *rebased) baseline {
	paths, _ := t.differing(ctx, start.turnStart, start.commit)
	paths = slices.AppendSeq(paths, maps.Keys(start.Files))
	slices.Sort(paths)
	base := t.startTexts(ctx, start, slices.Compact(paths))
	maps.DeleteFunc(base, func(path string, before earlier) bool { return bytes.Equal(before.text, readText(path)) })
	if len(base) == 0 {
		return base
	}

	// Older commits have such texts: a stash that was popped, a file taken from
	// another branch. So have the other sessions at work in the same tree.
	foreign := t.repository(ctx, start.Root).texts(ctx, append([]string{start.Head}, start.Tips...), slices.Collect(maps.Keys(base)))
	var sessions []*state
	for _, other := range t.others() {
		if other.modified().After(start.Taken.Add(-time.Second)) {
			sessions = append(sessions, other.read())
		}
	}
	maps.DeleteFunc(base, func(path string, _ earlier) bool {
		now := readText(path)
		wrote := func(s *state) bool { return s.Files[path] != nil && s.Files[path].Latest == idOf(now) }
		if len(now) == 0 || wrote(t.state) {
			return false
		}
		return slices.ContainsFunc(sessions, wrote) || slices.ContainsFunc(foreign[path], func(text []byte) bool { return bytes.Equal(text, now) })
	})
	return base
}
