package adapt

// This file holds every reach into the linters' private parts. The linker or
// TestPrivateParts fails when an upgrade moves one.

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"
	_ "unsafe" // for go:linkname

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	revive "github.com/mgechev/revive/lint"
	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/facts/generated"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/unused"

	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// reporterOf returns the function through which a linter hands over the issues
// that are no diagnostics, or nil.
func reporterOf(stock *goanalysis.Linter) func(*linter.Context) []*goanalysis.Issue {
	return *golangci.PrivateField[func(*linter.Context) []*goanalysis.Issue](stock, "issuesReporter")
}

// preRun validates a linter's analyzers, sets their flags and calls its context setter.
//
//go:linkname preRun github.com/golangci/golangci-lint/v2/pkg/goanalysis.(*Linter).preRun
func preRun(*goanalysis.Linter, *linter.Context) error

// mndConstantLines holds each file:line on which mnd has ever seen a constant.
//
//go:linkname mndConstantLines github.com/tommy-muehle/go-mnd/v2/checks.constantDefinitions
var mndConstantLines map[string]bool

// reviveNames is the first field of what confusing-naming knows of each package.
//
//go:linkname reviveNames github.com/mgechev/revive/rule.allPkgs
var reviveNames []struct{}

// reviveWrapper has the layout of golangci-lint's.
type reviveWrapper struct {
	linter revive.Linter
	rules  []revive.Rule
	_      *revive.Config
}

//go:linkname newReviveWrapper github.com/golangci/golangci-lint/v2/pkg/golinters/revive.newWrapper
func newReviveWrapper(*config.ReviveSettings) (*reviveWrapper, error)

//go:linkname runRevive github.com/golangci/golangci-lint/v2/pkg/golinters/revive.(*wrapper).run
func runRevive(*reviveWrapper, *analysis.Pass) ([]*goanalysis.Issue, error)

// pureByName holds the functions that staticcheck takes for pure, whatever they do.
//
//go:linkname pureByName honnef.co/go/tools/analysis/facts/purity.pureStdlib
var pureByName map[string]struct{}

// xmlTypes holds each type that SA1026 has ever seen marshalled as XML.
//
//go:linkname xmlTypes honnef.co/go/tools/staticcheck/fakexml.tinfoMap
var xmlTypes sync.Map

// ruleguardTypes holds the types that ruleguard knows by name, without importing them.
//
//go:linkname ruleguardTypes github.com/quasilyte/go-ruleguard/ruleguard.typeByName
var ruleguardTypes map[string]types.Type

// usageNode has the layout of unused.Node.
type usageNode struct {
	_          unused.NodeID
	obj        unused.Object
	uses, owns []unused.NodeID
}

// usageBuilder has the layout of unused's graph.
type usageBuilder struct {
	_       *types.Package
	_       *types.Info
	_       []*ast.File
	_       *token.FileSet
	_       []lint.Directive
	_       map[string]generated.Generator
	_       unused.Options
	_       map[struct{}]struct{}
	nodes   []usageNode
	objects map[types.Object]unused.NodeID
}

//go:linkname newUsageBuilder honnef.co/go/tools/unused.newGraph
func newUsageBuilder(*token.FileSet, []*ast.File, *types.Package, *types.Info, []lint.Directive, map[string]generated.Generator, unused.Options) *usageBuilder

// buildUsage is what unused.Graph does with a new graph.
//
//go:linkname buildUsage honnef.co/go/tools/unused.(*graph).entry
func buildUsage(*usageBuilder)

// usageKind is the word by which unused reports an object.
//
//go:linkname usageKind honnef.co/go/tools/unused.typString
func usageKind(types.Object) string
