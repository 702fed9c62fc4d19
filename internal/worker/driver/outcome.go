package driver

import (
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Outcome is what a run found in one package. Its values are shared, and must
// not be modified.
type Outcome struct {
	Package *workspace.Package
	// Err says that the package could not be analysed at all.
	Err error
	// Errors are the package's compile errors.
	Errors []api.Issue
	// Broken says that the package itself does not compile, unused imports and
	// the like aside.
	Broken bool
	// DepsBroken says that a dependency is too broken to type-check the package against.
	DepsBroken bool
	// Blockers are the outcomes of the dependencies that are Broken.
	Blockers []*Outcome
	// Reports holds one for each linter of the run, by name.
	Reports map[string]*LinterResult

	fleeting *fleeting
}

// LinterResult is one linter's work on one package.
type LinterResult struct {
	Issues []api.Issue
	// Failure says why the linter did not run to its end.
	Failure string
	// Blocked says that compile errors kept it from running.
	Blocked bool
	// Unparsed lists the files that it left out, for their syntax errors.
	Unparsed []string

	task  task // only its inputs, if the report came from disk
	proof proof
	// quotes says that an issue may have a position in a dependency.
	quotes bool
}

func (n *node) outcome() *Outcome {
	<-n.done
	if n.err != nil {
		return &Outcome{Package: n.pkg, Err: n.err}
	}
	outcome := n.compileOutcome()
	outcome.Reports = make(map[string]*LinterResult, len(n.linters))
	for _, linter := range n.linters {
		outcome.Reports[linter.Name] = n.result.reports[linter.Name]
	}
	outcome.DepsBroken = slices.ContainsFunc(n.imports, func(dep *node) bool { return dep.result.health == unsound })
	ailing := n.dependencies(func(dep *node) bool { return dep.result.health != sound })
	for _, dep := range slices.SortedFunc(maps.Values(ailing), byID) {
		if dep.result.broken {
			outcome.Blockers = append(outcome.Blockers, dep.compileOutcome())
		}
	}
	return outcome
}

func (n *node) compileOutcome() *Outcome {
	return &Outcome{Package: n.pkg, Errors: n.result.errors, Broken: n.result.broken, fleeting: n.result.fleeting}
}
