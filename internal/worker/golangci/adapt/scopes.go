package adapt

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/buildssa"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"honnef.co/go/tools/analysis/facts/deprecated"
	"honnef.co/go/tools/analysis/facts/directives"
	"honnef.co/go/tools/analysis/facts/generated"
	"honnef.co/go/tools/analysis/facts/nilness"
	"honnef.co/go/tools/analysis/facts/purity"
	"honnef.co/go/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// scopeAt returns the scope of one of the linter's analyzers.
func (r row) scopeAt(s *site) driver.Scope {
	own := r.of(s.analyzer)
	if linkedInstead(r.read) != "" && own.scope != driver.Carried { // those of Carried scope run hotlint's code
		return driver.Package
	}
	if own.widened != nil {
		if scope, wider := own.widened(s); wider {
			return scope
		}
	}
	return own.scope
}

func usesIR(s *site) (driver.Scope, bool) {
	return driver.Declarations, slices.Contains(s.analyzer.Requires, buildIR)
}

func averagesPackage(s *site) (driver.Scope, bool) {
	return driver.Syntax, s.settings().Cyclop.PackageAverage > 0
}

func evaluatesConstants(s *site) (driver.Scope, bool) {
	goconst := &s.settings().Goconst
	return driver.Package, goconst.EvalConstExpressions || goconst.IgnoreMapKeys
}

// shortensTypes: varnamelen spells a declaration's type with every file's imports.
func shortensTypes(s *site) (driver.Scope, bool) {
	return driver.Package, len(s.settings().Varnamelen.IgnoreDecls) > 0
}

// buildIR is staticcheck's counterpart of buildssa, in an internal package.
var buildIR = purity.Analyzer.Requires[0]

// sharedTraits are those of the analyzers that belong to no linter.
func sharedTraits(analyzer *analysis.Analyzer) driver.Traits {
	switch analyzer {
	case ctrlflow.Analyzer:
		return driver.Traits{Scope: driver.Bodies, Link: noReturnLink}
	case buildssa.Analyzer:
		return driver.Traits{Scope: driver.Declarations}
	case buildIR:
		return driver.Traits{Scope: driver.Declarations, Run: buildIRForFacts}
	case deprecated.Analyzer:
		return driver.Traits{Scope: driver.Declarations, MentionedFacts: true, DeclaredFacts: true}
	case nilness.Analysis:
		return driver.Traits{Scope: driver.Declarations, MentionedFacts: true, SkipsWrappers: true, Leaf: returnsNoPointer}
	case purity.Analyzer:
		return driver.Traits{Scope: driver.Declarations, MentionedFacts: true, SkipsWrappers: true, Leaf: returnsNothing}
	case suspectsAnalyzer:
		return driver.Traits{
			Scope: driver.Declarations, Run: findSuspects, Applies: editable, Link: suspectLink,
			Leaf: func(types.Object) bool { return true },
		}
	case directives.Analyzer:
		return driver.Traits{Scope: driver.Helper, Run: findDirectives}
	case generated.Analyzer:
		return driver.Traits{Scope: driver.Helper, Run: findGenerated}
	}
	if len(analyzer.FactTypes) > 0 {
		return driver.Traits{Scope: driver.Package}
	}
	return driver.Traits{Scope: driver.Helper}
}

func editable(pkg *workspace.Package) bool { return pkg.Immutable == "" }

// returnsNothing picks what staticcheck's purity analysis does not look into.
func returnsNothing(object types.Object) bool {
	fn, ok := object.(*types.Func)
	return !ok || fn.Signature().Results().Len() == 0
}

// returnsNoPointer picks what staticcheck's nilness analysis does not look into.
func returnsNoPointer(object types.Object) bool {
	if fn, ok := object.(*types.Func); ok {
		for result := range fn.Signature().Results().Variables() {
			if typeutil.MaybePointerLike(result.Type()) {
				return false
			}
		}
	}
	return true
}

// ReusedPerFile returns the linters whose findings may be kept while other files
// change. govet's analyzers stand in its place, each as govet/NAME.
func ReusedPerFile() (names []string) {
	for name, r := range rows {
		if r.scope != driver.Package {
			names = append(names, name)
		}
	}
	for name := range vetRows {
		names = append(names, "govet/"+name)
	}
	return names
}
