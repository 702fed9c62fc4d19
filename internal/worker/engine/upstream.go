package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// A plugin may put an issue upstream: in a file that the analysed package imports.
// nilaway blames the function that is passed nil. Such issues are filtered with the
// file's own where those are asked for, so that a //nolint there counts as used.

// upstreamFile is a file with the issues that its importers have raised in it.
type upstreamFile struct {
	pkg    *workspace.Package
	file   *workspace.File
	issues []api.Issue
	merged bool // with its own package's
}

// collectUpstream returns, by path, the files with such issues, if the job asks for
// the file or for all of the importer.
func (c *check) collectUpstream() map[string]*upstreamFile {
	plugins := slices.DeleteFunc(slices.Clone(c.choice.Run), func(name string) bool { return !c.config.IsPlugin(name) })
	if len(plugins) == 0 {
		return nil
	}
	files := map[string]*upstreamFile{}
	for _, pkg := range slices.SortedFunc(maps.Keys(c.outcomes), func(a, b *workspace.Package) int { return cmp.Compare(a.ID, b.ID) }) {
		for _, name := range plugins {
			report := c.outcomes[pkg].Reports[name]
			if report == nil {
				continue
			}
			for _, issue := range report.Issues {
				if !filepath.IsAbs(issue.Path) { // the plugin has made up a file for the position
					issue.Path = filepath.Join(c.spec.Dir, issue.Path)
				}
				if fileOf(pkg, issue.Path) != nil || !c.dirs[pkg.Dir] && !c.asksFor(issue.Path) {
					continue
				}
				found := files[issue.Path]
				if found == nil {
					found = importedFile(pkg, issue.Path, map[*workspace.Package]bool{})
				}
				if found != nil {
					issue.Fixes, issue.Related = nil, nil // they lie in the importer
					found.issues, files[issue.Path] = append(found.issues, issue), found
				}
			}
		}
	}
	return files
}

// importedFile finds a file among all that a package imports, or returns nil.
func importedFile(pkg *workspace.Package, path string, seen map[*workspace.Package]bool) *upstreamFile {
	if pkg == nil || seen[pkg] {
		return nil
	}
	seen[pkg] = true
	if f := fileOf(pkg, path); f != nil {
		return &upstreamFile{pkg: pkg, file: f}
	}
	if pkg.Immutable != "" && pkg.Dir == filepath.Dir(path) { // it lists no files
		return &upstreamFile{pkg: pkg, file: workspace.ReadFile(path)}
	}
	for _, imp := range pkg.Imports {
		if found := importedFile(imp.Package, path, seen); found != nil {
			return found
		}
	}
	return nil
}

// addUpstream adds the findings in the files that were not asked for themselves.
func (a *assembly) addUpstream(ctx context.Context) error {
	for _, found := range a.upstream {
		if found.merged {
			continue
		}
		findings, err := a.findingsOf(ctx, found.pkg, found.file, found.issues, nil)
		if err != nil {
			return err
		}
		a.add(found.pkg, found.file, findings)
	}
	return nil
}
