package driver

import (
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
)

// part is one analyzer's part of a linter's result.
type part struct {
	linter   task
	analyzer *analysis.Analyzer
	issues   []api.Issue
	notes    Notes
	err      error
	// redone is why the analyzer was run again on the whole package, if it was.
	redone Reason
}

// addReports runs the linters, and the fact analyzers beside them.
func (a *analysisState) addReports(res *result, linters []task) {
	var parts []*part
	for _, linter := range linters {
		report := &LinterResult{task: linter, proof: res.proof, Blocked: linter.NeedsTypes && res.health != sound}
		res.reports[linter.Name] = report
		if linter.refusal != nil {
			report.Failure = linter.refusal.Error()
		} else if !report.Blocked {
			report.Unparsed = a.parsed.unparsed
			for _, analyzer := range linter.Analyzers {
				parts = append(parts, &part{linter: linter, analyzer: analyzer})
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(a.run.analyzersAtOnce)
	for _, slow := range []bool{true, false} {
		for _, s := range parts {
			if a.isSlow(s.analyzer) == slow {
				group.Go(func() error { a.fill(s); return nil })
			}
		}
		for i := 0; slow && res.health == sound && i < len(a.config.FactAnalyzers); i++ {
			group.Go(func() error {
				defer recovered(new(error)) // it comes again in addSummary
				a.unitFor(a.config.FactAnalyzers[i]).do(a.config.FactAnalyzers[i], nil)
				return nil
			})
		}
	}
	_ = group.Wait() // none fails

	res.carried = map[*analysis.Analyzer]Notes{}
	for _, s := range parts {
		report := res.reports[s.linter.Name]
		report.Issues = append(report.Issues, s.issues...)
		report.quotes = report.quotes || slices.ContainsFunc(s.issues, a.parsed.quotesDependency)
		if s.err != nil && report.Failure == "" {
			report.Failure = s.err.Error()
		}
		if s.redone != "" && len(s.analyzer.FactTypes) == 0 { // addSummary goes by the links of the others
			a.plan.Linked[s.analyzer] = s.redone
		}
		if s.notes != nil {
			res.carried[s.analyzer] = s.notes
		}
	}
}

// isSlow picks the analyzers to start first.
func (a *analysisState) isSlow(analyzer *analysis.Analyzer) bool {
	scope := a.config.Traits(analyzer).Scope
	return a.plan.links(analyzer) || scope == Package || scope == Syntax || scope == Carried
}

// fill finds an analyzer's issues: anew in the files that it is shown, and from
// the base in the others.
func (a *analysisState) fill(s *part) {
	defer recovered(&s.err)
	traits := a.config.Traits(s.analyzer)
	u := a.unitFor(s.analyzer)
	v := u.views[traits.Scope]
	if a.plan.links(s.analyzer) {
		v = u.views[Package]
	}
	complete := v == u.views[Syntax]
	if len(v.reported) > 0 || traits.Scope == Carried {
		act := u.doIn(v, s.analyzer, traits)
		switch {
		case complete || act.err != nil:
		case act.needsWhole:
			s.redone = AskedForWhole
		case traits.Scope != Carried && slices.ContainsFunc(act.issues, spansFiles):
			s.redone = SpansFiles
		}
		if s.redone != "" {
			u, complete = a.whole(), true
			act = u.doIn(u.views[Package], s.analyzer, traits)
		}
		s.issues, s.notes, s.err = labelled(act, s), act.notes, act.err
	}
	if complete || s.err != nil || traits.Scope == Carried || a.base == nil || a.base.report(s.linter) == nil {
		return
	}
	s.issues = slices.DeleteFunc(s.issues, func(issue api.Issue) bool { return !v.reportsOn(issue) })
	for _, issue := range a.base.report(s.linter).Issues {
		if hash, ours := a.files[issue.Path]; issue.Analyzer == s.analyzer.Name && ours && hash == a.base.files[issue.Path] && !v.reportsOn(issue) {
			s.issues = append(s.issues, issue)
		}
	}
}

// labelled returns an action's issues as its linter's, each diagnostic once.
func labelled(act *action, s *part) []api.Issue {
	type identity struct {
		path, text   string
		line, column int
	}
	var issues []api.Issue
	seen := map[identity]bool{}
	for i, issue := range act.issues {
		issue.Linter = s.linter.Name
		if i < act.diagnostics {
			id := identity{issue.Path, issue.Text, issue.Line, issue.Column}
			if seen[id] {
				continue
			}
			seen[id] = true
			if s.analyzer.Name != s.linter.Name {
				issue.Text = s.analyzer.Name + ": " + issue.Text
			}
		}
		issues = append(issues, issue)
	}
	return issues
}
