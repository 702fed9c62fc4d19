package fix

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// ChangedReason is why the fixes of a file that changed meanwhile are rejected.
const ChangedReason = "the file changed after it was analysed"

// version is one text of a file.
type version struct {
	*gofile.File
	raw  []byte // with the file's line endings and byte order mark
	hash source.Hash
}

func newVersion(parsed *gofile.File, raw []byte) *version {
	return &version{File: parsed, raw: raw, hash: source.Sum(raw)}
}

// file is a file as it was when first needed.
type file struct {
	original *version // nil if it could not be read
	unsaved  bool
	target   string // the file behind any link
	barred   string // why it must not change; empty if it may
	askedGit bool   // whether it is ignored
	bare     string // why a formatter must not give its returns their results; empty if it may
}

func (s *session) file(path string) *file {
	if s.files[path] == nil {
		f := s.load(path)
		if f.barred == "" && s.links[path] != "" {
			f.barred = "it is a link to " + f.target + ", which is fixed in its own package"
		}
		s.files[path] = f
	}
	return s.files[path]
}

// sharedFiles maps each of a result's files, of any build, that is a link to another of them to that one.
func sharedFiles(result *api.Result) map[string]string {
	files := slices.Clone(result.Files)
	for _, skip := range result.Skipped {
		if skip.Kind == api.Excluded {
			files = append(files, skip.Path)
		}
	}
	links := make(map[string]string)
	for _, path := range files {
		if _, err := os.Readlink(path); err != nil {
			continue
		}
		if target, err := filepath.EvalSymlinks(path); err == nil && slices.Contains(files, target) {
			links[path] = target
		}
	}
	return links
}

func (s *session) load(path string) *file {
	req := s.req
	raw, unsaved := req.Inspect.Query.Overlay.Files[path]
	if !unsaved {
		var err error
		if raw, err = source.ReadFile(path); err != nil {
			return &file{barred: err.Error()}
		}
	}
	f := &file{original: newVersion(gofile.Parse(path, source.Normalize(raw)), raw), unsaved: unsaved, target: path}
	if !unsaved {
		var err error
		if f.target, err = filepath.EvalSymlinks(path); err != nil {
			return &file{barred: err.Error()}
		}
	}
	if f.barred = cmp.Or(req.Frozen[path], req.Frozen[f.target]); f.barred == "" {
		if kind := s.offLimits(f, path); kind != "" {
			f.bar(path, kind)
		}
	}
	return f
}

func (f *file) bar(path, kind string) {
	f.barred = fmt.Sprintf("it would change %s, which is %s", filepath.Base(path), kind)
}

// offLimits says what kind of file this is, if one that is never changed.
func (s *session) offLimits(f *file, path string) string {
	switch {
	case !s.req.names(path):
		return "outside the named paths"
	case inSorted(s.result.Generated, path):
		return "generated"
	case !s.req.Unsafe && s.embedded(f.target):
		return "embedded in a program as text; use --unsafe"
	case InNodeModules(f.target):
		return "below node_modules"
	case f.unsaved:
		return ""
	}
	info, err := os.Stat(f.target)
	switch {
	case !s.req.names(f.target):
		return "a link to a file outside the named paths"
	case copyOfDependency(f.target):
		return "in a vendor directory or the module cache"
	case err != nil || info.Mode().Perm()&0o200 == 0:
		return "read-only"
	}
	return ""
}

// names reports whether the request's paths cover a file.
func (r *Request) names(path string) bool {
	return slices.ContainsFunc(r.Inspect.Paths, func(named string) bool {
		return path == named || filepath.Dir(path) == named || r.Inspect.Recursive && env.Within(named, path)
	})
}

func inSorted(list []string, item string) bool {
	_, found := slices.BinarySearch(list, item)
	return found
}

// InNodeModules reports whether a file is one that npm installed.
func InNodeModules(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// copyOfDependency recognises a vendor directory and the module cache by what
// the go command keeps in them, wherever they are and whatever their modes.
func copyOfDependency(path string) bool {
	versioned := false
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		if name == "vendor" && env.Exists(filepath.Join(dir, "modules.txt")) ||
			versioned && env.Exists(filepath.Join(dir, "cache", "download")) {
			return true
		}
		versioned = versioned || strings.Contains(name, "@v")
	}
	return false
}
