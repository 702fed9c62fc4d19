package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/changed"
	"github.com/hotlint/hotlint/internal/worker/cover"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// assembly turns a check's outcomes into its result.
type assembly struct {
	*check
	api.Result
	named    map[string][]string // the job's files, by directory
	seen     map[api.FindingID]bool
	failures map[failure][]string // the directories that have each
	// reported holds the outcomes whose compile errors are in. One may block many.
	reported map[*driver.Outcome]bool
	upstream map[string]*upstreamFile
	depends  map[*workspace.Package]bool // see dependsOnModules
	// converted says that a formatter ran on a file with CRLF or a byte order mark.
	converted bool
}

type failure struct{ linter, reason string }

// result returns what is done so far. The caller holds c.mu.
func (c *check) result(ctx context.Context, lines *changed.LineFilter) (*api.Result, error) {
	a := &assembly{check: c, named: c.job.FilesByDir(), seen: map[api.FindingID]bool{}, failures: map[failure][]string{}, reported: map[*driver.Outcome]bool{}}
	a.Hashes, a.Notices, a.Skipped = map[string]source.Hash{}, slices.Concat(c.config.Notices, lines.Notices), slices.Concat(c.choice.Skipped, lines.Skipped)
	a.Code, a.upstream, a.depends = c.code, c.collectUpstream(), map[*workspace.Package]bool{}
	if c.spec.Config != "" {
		a.Configs = []string{c.spec.Config}
	}
	for _, name := range c.choice.Run {
		if reason, barred := c.job.Quarantine[name]; barred {
			a.Skipped = append(a.Skipped, api.Skip{Path: c.spec.Dir, Kind: api.Failed, Reason: reason, Linters: []string{name}})
		}
	}
	if c.loaded == nil {
		for _, path := range slices.Concat(c.job.Dirs, c.job.Files, c.job.Candidates) {
			a.skip(path, api.Pending, "its packages are still being loaded")
		}
	}
	for _, dir := range c.loaded {
		if err := a.addDirectory(ctx, dir); err != nil {
			return nil, err
		}
	}
	if err := a.addUpstream(ctx); err != nil {
		return nil, err
	}
	a.addFailures()
	a.skipGoModWithStandIn()
	if fault := c.cacheProgram.Fault(); fault != nil {
		a.Notices = append(a.Notices, fmt.Sprintf("the program in %s is no longer used, which costs only time: %v", api.CacheProgramVariable, fault))
	}
	if a.converted {
		a.Notices = append(a.Notices, "some files have CRLF line endings or a byte order mark, which golangci-lint's formatters would flag; hotlint keeps them")
	}
	kept := a.Findings[:0]
	for i := range a.Findings {
		if lines.Keep(&a.Findings[i]) {
			kept = append(kept, a.Findings[i])
		}
	}
	a.Findings = kept
	api.SortFindings(a.Findings)
	return &a.Result, nil
}

// skipGoModWithStandIn extends to go.mod what keeps its linters from the package that they run on.
func (a *assembly) skipGoModWithStandIn() {
	for _, skip := range a.Skipped {
		if skip.Path == a.standIn && skip.Path != a.spec.Dir && (skip.Kind == api.Pending || skip.Kind == api.Failed) {
			a.skip(filepath.Join(a.spec.Dir, "go.mod"), skip.Kind, skip.Reason, skip.Linters...)
		}
	}
}

// skip adds a file, or a package's directory.
func (a *assembly) skip(path string, kind api.SkipKind, reason string, linters ...string) {
	skip := api.Skip{Path: path, Extent: api.OwnFiles, Kind: kind, Reason: reason, Linters: linters}
	// A package and its external tests share a directory.
	if last := len(a.Skipped) - 1; last < 0 || a.Skipped[last].Path != path || a.Skipped[last].Kind != kind || !slices.Equal(a.Skipped[last].Linters, linters) {
		a.Skipped = append(a.Skipped, skip)
	}
}

func (a *assembly) addDirectory(ctx context.Context, dir workspace.Directory) error {
	for _, skip := range dir.Skipped {
		if skip.Path == dir.Path || skip.Kind == api.Failed || a.asksFor(skip.Path) {
			a.Skipped = append(a.Skipped, skip)
		}
	}
	for _, path := range slices.Concat(a.named[dir.Path], a.testsLeftUnfixed(dir.Path)) {
		a.explainIfLeftOut(path, dir)
	}
	for _, pkg := range dir.Packages {
		switch outcome := a.outcomes[pkg]; {
		case outcome == nil:
			a.skip(pkg.Dir, api.Pending, "it is still being analysed; ask again")
		case outcome.Err != nil:
			a.skip(pkg.Dir, api.Failed, outcome.Err.Error())
		default:
			if err := a.addOutcome(ctx, outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

// explainIfLeftOut accounts for a named file that no package and no skip has.
func (a *assembly) explainIfLeftOut(path string, dir workspace.Directory) {
	name := filepath.Base(path)
	switch {
	case slices.ContainsFunc(dir.Skipped, func(skip api.Skip) bool { return skip.Path == path || skip.Path == dir.Path }),
		slices.ContainsFunc(dir.Packages, func(pkg *workspace.Package) bool { return fileOf(pkg, path) != nil }):
	case name == "go.mod":
		a.Files = append(a.Files, path)
	case strings.HasSuffix(name, "_test.go") && !a.config.Config.Run.AnalyzeTests:
		a.skip(path, api.Excluded, "the config sets run.tests to false")
	case !slices.Contains(a.job.Query.Overlay.Absent, path):
		a.skip(path, api.Failed, "it no longer exists")
	}
}

func fileOf(pkg *workspace.Package, path string) *workspace.File {
	for _, files := range [][]*workspace.File{pkg.Files, pkg.Ignored} {
		if at := slices.IndexFunc(files, func(f *workspace.File) bool { return f.Path == path }); at >= 0 {
			return files[at]
		}
	}
	return nil
}

func (a *assembly) addOutcome(ctx context.Context, outcome *driver.Outcome) error {
	pkg := outcome.Package
	if a.job.Query.Survey {
		a.survey(pkg)
	}
	if a.job.Query.Vet {
		a.addVet(outcome)
	}
	if len(a.job.Query.Modules) > 0 && a.dependsOnModules(pkg) {
		a.Dependents = append(a.Dependents, pkg.Dir)
	}
	for _, own := range append([]*driver.Outcome{outcome}, outcome.Blockers...) {
		own.Deliver()
		if err := a.addCompileErrors(ctx, own); err != nil {
			return err
		}
	}
	var blocked, finished []string
	unparsed := map[string][]string{} // linters, by file
	issues := map[string][]api.Issue{}
	for _, name := range a.choice.Run {
		switch report := outcome.Reports[name]; {
		case report == nil: // in quarantine
			continue
		case report.Blocked:
			blocked = append(blocked, name)
		case report.Failure != "":
			key := failure{name, report.Failure}
			a.failures[key] = append(a.failures[key], pkg.Dir)
		default:
			finished = append(finished, name)
			for _, path := range report.Unparsed {
				unparsed[path] = append(unparsed[path], name)
			}
		}
		for _, issue := range outcome.Reports[name].Issues {
			issues[issue.Path] = append(issues[issue.Path], issue)
		}
	}
	if len(blocked) > 0 || outcome.DepsBroken && !outcome.Broken {
		a.skip(pkg.Dir, api.Blocked, whyBlocked(outcome), blocked...)
	}
	formats := slices.ContainsFunc(finished, golangci.IsFormatter)
	if outcome.Broken || len(outcome.Blockers) > 0 {
		finished = nil // even a linter that runs sees less there, so no //nolint counts as unused
	}
	for _, f := range pkg.Files {
		if a.asksFor(f.Path) {
			a.Files = append(a.Files, f.Path)
			a.converted = a.converted || formats && f.Converted
			if linters := unparsed[f.Path]; linters != nil {
				a.skip(f.Path, api.Blocked, "it has a syntax error", linters...)
			}
			if raised := a.upstream[f.Path]; raised != nil {
				issues[f.Path], raised.merged = append(issues[f.Path], raised.issues...), true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(issues)) {
		f := fileOf(pkg, path)
		if pkg.Module != nil && filepath.Base(path) == "go.mod" {
			f = workspace.ReadFile(pkg.Module.GoMod)
		}
		if f == nil || !a.asksFor(f.Path) {
			continue
		}
		if a.job.Query.Unfiltered {
			for _, issue := range issues[path] {
				a.Unfiltered = append(a.Unfiltered, api.Issue{Linter: issue.Linter, Text: issue.Text, Path: f.Path, Line: issue.Line})
			}
		}
		findings, err := a.findingsOf(ctx, pkg, f, issues[path], finished)
		if err != nil {
			return fmt.Errorf("filtering the findings of %s: %w", path, err)
		}
		a.add(pkg, f, findings)
	}
	return nil
}

// dependsOnModules reports whether a package is in one of the query's Modules, or
// imports one that is.
func (a *assembly) dependsOnModules(pkg *workspace.Package) bool {
	if _, known := a.depends[pkg]; !known {
		a.depends[pkg] = pkg.Module != nil && slices.Contains(a.job.Query.Modules, pkg.Module.Path)
		for _, imported := range pkg.Imports {
			a.depends[pkg] = a.depends[pkg] || imported.Package != nil && a.dependsOnModules(imported.Package)
		}
	}
	return a.depends[pkg]
}

func whyBlocked(outcome *driver.Outcome) string {
	if outcome.Broken || len(outcome.Blockers) == 0 {
		return "the package does not compile"
	}
	return "it depends on " + outcome.Blockers[0].Package.Path + ", which does not compile"
}

// addCompileErrors adds those that were asked for, and those that block what was.
func (a *assembly) addCompileErrors(ctx context.Context, outcome *driver.Outcome) error {
	pkg := outcome.Package
	if len(outcome.Errors) == 0 || a.reported[outcome] {
		return nil
	}
	a.reported[outcome] = true
	files, issues := map[string]*workspace.File{}, map[string][]api.Issue{}
	for _, issue := range outcome.Errors {
		if a.asksFor(issue.Path) || outcome.Broken && driver.UnusedTag(issue.Text) == "" {
			issues[issue.Path] = append(issues[issue.Path], issue)
		}
	}
	for path := range issues {
		if files[path] = fileOf(pkg, path); files[path] == nil {
			files[path] = workspace.ReadFile(path) // of an immutable package
		}
	}
	textOf := cover.Texts(func(path string) []byte { return cmp.Or(files[path], fileOf(pkg, path)).Text })
	for path, f := range files {
		findings, err := compileFindings(ctx, pkg, f, issues[path], textOf)
		if err != nil {
			return err
		}
		a.add(pkg, f, findings)
	}
	return nil
}

// add adds the findings that no other variant of the package has brought.
func (a *assembly) add(pkg *workspace.Package, f *workspace.File, findings []api.Finding) {
	for _, finding := range findings {
		id := finding.ID()
		if a.seen[id] {
			continue
		}
		a.seen[id] = true
		a.Findings = append(a.Findings, finding)
		a.Hashes[f.Path] = f.RawHash
		for _, fix := range finding.Fixes {
			for _, edit := range fix.Edits {
				if edit.Path != f.Path {
					a.Hashes[edit.Path] = fileOf(pkg, edit.Path).RawHash
				}
			}
		}
	}
}

// addFailures lists a failure that many packages share once, for the module.
func (a *assembly) addFailures() {
	for key, dirs := range a.failures { // the runtime sorts the skips
		path, extent := a.spec.Dir, api.Tree
		if dirs = slices.Compact(dirs); len(dirs) == 1 {
			path, extent = dirs[0], api.OwnFiles
		}
		a.Skipped = append(a.Skipped, api.Skip{Path: path, Extent: extent, Kind: api.Failed, Reason: key.reason, Linters: []string{key.linter}})
	}
}
