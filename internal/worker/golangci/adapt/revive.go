package adapt

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/revive"
	reviveconfig "github.com/mgechev/revive/config"
	"github.com/mgechev/revive/rule"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// reviveRunner: its rules are global, and remember what they have seen.
func reviveRunner(s *site) runner {
	settings := s.settings().Revive
	settings.Rules = slices.Clone(settings.Rules)
	for i, rule := range settings.Rules {
		settings.Rules[i].Exclude = withPrivateCopies(rule.Exclude, filepath.ToSlash(s.workspace.Go.Scratch))
	}
	run := s.afresh(func() *goanalysis.Linter { return revive.New(&settings) })
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		forgetPackages()
		underRevive.Store(p.Package)
		putPackageNameFirst(p)
		return run(p, pass)
	}
}

var startOfPath = regexp.MustCompile(`[~|(:)]\^`)

// withPrivateCopies adds to revive's patterns that go by the start of a path those for
// the same file in a [workspace.Workspace.Shadow].
func withPrivateCopies(patterns []string, scratch string) []string {
	all := slices.Clone(patterns)
	for _, pattern := range patterns {
		switch pattern = strings.TrimSpace(pattern); {
		case strings.HasPrefix(pattern, "/"):
			all = append(all, scratch+"/*"+pattern)
		case strings.HasPrefix(pattern, "~"):
			all = append(all, startOfPath.ReplaceAllStringFunc(pattern, func(start string) string { return start + regexp.QuoteMeta(scratch) + `/\d+` }))
		}
	}
	return all
}

// runsRule reports whether revive's settings turn on a rule that is off by default.
func runsRule(s *site, name string) bool {
	settings := &s.settings().Revive
	if at := slices.IndexFunc(settings.Rules, func(rule config.ReviveRule) bool { return rule.Name == name }); at >= 0 {
		return slices.ContainsFunc(settings.Rules[at:], func(rule config.ReviveRule) bool { return rule.Name == name && !rule.Disabled })
	}
	return settings.EnableAllRules
}

// racingRules depend on which file revive's goroutines come to first. confusing-naming
// blames the second of two. The others skip the first if revive's own type check has
// an error, as it has on any outline.
var racingRules = []string{"confusing-naming", "epoch-naming", "inefficient-map-lookup", "time-equal"}

func runsRacingRule(s *site) (driver.Scope, bool) {
	return driver.Syntax, slices.ContainsFunc(racingRules, func(name string) bool { return runsRule(s, name) })
}

func isOfRacingRule(issue api.Issue) bool {
	name, _, _ := strings.Cut(issue.Text, ":")
	return slices.Contains(racingRules, name)
}

// repositoryRoot is for package-directory-mismatch, which spares one.
func repositoryRoot(s *site) inputs {
	if !runsRule(s, "package-directory-mismatch") {
		return nil
	}
	return func(pkg *workspace.Package) (string, error) {
		return strconv.FormatBool(env.Exists(filepath.Join(pkg.Dir, ".git"))), nil
	}
}

func reviveReadsRoot(s *site) bool {
	return runsRule(s, "package-naming") || runsRule(s, "package-directory-mismatch") ||
		slices.ContainsFunc(s.settings().Revive.Rules, func(rule config.ReviveRule) bool { return !rule.Disabled && len(rule.Exclude) > 0 })
}

// putPackageNameFirst puts revive's one complaint about a package's name in its
// first file. revive itself takes whichever file a goroutine comes to first.
func putPackageNameFirst(p *driver.Pass) {
	amend := p.Amend
	p.Amend = func(issue *api.Issue) {
		if amend != nil {
			amend(issue)
		}
		if strings.HasPrefix(issue.Text, "package-naming:") {
			at := p.Fset.Position(p.Files[0].Name.Pos())
			*issue = api.Issue{
				Analyzer: issue.Analyzer, Text: issue.Text, Severity: issue.Severity,
				Path: at.Filename, Line: at.Line, Column: at.Column, Offset: at.Offset,
			}
		}
	}
}

// forgetPackages empties the rules that keep every package's syntax and types.
func forgetPackages() {
	for _, r := range reviveconfig.AllRules() {
		if comments, ok := r.(*rule.PackageCommentsRule); ok {
			*comments = rule.PackageCommentsRule{}
		}
	}
	reviveNames = nil
}
