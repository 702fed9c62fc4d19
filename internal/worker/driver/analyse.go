package driver

import (
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/source"
)

// analysisState is the work on one version of one package, which has the
// package's turn throughout.
type analysisState struct {
	run    *run
	config *Config
	node   *node
	parsed *parsed
	base   *result                // an earlier version's, or nil
	files  map[string]source.Hash // see hashes
	edit   *edit
	plan   *Plan

	// partial has the plan's files, and may be the whole unit itself.
	partial *unit
	whole   func() *unit
	passes  endedPasses
}

// analyse computes a package's result, starting from base. If the result is
// known but for some linters, it adds those.
func (r *run) analyse(n *node, base, known *result) (_ *result, err error) {
	defer recovered(&err)
	began := time.Now()
	res := &result{key: n.key, proof: proof{n.key, n.exact}, surface: newSurface(n), files: hashes(n.pkg), reports: map[string]*LinterResult{}}
	if n.pkg.Path == "unsafe" {
		res.summary = &summary{encoded: func() (*encodedSummary, error) { return new(encodedSummary), nil }}
		return res, nil
	}
	a := &analysisState{run: r, config: r.config, node: n, base: base, files: res.files}
	if a.parsed, err = r.parse(n); err != nil {
		return nil, err
	}
	if a.parsed.indivisible {
		res.files = nil
	}
	a.whole = sync.OnceValue(func() *unit { return a.newUnit(slices.Repeat([]bool{true}, len(a.parsed.syntax))) })
	a.edit, a.plan = r.firstPlan(a.parsed, base, res.surface)
	if slices.Contains(a.edit.rewritten, false) || known != nil && known.proof != res.proof && known.proof != (proof{key: n.key}) ||
		r.config.Verify && base != nil { // an analyzer that keeps notes takes another path
		res.proof = proof{}
	}
	linters := n.linters
	if known != nil {
		maps.Copy(res.reports, known.reports)
		linters = slices.DeleteFunc(slices.Clone(linters), func(linter task) bool { return known.report(linter) != nil })
	}

	defer a.passes.release()
	var early sync.WaitGroup
	defer early.Wait()
	a.plan.Linked = a.findLinked(linters, nil)
	if a.plan.reuses() && len(a.plan.Linked) > 0 {
		early.Go(func() { defer recovered(new(error)); a.whole() }) // a panic comes again to its next caller
	}
	a.settlePlan(linters)
	a.addErrors(res)
	a.addReports(res, linters)
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	a.addAnchor(res)
	a.addSummary(res, known)
	if !n.apart && (base != nil || len(n.linters) > 0) {
		r.config.Workspace.Keep(n.pkg, a.parsed.syntax)
		r.config.Analysed(a.plan, time.Since(began))
	}
	return res, nil
}

// settlePlan type-checks the plan's files, and widens the plan by what that shows
// until nothing more is affected. It leaves the last unit in a.partial.
func (a *analysisState) settlePlan(linters []task) {
	for a.plan.reuses() {
		a.partial = a.newUnit(a.plan.edited())
		a.widenPlan(linters)
		if slices.Equal(a.plan.edited(), a.partial.edited) {
			return
		}
		a.plan.Linked = a.findLinked(linters, nil)
	}
	a.partial = a.whole()
}

// unitFor returns the unit in which an analyzer gives the right answer.
func (a *analysisState) unitFor(analyzer *analysis.Analyzer) *unit {
	if a.plan.links(analyzer) {
		return a.whole()
	}
	return a.partial
}

func (a *analysisState) addErrors(res *result) {
	p := a.parsed
	res.health = a.partial.health
	// A broken import can have hundreds of importers, and its repair has them all redone.
	searches := p.importsHealth != unsound && slices.ContainsFunc(a.node.linters, func(linter task) bool { return linter.Searches })
	if p.cgoError != nil || searches && a.partial.lacksPackages() {
		res.fleeting = new(fleeting)
	}
	if p.cgoError != nil {
		res.health = unsound
		if len(p.unparsed) == 0 {
			res.errors = append(res.errors, p.compileError(cgoImport(p.syntax), p.cgoError.Message))
		}
	}
	res.errors = append(res.errors, a.partial.errors...)
	res.checkErrors = slices.Clip(res.errors)
	for _, problem := range p.pkg.Problems {
		res.errors = append(res.errors, p.compileError(problem.At, problem.Message))
	}
	res.broken = res.health != sound
	res.health = max(res.health, p.importsHealth)
}
