package driver

import (
	"go/ast"
	"go/types"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Scope is what an analyzer's issues in one file, and its facts, depend on. Each
// scope includes the imports' types and facts, but for Text.
type Scope int

// The scopes.
const (
	// Package is everything in the package.
	Package Scope = iota
	// Syntax is the syntax of every file, and the types of declarations alone.
	Syntax
	// Declarations is the file, the package's declarations and the facts of its
	// functions. The analyzer is shown other files' outlines.
	Declarations
	// Bodies is Declarations, for an analyzer that would take a function without
	// a body at its word, and so is not shown those of the outlines.
	Bodies
	// File is Declarations, for an analyzer that needs only the types of the
	// declarations, and so is not shown other files.
	File
	// Text is the file's text and path alone.
	Text
	// Helper is the scope of whichever analyzer requires this one.
	Helper
	// Carried is Package, for an analyzer that keeps its own notes on each file
	// from run to run: see Pass.Carried.
	Carried
)

// Makeup is a change to what a package is made of: a new file, or an import that has
// come or gone.
type Makeup struct {
	Import   string // its path; empty for a file
	Indirect bool   // it is a dependency's import
}

// Traits say how to run an analyzer. The zero value is right for any analyzer
// that keeps the rules of go/analysis.
type Traits struct {
	Scope Scope
	// Link, unless nil, finds a file's exceptions to the Scope.
	Link func(*CheckedFile) Link
	// Minds, unless nil, picks the changes of makeup that can alter the analyzer's issues in
	// any file, as when it does nothing unless the package imports "time". It must have no facts,
	// unless its scope is Package.
	Minds func(Makeup) bool
	// Leaf, unless nil, picks the functions and variables from which the analyzer
	// never descends into others, in its search for facts.
	Leaf func(types.Object) bool
	// SkipsWrappers says that the analyzer looks up the facts of a function that is
	// called through a wrapper, and does not descend into it, nor into a function
	// literal. It must report nothing, keep facts on functions only, and take its result from its facts.
	SkipsWrappers bool
	// Run, unless nil, takes the place of the analyzer's own.
	Run func(*Pass) (any, error)
	// Review, unless nil, may change each of the analyzer's issues that has fixes,
	// while the pass's syntax and types are still there. Its verdict is reused with
	// the issue, so it must keep within the Scope.
	Review func(*Pass, *api.Issue)
	// Applies, unless nil, says in which packages there is anything to do.
	Applies func(*workspace.Package) bool
	// FactMark, unless empty, is text without which a package has none of its facts.
	// No other analyzer may require it.
	FactMark string
	// NamesTypes says that its package facts name types, which importers look up
	// even if they are not exported.
	NamesTypes bool
	// Protect is for an analyzer that writes to syntax. It is shown each node, and
	// returns functions that undo what the analyzer may write there.
	Protect func(ast.Node) (undos []func())
	// DeclaredFacts says that an object's facts follow from its declaration, so
	// that API hashes need not cover them.
	DeclaredFacts bool
	// MentionedFacts says that the analyzer and its users look up only objects
	// that the package names, so AllObjectFacts may leave out the others.
	MentionedFacts bool
}

func (t Traits) minds(changes map[Makeup]bool) bool {
	for change := range changes {
		if t.Minds != nil && t.Minds(change) {
			return true
		}
	}
	return false
}

// recorded reports whether records hold an analyzer's facts about functions.
func (t Traits) recorded() bool { return t.Scope != Package && !t.DeclaredFacts }
