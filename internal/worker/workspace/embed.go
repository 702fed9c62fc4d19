package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// Embed is what a //go:embed pattern stands for.
type Embed struct {
	Pattern string
	// Files are the first two, which tell whether it suits a string.
	Files []string
}

func (w *Workspace) resolveEmbeds(p *Package, selected *build.Package) {
	for _, pattern := range slices.Compact(slices.Sorted(slices.Values(
		slices.Concat(selected.EmbedPatterns, selected.TestEmbedPatterns, selected.XTestEmbedPatterns)))) {
		if files, err := w.embedded(p.Dir, pattern); err != nil {
			p.Problems = append(p.Problems, p.problemsAt(fmt.Sprintf("pattern %s: %v", pattern, err), pattern,
				selected.EmbedPatternPos, selected.TestEmbedPatternPos, selected.XTestEmbedPatternPos)...)
		} else {
			p.Embeds = append(p.Embeds, Embed{pattern, files[:min(len(files), 2)]})
		}
	}
}

// embedded returns a pattern's files, but only the first few of each directory.
func (w *Workspace) embedded(dir, pattern string) ([]string, error) {
	root := os.DirFS(dir)
	glob, all := strings.CutPrefix(pattern, "all:")
	matches, err := fs.Glob(root, glob)
	if err != nil || glob == "." || !fs.ValidPath(glob) {
		return nil, errors.New("invalid pattern syntax")
	}
	if len(matches) == 0 {
		return nil, errors.New("no matching files found")
	}
	var files []string
	for _, match := range matches {
		info, err := fs.Lstat(root, match)
		if err != nil {
			return nil, err
		}
		kind := "file"
		if info.IsDir() {
			kind = "directory"
		}
		if obstacle := embedObstacle(dir, match, info.IsDir()); obstacle != "" {
			return nil, fmt.Errorf("cannot embed %s %s: %s", kind, match, obstacle)
		}
		found := []string{match}
		if info.IsDir() {
			if found, err = w.embeddedBelow(dir, match, all); len(found) == 0 {
				return nil, cmp.Or(err, fmt.Errorf("cannot embed directory %s: contains no embeddable files", match))
			}
		} else if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot embed irregular file %s", match)
		}
		files = append(files, found...)
	}
	return files, nil
}

// embedObstacle says why a path would not be part of the module's archive, if it would not.
func embedObstacle(dir, match string, isDir bool) string {
	for at := match; at != "."; at = path.Dir(at) {
		switch name := path.Base(at); {
		case (isDir || at != match) && env.Exists(filepath.Join(dir, at, "go.mod")):
			return "in different module"
		case at != match && isLink(filepath.Join(dir, at)):
			return "in non-directory " + at
		case isPublishable(name):
		case at == match:
			return "invalid name " + name
		default:
			return "in invalid directory " + name
		}
	}
	return ""
}

// embedDir is as much of a directory as decides whether it can be embedded. It
// is kept, so that a tree of assets costs a request one stat for each directory.
type embedDir struct {
	startsModule bool
	entries      []embedEntry // in order, without the later of the ordinary files
}

type embedEntry struct {
	name                   string
	isDir, hidden, invalid bool
}

func readEmbedDir(dir string) (*embedDir, error) {
	entries, err := os.ReadDir(dir)
	d, ordinary := &embedDir{}, map[bool]int{} // by whether they are hidden
	for _, entry := range entries {
		name := entry.Name()
		e := embedEntry{name: name, isDir: entry.IsDir(), hidden: source.IsHidden(name), invalid: !isPublishable(name)}
		d.startsModule = d.startsModule || name == "go.mod"
		switch {
		case e.invalid && (e.isDir || e.hidden): // the go command passes over these
		case e.invalid || e.isDir:
			d.entries = append(d.entries, e)
		case entry.Type().IsRegular() && ordinary[e.hidden] < 2:
			ordinary[e.hidden]++
			d.entries = append(d.entries, e)
		}
	}
	return d, err
}

// embeddedBelow is embedded for one directory, at a path from the package's.
func (w *Workspace) embeddedBelow(packageDir, at string, all bool) (files []string, err error) {
	d, err := w.embedDirs.Get(filepath.Join(packageDir, at), readEmbedDir)
	if err != nil || d.startsModule {
		return nil, err
	}
	for _, entry := range d.entries {
		found := []string{path.Join(at, entry.name)}
		switch {
		case entry.hidden && !all:
			continue
		case entry.invalid:
			return nil, fmt.Errorf("cannot embed file %s: invalid name %s", found[0], entry.name)
		case entry.isDir:
			if found, err = w.embeddedBelow(packageDir, found[0], all); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	return files, nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isPublishable(name string) bool {
	return module.CheckFilePath(name) == nil && !slices.Contains([]string{".bzr", ".git", ".hg", ".svn"}, name)
}
