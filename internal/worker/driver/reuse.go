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

// This file decides which files to analyse anew: first from their outlines, and
// then from what type-checking those files shows.

// edit is how a package differs from its base.
type edit struct {
	// records are the base's, in the order of the present files. A new file has a blank one.
	records []*record
	makeup  map[Makeup]bool

	rewritten  []bool          // by file: its text is not the base's
	redeclared bool            // a declaration differs, here or in an import
	reimported bool            // a file's imports do
	changed    workspace.Names // the declarations that differ, and the imports' functions whose facts do
}

// firstPlan compares a package with its base, which may be nil. It picks the files
// whose text has changed, those that mention a declaration or an imported fact that
// has, and the doubtful.
func (r *run) firstPlan(p *parsed, base *result, now *surface) (*edit, *Plan) {
	p.trees.RLock()
	defer p.trees.RUnlock()
	e, plan := &edit{rewritten: make([]bool, len(p.syntax))}, &Plan{Package: p.pkg, Files: make([]Reason, len(p.syntax))}
	for i, s := range p.syntax {
		e.rewritten[i] = base == nil || p.indivisible || base.files[s.File.Path] != s.File.Hash ||
			len(s.File.Pretends) > 0 && base.surface.frame != now.frame // which covers the text that linters take for its own
		if e.rewritten[i] {
			plan.add(i, Rewritten)
		}
	}
	if plan.Whole = r.incomparable(p, base, now); plan.Whole != "" {
		return e, plan
	}
	imported := r.importsChange(base.surface, now)
	if imported == nil {
		plan.Whole = ImportChanged
		return e, plan
	}
	e.makeup = imported.makeup
	declared, reimported := imported.declared, slices.ContainsFunc(slices.Collect(maps.Keys(e.makeup)), func(m Makeup) bool { return !m.Indirect })
	if plan.Whole = e.addFiles(p, base.surface); plan.Whole != "" {
		return e, plan
	}
	if plan.Whole = e.addDeclarations(declared, p.syntax); plan.Whole != "" {
		return e, plan
	}
	e.changed = maps.Clone(declared)
	maps.Copy(e.changed, imported.called)
	captured := capturedFixes(base, declared)
	for i, s := range p.syntax {
		switch file := e.records[i]; {
		case file.doubtful:
			plan.add(i, Doubtful)
		case file.mindsImports && reimported:
			plan.add(i, MindsImports)
		case len(e.changed) == 0:
		case e.changed.Among(s.Identifiers()) || declared.Among(file.implied) || file.sketch.MindsAll && len(declared) > 0:
			plan.add(i, MentionsChange)
		case captured[s.File.Path]:
			plan.add(i, FixCaptured)
		}
	}
	return e, plan
}

// incomparable says why a package cannot be compared with its base file by file, if so.
func (r *run) incomparable(p *parsed, base *result, now *surface) Reason {
	switch {
	case base == nil:
		return FirstVersion
	case p.indivisible:
		return Indivisible
	case len(p.unparsed) > 0:
		return SyntaxError
	case p.importsHealth != sound:
		return ImportChanged
	case base.surface.records == nil:
		return NoRecords
	case base.surface.frame != now.frame:
		return FrameChanged
	case slices.ContainsFunc(base.surface.records, func(file *record) bool { return !r.knowsLinks(file.sketch) }):
		return OtherLinters
	}
	return ""
}

// addFiles sets the records. It returns a reason if the files or the imports differ
// from the base's in more than the makeup tells.
func (e *edit) addFiles(p *parsed, base *surface) Reason {
	now := make([]*sketch, len(p.syntax))
	for i, s := range p.syntax {
		if now[i] = (&sketch{Name: baseName(s.File), Shape: new(workspace.Shape)}); e.rewritten[i] { // only a new file's shape is looked at
			now[i] = sketchOf(s)
		}
	}
	places := align(base.outward().Files, now)
	if places == nil {
		return FilesChanged
	}
	for i, place := range places {
		if place >= 0 {
			e.records = append(e.records, base.records[place])
		} else {
			e.records, e.makeup[Makeup{}] = append(e.records, &record{sketch: blankFor(now[i])}), true
		}
	}
	// Other files may call the methods of a package that is still imported indirectly.
	for _, dep := range p.world.closure {
		if e.makeup[Makeup{Import: dep.types.Path()}] && dep.hasFactsOnMethodParameters() {
			return FactsInReach
		}
	}
	return ""
}

// addDeclarations adds to the imports' changed declarations those of the rewritten
// files, and all that are declared in terms of either. It returns a reason if the
// change reaches further than those names.
func (e *edit) addDeclarations(declared workspace.Names, files []*workspace.Syntax) Reason {
	shapes := make([]*workspace.Shape, len(files))
	for i, s := range files {
		old := e.records[i].sketch.Shape
		if shapes[i] = old; !e.rewritten[i] {
			continue
		}
		if shapes[i] = s.Outline().Shape; !declared.AddChanges(old, shapes[i]) {
			return HeaderChanged
		}
		e.reimported = e.reimported || !slices.Equal(old.Imports, shapes[i].Imports)
		// Even a declaration without a name has a place in others' notes.
		e.redeclared = e.redeclared || e.reimported || !slices.EqualFunc(old.Decls, shapes[i].Decls, func(a, b workspace.Decl) bool { return a.Hash == b.Hash })
	}
	e.redeclared = e.redeclared || len(declared) > 0
	declared.Spread(shapes)
	if len(declared) > 0 && declared.Among(types.Universe.Names()) { // code that another file would bring in may need the built-in
		return BuiltInRedeclared
	}
	return ""
}

// capturedFixes returns the paths of the files with a fix that brings in one of some
// names, which a new declaration could now capture.
func capturedFixes(base *result, declared workspace.Names) map[string]bool {
	if len(declared) == 0 {
		return nil
	}
	captured := map[string]bool{}
	for _, report := range base.reports {
		for _, issue := range report.Issues {
			captured[issue.Path] = captured[issue.Path] || fixesMention(issue.Fixes, declared)
		}
	}
	return captured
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

// widenPlan adds what the partial unit shows to be affected, and notes the
// analyzers that its files now link.
func (a *analysisState) widenPlan(linters []task) {
	u, plan := a.partial, a.plan
	// A declaration that has lost its import no longer means what its text did.
	if u.misled || a.edit.reimported && u.health == unsound {
		plan.Whole = DeclarationBroken
		return
	}
	records := a.records()
	before, now := u.before(), newEditedGraph(records, u.edited)
	switch {
	case now.hasInitialisationCycle():
		plan.Whole = InitialisationCycle
	case shareInstance(records) || shareInstance(a.edit.records) || slices.ContainsFunc(u.errors, spellsFunction):
		plan.Whole = SharedInstance
	}
	if plan.Whole != "" || u.health != sound {
		return
	}
	// The recorded facts have been found by now, in the units that the old links chose.
	wasLinked := plan.Linked
	plan.Linked = a.findLinked(linters, records)
	changed := u.changedFacts(before, now)
	switch {
	case slices.ContainsFunc(a.run.driver.recordedAnalyzers, func(analyzer *analysis.Analyzer) bool { return plan.links(analyzer) != (wasLinked[analyzer] != "") }):
		plan.Whole = FactsLinked
	case a.mayHaveInstantiationCycle(records):
		plan.Whole = InstantiationCycle
	case a.run.driver.disturbsOrder(before, now, changed):
		plan.Whole = CallOrder
	}
	for i, file := range records {
		if file.usesAny(changed) || slices.ContainsFunc(file.functions, func(fn *function) bool { return changed[fn.key] }) {
			plan.add(i, UsesNewFacts)
		}
	}
}

// changedFacts returns the keys of the functions whose facts are not the base's.
func (u *unit) changedFacts(before, now editedGraph) workspace.Names {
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
	return changed
}
