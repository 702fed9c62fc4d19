// Package changed finds the lines that differ from a git revision or a patch, unsaved
// text included, and picks the findings on them.
package changed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
)

// LineFilter picks the findings on changed lines.
type LineFilter struct {
	// Notices and Skipped tell of the work trees whose changed lines were not found.
	Notices []string
	Skipped []api.Skip

	off, wholeFiles bool
	changed         map[string]*git.Change // by absolute path
	// unanswered holds the directories for which git could not answer the config's
	// issues.new* keys. As in golangci-lint, all their findings are reported.
	unanswered map[string]bool
}

// Lines returns the filter for the query's revision or else the config's
// issues.new* keys. If there is neither, it keeps everything.
func Lines(ctx context.Context, loaded *config.Loaded, job *api.Job) (*LineFilter, error) {
	q, issues := &job.Query, loaded.Config.Issues
	if q.IgnoreNew {
		issues.Diff, issues.WholeFiles = q.New.Unstaged, q.New.WholeFiles
		issues.DiffFromRevision, issues.DiffFromMergeBase, issues.DiffPatchFilePath = q.New.Revision, q.New.MergeBase, q.New.PatchFile
	}
	filter := &LineFilter{wholeFiles: issues.WholeFiles, changed: map[string]*git.Change{}, unanswered: map[string]bool{}}
	var err error
	switch {
	case q.CompileOnly:
		filter.off = true
	case q.NewFromRev != "":
		err = addGitChanges(ctx, loaded, filter, job, baseline{revision: q.NewFromRev})
	case q.New.PatchDir != "":
		changed, err := git.ParsePatch(q.New.Patch)
		if err != nil {
			return nil, &api.UsageError{Message: "cannot read the patch: " + err.Error()}
		}
		filter.add(q.New.PatchDir, changed)
	case issues.DiffPatchFilePath != "":
		patch, readErr := loaded.ReadNamed(issues.DiffPatchFilePath)
		changed, err := git.ParsePatch(patch)
		if err = cmp.Or(readErr, err); err != nil {
			return nil, &api.ConfigError{Path: loaded.Spec.Config, Message: "issues.new-from-patch: " + err.Error()}
		}
		filter.add(loaded.Spec.Dir, changed)
	case strings.HasPrefix(q.New.Revision, "-") || strings.HasPrefix(q.New.MergeBase, "-"):
		err = &api.UsageError{Message: "a revision starts with a dash, as an option of git's would; name a commit"}
	case strings.HasPrefix(issues.DiffFromRevision, "-") || strings.HasPrefix(issues.DiffFromMergeBase, "-"):
		err = &api.ConfigError{Path: loaded.Spec.Config, Message: "a revision under issues starts with a dash, as an option of git's would; name a commit"}
	case issues.Diff || issues.DiffFromRevision != "" || issues.DiffFromMergeBase != "":
		err = addGitChanges(ctx, loaded, filter, job, baseline{issues.DiffFromRevision, issues.DiffFromMergeBase})
	default:
		filter.off = true
	}
	return filter, cmp.Or(ctx.Err(), err)
}

// Keep reports whether a finding is to be reported, as every compile error is. It
// may move a formatter's finding to a place that has changed, and it takes the
// fixes from a finding whose line may not have.
func (l *LineFilter) Keep(f *api.Finding) bool {
	if l.off || f.Linter == api.Typecheck {
		return true
	}
	if l.unanswered[filepath.Dir(f.Path)] {
		f.Fixes, f.MaybeOld = nil, true
		return true
	}
	c := l.changed[f.Path]
	if c == nil {
		return false
	}
	if c.Whole || c.Added[f.At.Line] || l.wholeFiles && c.Edited {
		return true
	}
	for i, place := range f.Also {
		if c.Added[place.Start.Line] {
			f.At, f.Range, f.Also = place.Start, place, f.Also[i+1:]
			return true
		}
	}
	return false
}

// add takes in the changes to the files below a directory.
func (l *LineFilter) add(dir string, changed git.Changes) {
	for name, c := range changed {
		l.changed[filepath.Join(dir, name)] = c
	}
}

// addGitChanges asks git in each work tree that holds some of the job's files. A
// module has several if a submodule without a go.mod lies in it.
func addGitChanges(ctx context.Context, loaded *config.Loaded, filter *LineFilter, job *api.Job, past baseline) error {
	dirsIn := map[string][]string{}
	for _, dir := range job.AllDirs(job.Candidates...) {
		root := git.WorkTree(dir)
		dirsIn[root] = append(dirsIn[root], dir)
	}
	asker := loaded.Name()
	if job.Query.IgnoreNew {
		asker = "the flags for new findings"
	}
	named := map[string]bool{}
	for _, path := range job.Query.Named {
		named[git.WorkTree(path)] = true
	}
	for _, root := range slices.Sorted(maps.Keys(dirsIn)) {
		c := &comparison{named: named, root: root, dir: loaded.Spec.Dir, overlay: job.Query.Overlay, scratchDir: loaded.Spec.ScratchDir}
		if env.Within(loaded.Spec.Dir, root) {
			c.dir = root
		}
		switch changed, err := c.changes(ctx, past); {
		case err == nil:
			filter.add(c.dir, changed)
		case job.Query.NewFromRev == "":
			filter.Notices = append(filter.Notices, fmt.Sprintf("%s: cannot find the changed lines (%v), so findings on all lines are reported, and none is fixed", asker, err))
			for _, dir := range append(dirsIn[root], c.dir) { // go.mod lies in the last
				filter.unanswered[dir] = true
			}
		case named[root]:
			return &api.UsageError{Message: "cannot find the changed lines: " + err.Error()}
		default:
			filter.Skipped = append(filter.Skipped, api.Skip{Path: c.dir, Kind: api.Failed, Reason: "cannot find the changed lines: " + err.Error()})
		}
	}
	return nil
}
