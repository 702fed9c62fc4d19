package runtime

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

const noModuleNotice = "there is no go.mod, so the Go files of each directory were taken as one package"

const draftReason = "go.mod is checked only as saved, since the go command and the linters read it themselves; save it to have it checked"

// plan is an inspection, divided among workers.
type plan struct {
	view     *view
	req      *api.InspectRequest
	storeDir string

	shares  []*share
	byOwner map[owner]*share
	// known is what can be said without a worker.
	known api.Result
	// parts lists, for each named path, the files or directories that stand for it.
	parts map[string][]part
}

// share is one worker's job. It has a target or an error.
type share struct {
	root    string
	target  *target
	err     error
	job     api.Job
	nesting nesting
	// narrowed says that the job leaves out what no change reaches.
	narrowed bool
}

// part is a file or a directory, and the share that covers it.
type part struct {
	path  string
	share *share
}

func newPlan(l *layout, req *api.InspectRequest, storeDir string) *plan {
	p := &plan{
		view: newView(l, &req.Options, &req.Query.Overlay), req: req, storeDir: storeDir,
		byOwner: map[owner]*share{}, parts: map[string][]part{},
	}
	for _, path := range union(req.Paths) {
		p.parts[path] = nil
		p.add(path)
	}
	if req.Importers {
		p.addImporters()
	}
	for _, s := range p.shares {
		s.job.Dirs = union(s.job.Dirs)
		if goMod := filepath.Join(s.root, "go.mod"); p.isDraft(goMod) {
			p.skip(goMod, api.Failed, draftReason)
		}
	}
	return p
}

func (p *plan) add(path string) {
	_, unsaved := p.req.Query.Overlay.Files[path]
	info, err := os.Stat(path)
	missing := errors.Is(err, fs.ErrNotExist) || p.view.absent[path]
	switch name := filepath.Base(path); {
	case !unsaved && (p.view.unsaved[path] != nil || err == nil && info.IsDir()):
		p.addDir(path)
	case !unsaved && missing:
		p.skip(path, api.Failed, "there is no such file or directory; check the path")
	case !unsaved && err != nil:
		p.unreadable(path, err)
	case name != "go.mod" && filepath.Ext(name) != ".go" || !unsaved && !info.Mode().IsRegular():
		p.skip(path, api.Failed, "it is not a Go file; name a .go file, a go.mod or a directory")
	case name == "go.mod" && p.isDraft(path):
		p.skip(path, api.Failed, draftReason)
	case source.IsHidden(name):
		p.skip(path, api.Excluded, `the go command ignores files whose names begin with "_" or "."; rename it`)
	case !unsaved && info.Size() > source.MaxSize:
		p.skip(path, api.Failed, fmt.Sprintf("it is over the limit of %d MB for one file; split it", source.MaxSize>>20))
	default:
		dir := filepath.Dir(path)
		s := p.shareOf(dir, p.view.ownerOf(dir))
		s.job.Files = append(s.job.Files, path)
		p.parts[path] = []part{{path, s}}
	}
}

// isDraft reports whether the call has a text for a file that the disk has not.
func (p *plan) isDraft(path string) bool {
	text, unsaved := p.req.Query.Overlay.Files[path]
	if !unsaved {
		return false
	}
	saved, err := source.ReadText(path)
	return err != nil || !bytes.Equal(source.Normalize(text), saved)
}

func (p *plan) addDir(path string) {
	skips := len(p.known.Skipped)
	to := &visitor{fail: p.unreadable, visit: func(dir string, within owner) {
		s := p.shareOf(dir, within)
		s.job.Dirs = append(s.job.Dirs, dir)
		s.nesting.noteDir(p.view, s.target, path, dir, within, p.storeDir)
		p.parts[path] = append(p.parts[path], part{dir, s})
	}}
	reason := "it holds no Go files of its own; name a package's directory, or let hotlint recurse"
	if p.req.Recursive && !slices.Contains(p.req.Shallow, path) {
		to.enters = p.entersFrom(path)
		reason = "there are no Go files in or below it; name a directory that has some"
	}
	p.view.walk(path, to)
	if len(p.parts[path]) == 0 && len(p.known.Skipped) == skips {
		p.skip(path, api.Failed, reason)
		p.known.Empty = append(p.known.Empty, path)
	}
}

// entersFrom says where recursion from a directory goes.
func (p *plan) entersFrom(dir string) func(owner) bool {
	start := p.view.ownerOf(dir).module
	return func(within owner) bool {
		if !p.req.OwnModule || within.module == start {
			return true
		}
		goWork, _ := p.view.workspaceOf(within.module)
		return start == "" && goWork != "off"
	}
}

// addImporters offers every package of each named package's workspace as a
// candidate. Only a worker knows which of them import what.
func (p *plan) addImporters() {
	imported := map[string][]string{} // by the root of the module that may import them
	for _, s := range p.shares {
		if s.err != nil || s.target.spec.NoModule {
			continue
		}
		dirs := s.job.AllDirs()
		_, members := p.view.workspaceOf(s.root)
		for _, root := range members {
			imported[root] = union(imported[root], dirs)
		}
	}
	for root, dirs := range imported {
		p.view.walk(root, &visitor{
			enters: func(within owner) bool { return within.module == root },
			fail:   p.unreadable,
			visit: func(dir string, within owner) {
				s := p.shareOf(dir, within)
				s.job.Candidates, s.job.Imported = append(s.job.Candidates, dir), dirs
			},
		})
	}
}

func (p *plan) shareOf(dir string, within owner) *share {
	key := owner{module: cmp.Or(within.module, dir), config: within.config}
	if p.req.Options.NoConfig || p.req.Options.Config != "" {
		key.config = ""
	}
	if p.byOwner[key] == nil {
		s := &share{root: key.module, job: api.Job{Query: p.req.Query}}
		s.job.Query.Named = p.req.Paths
		s.target, s.err = p.view.targetOf(dir, within, p.storeDir)
		p.byOwner[key], p.shares = s, append(p.shares, s)
		if within.module == "" {
			p.known.Notices = []string{noModuleNotice}
		}
	}
	return p.byOwner[key]
}

func (p *plan) unreadable(path string, err error) {
	p.skip(path, api.Failed, "it cannot be read: "+cmp.Or(errors.Unwrap(err), err).Error())
}

func (p *plan) skip(path string, kind api.SkipKind, reason string) {
	p.known.Skipped = append(p.known.Skipped, api.Skip{Path: path, Kind: kind, Reason: reason})
}

// unchecked returns the named paths of which no part was looked at, is held up
// by a compile error, is still being worked on or is beyond a change's reach.
func (p *plan) unchecked(result *api.Result) (paths []string) {
	looked, waiting := map[string]bool{}, map[string][]api.Skip{}
	for _, file := range result.Files {
		looked[file], looked[filepath.Dir(file)] = true, true
	}
	failed := map[string]bool{}
	for _, skip := range result.Skipped {
		failed[skip.Path] = failed[skip.Path] || skip.Kind == api.Failed && len(skip.Linters) == 0
		if skip.Kind == api.Pending || skip.Kind == api.Blocked {
			waiting[skip.Path] = append(waiting[skip.Path], skip)
		}
	}
	checked := func(part part) bool {
		// Skips further up are those of other modules.
		near := slices.Concat(waiting[part.path], waiting[filepath.Dir(part.path)], waiting[part.share.root])
		_, spared := slices.BinarySearch(part.share.job.Candidates, part.path)
		return looked[part.path] || part.share.narrowed && spared && !failed[part.share.root] || slices.ContainsFunc(near, func(skip api.Skip) bool { return skip.Holds(part.path) })
	}
	for path, parts := range p.parts {
		if !slices.ContainsFunc(parts, checked) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
