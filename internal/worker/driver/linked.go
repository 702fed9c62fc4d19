package driver

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// findLinked returns the analyzers that must see the whole package under the plan.
// The records are this version's, or nil while those are not known.
func (a *analysisState) findLinked(linters []task, records []*record) map[*analysis.Analyzer]Reason {
	linked, partial := map[*analysis.Analyzer]Reason{}, a.plan.reuses()
	var visit func(*analysis.Analyzer) bool
	visit = func(analyzer *analysis.Analyzer) bool {
		if reason, seen := linked[analyzer]; seen {
			return reason != ""
		}
		var reason Reason
		if traits := a.config.Traits(analyzer); traits.Applies == nil || traits.Applies(a.node.pkg) {
			switch requiresLinked := slices.ContainsFunc(analyzer.Requires, visit); {
			case traits.Scope == Package:
				reason = WideScope
			case partial && traits.Scope == Carried && a.base.carried[analyzer] == nil:
				reason = NoNotes
			case partial && traits.Link != nil && (links(a.edit.records, analyzer) || links(records, analyzer)):
				reason = HasLink
			case partial && traits.minds(a.edit.makeup):
				reason = MindsMakeup
			case requiresLinked:
				reason = RequiresLinked
			}
		}
		linked[analyzer] = reason
		return reason != ""
	}
	for _, analyzer := range a.config.FactAnalyzers {
		visit(analyzer)
	}
	for _, linter := range linters {
		unusable := a.unusableIssues(linter)
		for _, analyzer := range linter.Analyzers {
			if !visit(analyzer) {
				linked[analyzer] = unusable(analyzer)
			}
		}
	}
	a.shareWholeRequirements(linked)
	maps.DeleteFunc(linked, func(_ *analysis.Analyzer, reason Reason) bool { return reason == "" })
	return linked
}

// unusableIssues returns a function that says why the base's issues of one of a
// linter's analyzers cannot be kept in the files that are left out, if so.
func (a *analysisState) unusableIssues(linter task) func(*analysis.Analyzer) Reason {
	var last *LinterResult
	if a.base != nil {
		last = a.base.report(linter)
	}
	lacking := last == nil || last.Failure != "" || last.Blocked || len(last.Unparsed) > 0
	tangled := map[string]bool{} // analyzers whose old issues an edit elsewhere can undo
	for i := 0; !lacking && i < len(last.Issues); i++ {
		issue := last.Issues[i]
		tangled[issue.Analyzer] = tangled[issue.Analyzer] || spansFiles(issue)
	}
	return func(analyzer *analysis.Analyzer) Reason {
		switch scope := a.config.Traits(analyzer).Scope; {
		case scope == Syntax: // it reports on every file anyway
		case lacking:
			return NoIssues
		case scope != Carried && tangled[analyzer.Name]:
			return SpansFiles
		}
		return ""
	}
}

// shareWholeRequirements links analyzers when what they require, such as SSA, is
// built in the whole unit anyway. That is cheaper than building it twice.
func (a *analysisState) shareWholeRequirements(linked map[*analysis.Analyzer]Reason) {
	built := map[*analysis.Analyzer]bool{}
	for analyzer, reason := range linked {
		if reason != "" && a.config.Traits(analyzer).Scope == Package {
			for _, required := range analyzer.Requires {
				built[required] = a.config.Traits(required).Scope == Declarations && len(required.FactTypes) == 0
			}
		}
	}
	for analyzer, reason := range linked {
		if len(analyzer.FactTypes) == 0 && slices.ContainsFunc(analyzer.Requires, func(required *analysis.Analyzer) bool { return built[required] }) {
			linked[analyzer] = cmp.Or(reason, SharesWork)
		}
	}
}
