package driver

import (
	"fmt"
	"go/ast"
	"log"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
)

type actionKey struct {
	analyzer *analysis.Analyzer
	view     *shown
}

// action is one analyzer's run on one view of a unit.
type action struct {
	once   sync.Once
	value  any // of the analyzer's ResultType
	err    error
	facts  factTable
	issues []api.Issue // of diagnostics, then those emitted as they are
	// diagnostics is how many of the issues came from diagnostics.
	diagnostics int
	notes       Notes
	needsWhole  bool
}

// do runs an analyzer, after those that it requires, unless that is done. A
// helper sees what its user does.
func (u *unit) do(analyzer *analysis.Analyzer, inherited *shown) *action {
	traits := u.config.Traits(analyzer)
	v := inherited
	if traits.Scope != Helper {
		v = u.views[traits.Scope]
	}
	return u.doIn(v, analyzer, traits)
}

func (u *unit) doIn(v *shown, analyzer *analysis.Analyzer, traits Traits) *action {
	key := actionKey{analyzer, v}
	u.mu.Lock()
	act := u.actions[key]
	if act == nil {
		act = new(action)
		u.actions[key] = act
	}
	u.mu.Unlock()
	act.once.Do(func() {
		defer recovered(&act.err)
		act.err = u.perform(act, v, analyzer, traits)
	})
	return act
}

func (u *unit) perform(act *action, v *shown, analyzer *analysis.Analyzer, traits Traits) error {
	if traits.Applies != nil && !traits.Applies(u.node.pkg) {
		return nil
	}
	for _, dep := range u.node.imports {
		if err := dep.result.factFailures[analyzer]; err != nil {
			return err
		}
	}
	if u.node.pkg.Immutable != "" && !u.parsed.contains(traits.FactMark) {
		return nil
	}
	pass := u.newPass(analyzer, v)
	for _, required := range analyzer.Requires {
		done := u.do(required, v)
		if done.err != nil {
			return done.err
		}
		pass.ResultOf[required] = done.value
	}
	if err := u.run.ctx.Err(); err != nil {
		return err
	}
	kept := u.keptFacts(analyzer)
	act.facts = u.seeds(analyzer, kept)
	u.bindFacts(pass.Pass, act.facts, kept, traits)
	value, err := u.supervise(pass, traits)
	if err != nil {
		return err
	}
	act.value, act.notes, act.needsWhole = value, pass.Carried, pass.NeedsWhole
	for _, d := range pass.diagnostics {
		act.issues = append(act.issues, u.parsed.issue(analyzer, d))
	}
	act.diagnostics = len(act.issues)
	act.issues = append(act.issues, pass.emitted...)
	u.parsed.trees.RLock()
	defer u.parsed.trees.RUnlock()
	for i := range act.issues {
		if pass.Amend != nil {
			pass.Amend(&act.issues[i])
		}
		u.parsed.unadjust(&act.issues[i])
		if traits.Review != nil && len(act.issues[i].Fixes) > 0 {
			traits.Review(pass, &act.issues[i])
		}
	}
	return nil
}

// supervise runs the analyzer itself, and survives its panic or its hanging.
func (u *unit) supervise(pass *Pass, traits Traits) (any, error) {
	if u.config.Careful {
		u.run.driver.alone.Lock()
		defer u.run.driver.alone.Unlock()
		u.run.announce(func(p *api.Progress) { p.Linter = u.linterOf(pass.Analyzer) })
	}
	run := traits.Run
	if run == nil {
		run = func(pass *Pass) (any, error) { return pass.Analyzer.Run(pass.Pass) }
	}
	defer u.protect(pass, traits)()
	var value any
	var err error
	ended := make(chan struct{}) // closed once both are set
	go func() {
		defer close(ended)
		defer recovered(&err)
		value, err = run(pass)
	}()
	select {
	case <-ended:
		u.passes.add(pass)
		return value, err
	case <-time.After(u.config.Timeout):
		u.config.Turns.hung.Store(true)
		return nil, fmt.Errorf("it did not finish in %v; set HOTLINT_LINTER_TIMEOUT to allow more", u.config.Timeout)
	}
}

// protect gives an analyzer that would write to the syntax the use of it alone.
// The function returned puts it back as it was.
func (u *unit) protect(pass *Pass, traits Traits) (release func()) {
	u.parsed.trees.RLock()
	var undos []func()
	for i := 0; traits.Protect != nil && i < len(pass.Files); i++ {
		for node := range ast.Preorder(pass.Files[i]) {
			undos = append(undos, traits.Protect(node)...)
		}
	}
	if len(undos) == 0 {
		return u.parsed.trees.RUnlock
	}
	u.parsed.trees.RUnlock()
	u.parsed.trees.Lock()
	return func() {
		for _, undo := range undos {
			undo()
		}
		u.parsed.trees.Unlock()
	}
}

// linterOf returns the first of the run's linters that needs an analyzer.
func (u *unit) linterOf(analyzer *analysis.Analyzer) string {
	for _, linter := range u.run.linters {
		if slices.Contains(withRequired(linter.Analyzers), analyzer) {
			return linter.Name
		}
	}
	return ""
}

// recovered, when deferred, turns a panic into an error and logs its stack.
func recovered(err *error) {
	if value := recover(); value != nil {
		log.Printf("panic: %v\n%s", value, debug.Stack())
		*err = fmt.Errorf("it crashed: %v", value)
	}
}
