package runtime

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// view is the file system as one call sees it, with its overlay and its options.
// Only list and header are safe for concurrent use.
type view struct {
	layout  *layout
	options *api.Options
	overlay *api.Overlay
	absent  map[string]bool
	unsaved map[string]*listing // what the overlay adds to each directory
	owners  map[string]owner
}

// owner is what governs a directory. An empty field means that there is none.
type owner struct {
	module string // its root
	config string // the nearest file, whatever the options say
}

func newView(l *layout, options *api.Options, overlay *api.Overlay) *view {
	v := &view{layout: l, options: options, overlay: overlay, absent: map[string]bool{}, unsaved: map[string]*listing{}, owners: map[string]owner{}}
	for _, path := range overlay.Absent {
		v.absent[path] = true
	}
	for path := range overlay.Files {
		if name := filepath.Base(path); source.IsGoFile(name) {
			added := v.unsavedIn(filepath.Dir(path))
			added.goFiles = append(added.goFiles, name)
		}
	}
	return v
}

func (v *view) unsavedIn(dir string) *listing {
	if v.unsaved[dir] == nil {
		v.unsaved[dir] = &listing{}
		if parent, name := filepath.Dir(dir), filepath.Base(dir); parent != dir {
			if above := v.unsavedIn(parent); source.IsWalked(name) {
				above.subdirs = append(above.subdirs, name)
			}
		}
	}
	return v.unsaved[dir]
}

func (v *view) list(dir string) (*listing, error) {
	saved, err := v.layout.listing(dir)
	added := v.unsaved[dir]
	if added != nil && errors.Is(err, fs.ErrNotExist) {
		return added, nil
	}
	if err != nil || added == nil && len(v.absent) == 0 {
		return saved, err
	}
	added = cmp.Or(added, &listing{})
	return &listing{
		goFiles: slices.DeleteFunc(union(saved.goFiles, added.goFiles), func(name string) bool {
			return v.absent[filepath.Join(dir, name)]
		}),
		subdirs: union(saved.subdirs, added.subdirs),
		markers: saved.markers,
	}, nil
}

func (v *view) header(path string) (header, error) {
	read := func(path string) (header, error) {
		text, err := v.overlay.Text(path)
		return readHeader(path, text), err
	}
	if _, unsaved := v.overlay.Files[path]; unsaved {
		return read(path)
	}
	return v.layout.headers.Get(path, read)
}

// ownerOf probes dir and those above it, which may be too large or too private to list.
func (v *view) ownerOf(dir string) owner {
	o, ok := v.owners[dir]
	if !ok {
		if parent := filepath.Dir(dir); parent != dir {
			o = v.ownerOf(parent)
		}
		o = o.enter(dir, func(name string) bool { return isFile(filepath.Join(dir, name)) })
		v.owners[dir] = o
	}
	return o
}

// enter returns the owner of a directory directly below one that o owns.
func (o owner) enter(dir string, has func(name string) bool) owner {
	// The go command disregards a go.mod that was left in the temporary directory.
	if has("go.mod") && dir != "/tmp" {
		o.module = dir
	}
	if i := slices.IndexFunc(api.ConfigNames, has); i >= 0 {
		o.config = filepath.Join(dir, api.ConfigNames[i])
	}
	return o
}

// visitor receives the directories of a walk.
type visitor struct {
	// enters says whether to go into a directory below the first.
	enters func(owner) bool
	// visit gets each directory that has Go files.
	visit func(dir string, o owner)
	// fail gets each directory that cannot be listed.
	fail func(dir string, err error)
}

// walk visits dir and, as the go command's "dir/..." would, those below it.
// It follows no symbolic links.
func (v *view) walk(dir string, to *visitor) {
	entries, err := v.list(dir)
	if err != nil {
		to.fail(dir, err)
		return
	}
	o := v.ownerOf(dir)
	v.descend(dir, entries, o, v.moduleOf(o), to)
}

func (v *view) descend(dir string, entries *listing, o owner, mod *module, to *visitor) {
	if len(entries.goFiles) > 0 {
		to.visit(dir, o)
	}
	if to.enters == nil {
		return
	}
	for _, name := range entries.subdirs {
		subdir := filepath.Join(dir, name)
		if mod.ignores(strings.TrimPrefix(subdir, o.module)) {
			continue
		}
		below, err := v.list(subdir)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) { // else it was removed a moment ago
				to.fail(subdir, err)
			}
			continue
		}
		inner, innerModule := o.enter(subdir, func(name string) bool { return slices.Contains(below.markers, name) }), mod
		if inner.module != o.module {
			innerModule = v.moduleOf(inner)
		}
		if to.enters(inner) {
			v.descend(subdir, below, inner, innerModule, to)
		}
	}
}

func (v *view) moduleOf(o owner) *module {
	if o.module == "" {
		return &module{}
	}
	return v.layout.module(o.module)
}

// configOf returns the config file that applies under an owner, or "" for the defaults.
func (v *view) configOf(o owner) string {
	switch {
	case v.options.NoConfig:
		return ""
	case v.options.Config != "" || o.config != "":
		return cmp.Or(v.options.Config, o.config)
	}
	home := env.Home(v.options.Env)
	if !filepath.IsAbs(home) {
		return ""
	}
	for _, name := range api.ConfigNames {
		if isFile(filepath.Join(home, name)) {
			return filepath.Join(env.Resolve(home, "."), name)
		}
	}
	return ""
}

// workspaceOf returns the go.work file that uses a module, and all that it uses.
// A module that is in no workspace is alone in one, and the file is "off".
func (v *view) workspaceOf(root string) (goWork string, members []string) {
	switch goWork = env.Getenv(v.options.Env, "GOWORK"); {
	case goWork == "" || goWork == "auto":
		goWork = "off"
		if dir := env.Nearest(root, "go.work"); dir != "" {
			goWork = filepath.Join(dir, "go.work")
		}
	case filepath.IsAbs(goWork):
		goWork = filepath.Join(env.Resolve(filepath.Dir(goWork), "."), filepath.Base(goWork))
	}
	if goWork == "off" {
		return "off", []string{root}
	}
	members, err := v.layout.members(goWork)
	switch {
	case err != nil:
		return goWork, []string{root} // for the go command to explain
	case !slices.Contains(members, root):
		return "off", []string{root}
	}
	return goWork, members
}
