package engine

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci/format"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// This file answers what only the fixer asks: api.Query's Vet and Survey.

// withVet adds the linter behind api.Result.Vet, if the job asks for that.
func (c *check) withVet(linters []string) []string {
	if !c.job.Query.Vet {
		return linters
	}
	return append(slices.Clip(linters), api.Vet)
}

// testsLeftUnfixed lists a directory's test files if run.tests keeps the fixer from them.
func (a *assembly) testsLeftUnfixed(dir string) (paths []string) {
	if q := &a.job.Query; !q.Survey || q.CompileOnly || a.config.Config.Run.AnalyzeTests || !a.dirs[dir] {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), "[^._]*_test.go")
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func (a *assembly) survey(pkg *workspace.Package) {
	for _, f := range pkg.Files {
		a.Compiled = append(a.Compiled, f.Path)
	}
	for _, f := range slices.Concat(pkg.Files, pkg.Ignored) {
		if a.asksFor(f.Path) && format.LooksGenerated(f.Path, f.Text) {
			a.Generated = append(a.Generated, f.Path)
		}
	}
}

func (a *assembly) addVet(outcome *driver.Outcome) {
	switch report := outcome.Reports[api.Vet]; {
	case report == nil:
		a.skip(outcome.Package.Dir, api.Failed, a.job.Quarantine[api.Vet], api.Vet)
	case report.Blocked:
		for _, f := range outcome.Package.Files {
			a.Unvetted = append(a.Unvetted, f.Path)
		}
	case report.Failure != "":
		a.skip(outcome.Package.Dir, api.Failed, report.Failure, api.Vet)
	default:
		for _, issue := range report.Issues {
			a.Vet = append(a.Vet, api.Finding{
				Path: issue.Path, At: api.Position{Line: issue.Line, Column: issue.Column},
				Linter: api.Vet, Code: issue.Analyzer, Message: strings.TrimPrefix(issue.Text, issue.Analyzer+": "),
			})
		}
	}
}
