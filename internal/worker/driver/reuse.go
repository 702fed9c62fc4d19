package driver

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// This file decides how much of the base still holds.

// firstEdited returns the files to analyse anew: those whose text has changed,
// those that mention a declaration, or an imported fact, that has, and the doubtful.
func (a *analysisState) firstEdited(now *surface) []bool {
	a.trees.RLock()
	defer a.trees.RUnlock()
	base := a.base
	if base == nil || a.indivisible || slices.ContainsFunc(a.syntax, func(s *workspace.Syntax) bool { return len(s.Errors) > 0 }) {
		return a.allFiles()
	}
	c := a.importsChange(base.surface, now)
	if c == nil || !a.knowsLinks(base.surface.records) {
		return a.allFiles()
	}
	changed, shapes := c.declared, make([]*workspace.Shape, len(a.syntax))
	for i, s := range a.syntax {
		if shapes[i] = base.surface.records[i].shape; a.rewritten[i] {
			if !changed.AddChanges(shapes[i], s.Outline().Shape) {
				return a.allFiles()
			}
			// Even a declaration without a name has a place in others' notes.
			a.redeclared = a.redeclared || !slices.EqualFunc(shapes[i].Decls, s.Outline().Shape.Decls, func(a, b workspace.Decl) bool { return a.Hash == b.Hash })
			a.reimported = a.reimported || !slices.Equal(shapes[i].Imports, s.Outline().Shape.Imports)
			a.redeclared = a.redeclared || a.reimported
			shapes[i] = s.Outline().Shape
		}
	}
	edited := slices.Clone(a.rewritten)
	for i, r := range base.surface.records {
		edited[i] = edited[i] || r.doubtful
	}
	if len(changed)+len(c.called) == 0 {
		return edited
	}
	a.redeclared = a.redeclared || len(changed) > 0
	changed.Spread(shapes)
	if changed.Among(types.Universe.Names()) { // code that another file would bring in may need the built-in
		return a.allFiles()
	}
	a.changed = maps.Clone(changed)
	maps.Copy(a.changed, c.called)
	for i, s := range a.syntax {
		r := base.surface.records[i]
		edited[i] = edited[i] || a.changed.Among(s.Identifiers()) || changed.Among(r.implied) || r.dotImports && len(changed) > 0
	}
	// A fix may bring in a name, which a new declaration could now capture.
	captured := map[string]bool{} // by path
	for _, report := range base.reports {
		for _, issue := range report.Issues {
			captured[issue.Path] = captured[issue.Path] || fixesMention(issue.Fixes, changed)
		}
	}
	for i, s := range a.syntax {
		edited[i] = edited[i] || captured[s.File.Path]
	}
	return edited
}

func fixesMention(fixes []api.Fix, names workspace.Names) bool {
	for _, fix := range fixes {
		for _, edit := range fix.Edits {
			for name := range names {
				if strings.Contains(edit.Text, name) {
					return true
				}
			}
		}
	}
	return false
}

// moreEdited returns the partial unit's edited files together with those that it
// shows to be affected. It also notes the analyzers that those files now link.
func (a *analysisState) moreEdited(linters []task) []bool {
	u := a.partial
	// A declaration that has lost its import no longer means what its text did.
	if u.misled || a.reimported && u.health == unsound || slices.ContainsFunc(u.errors, spellsInstance) {
		return a.allFiles()
	}
	records := a.records()
	before, now := u.before(), newEditedGraph(records, u.edited)
	if now.hasInitialisationCycle() {
		return a.allFiles()
	}
	if u.health != sound {
		return u.edited
	}
	wasLinked := a.linked
	a.findLinked(linters, u.edited, records)
	tooLate := slices.ContainsFunc(a.recordedAnalyzers, func(analyzer *analysis.Analyzer) bool { return a.linked[analyzer] != wasLinked[analyzer] })
	if tooLate || a.mayHaveInstantiationCycle(records) {
		return a.allFiles()
	}
	// A function whose facts have changed affects its own file and those of its users.
	changed := workspace.Names{}
	for key, fn := range now.graph {
		var old []functionFact
		if was := before.graph[key]; was != nil {
			old = was.facts
		}
		if !sameFacts(old, u.functionFacts[fn.key]) {
			changed[key] = true
		}
	}
	if a.disturbsOrder(before, now, changed) {
		return a.allFiles()
	}
	edited := slices.Clone(u.edited)
	for i, r := range records {
		edited[i] = edited[i] || r.usesAny(changed) || slices.ContainsFunc(r.functions, func(fn *function) bool { return changed[fn.key] })
	}
	return edited
}

// findLinked notes which analyzers must see the whole package. The records are
// this version's, or nil while those are not known.
func (a *analysisState) findLinked(linters []task, edited []bool, records []*record) {
	a.linked = map[*analysis.Analyzer]bool{}
	partial := slices.Contains(edited, false)
	var visit func(*analysis.Analyzer) bool
	visit = func(analyzer *analysis.Analyzer) bool {
		linked, seen := a.linked[analyzer]
		if !seen {
			traits := a.Traits(analyzer)
			linked = traits.Scope == Package ||
				partial && traits.Scope == Carried && a.base.carried[analyzer] == nil ||
				partial && traits.Link != nil && (links(a.base.surface.records, analyzer) || links(records, analyzer))
			if traits.Applies != nil && !traits.Applies(a.node.pkg) {
				linked = false
			} else {
				linked = slices.ContainsFunc(analyzer.Requires, visit) || linked
			}
			a.linked[analyzer] = linked
		}
		return linked
	}
	for _, analyzer := range a.FactAnalyzers {
		visit(analyzer)
	}
	for _, linter := range linters {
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
		for _, analyzer := range linter.Analyzers {
			scope := a.Traits(analyzer).Scope
			fresh := scope != Syntax && (lacking || scope != Carried && tangled[analyzer.Name])
			a.linked[analyzer] = visit(analyzer) || fresh
		}
	}
	a.shareWholeRequirements()
}

// shareWholeRequirements moves analyzers to the whole unit when what they
// require, such as SSA, is built there anyway. That is cheaper than building it twice.
func (a *analysisState) shareWholeRequirements() {
	built := map[*analysis.Analyzer]bool{}
	for analyzer, linked := range a.linked {
		if linked && a.Traits(analyzer).Scope == Package {
			for _, required := range analyzer.Requires {
				built[required] = a.Traits(required).Scope == Declarations && len(required.FactTypes) == 0
			}
		}
	}
	for analyzer := range a.linked {
		if len(analyzer.FactTypes) == 0 && slices.ContainsFunc(analyzer.Requires, func(required *analysis.Analyzer) bool { return built[required] }) {
			a.linked[analyzer] = true
		}
	}
}
