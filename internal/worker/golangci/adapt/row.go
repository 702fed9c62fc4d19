package adapt

import (
	"go/ast"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// row is what hotlint knows of a linter from reading its source. But for read,
// the zero value suits one that keeps the rules of go/analysis.
type row struct {
	// read is the module and version whose source was read.
	read string

	// scope is what its findings in a file depend on. widened, unless nil, gives
	// the scope that takes its place for the settings or for an analyzer, if any.
	scope   driver.Scope
	widened func(*site) (driver.Scope, bool)
	// link, minds, declaredFacts, factMark and namesTypes are as in driver.Traits.
	minds         func(driver.Makeup) bool
	link          func(*driver.CheckedFile) driver.Link
	declaredFacts bool
	factMark      string
	namesTypes    bool

	// disk says that it opens the package's files by name. importedMark is the
	// comment for which it opens those of other packages.
	disk         bool
	importedMark string
	// protect is for one that writes to the syntax.
	protect func(ast.Node) (undos []func())
	// runner is for one that is not run as golangci-lint runs it. around is for one that
	// is, with some work before or after, and serial keeps it to one package at a time.
	runner func(*site) runner
	around wrapper
	serial bool
	// requires is an analyzer of hotlint's own that must run first, and beside makes
	// one that does part of the linter's work.
	requires *analysis.Analyzer
	beside   func(*site) (*analysis.Analyzer, driver.Traits)

	// applies picks the packages in which it has work.
	applies func(*site, *workspace.Package) bool
	// inputs gives what its issues depend on beside the package and the config.
	// readsRoot says that the settings let it see where the module is checked out.
	inputs    func(*site) inputs
	readsRoot func(*site) bool
	// searches is as in driver.Linter.
	searches bool
	// varies picks the issues that differ between two runs of golangci-lint too.
	varies func(api.Issue) bool

	// analyzers has rows that take this one's place for some of its analyzers.
	// They have no use for read, applies, inputs, readsRoot, searches and varies.
	analyzers map[string]row
}

// rowOf returns a linter's row. A linter that was never read, such as a plugin,
// gets the whole package, and files that hold the analysed text.
func rowOf(linter string) row {
	if r, known := rows[linter]; known {
		return r
	}
	return row{disk: true, minds: anyMakeup}
}

func (r row) of(analyzer *analysis.Analyzer) row {
	if own, differs := r.analyzers[analyzer.Name]; differs {
		return own
	}
	return r
}

// linkedModules gives each dependency's path and version in this program, by its path.
var linkedModules = sync.OnceValue(func() map[string]string {
	linked := map[string]string{}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range build.Deps {
			path := dep.Path
			if dep.Replace != nil {
				dep = dep.Replace
			}
			linked[path] = dep.Path + "@" + dep.Version
		}
	}
	return linked
})

// linkedInstead returns what this program has in place of a module as it was
// read, or "". A build from another go.mod may have moved it.
func linkedInstead(read string) string {
	path, _, _ := strings.Cut(read, "@")
	if linked := linkedModules()[path]; linked != read {
		return linked
	}
	return ""
}
