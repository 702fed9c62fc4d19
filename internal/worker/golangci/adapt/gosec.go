package adapt

import (
	"bytes"
	"go/ast"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/gosec"
	"github.com/securego/gosec/v2/analyzers"
	"github.com/securego/gosec/v2/rules"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
)

// gosec runs in two halves, side by side. Its rules look at one file's syntax,
// and its flow analyses at the SSA of the whole package.

// gosecWithout runs gosec without some checks, anew each time so that packages
// need not take turns.
func (l *Linters) gosecWithout(ids []string) runner {
	settings := l.loaded.Config.Linters.Settings.Gosec
	settings.Excludes = slices.Concat(settings.Excludes, ids)
	return l.afresh(func() *goanalysis.Linter { return gosec.New(&settings) })
}

func gosecRules(s *site) runner {
	return s.gosecWithout(slices.Collect(maps.Keys(analyzers.Generate(false).Analyzers)))
}

// gosecFlows returns an analyzer for the other half, and its traits.
func gosecFlows(s *site) (*analysis.Analyzer, driver.Traits) {
	run := s.gosecWithout(slices.Collect(maps.Keys(rules.Generate(false).Rules)))
	ownTags := s.settings().Gosec.Config["global"] != nil
	return &analysis.Analyzer{Name: "gosec_flows"}, driver.Traits{Run: func(p *driver.Pass) (any, error) {
		own, info, disk := *p.Pass, *p.TypesInfo, p.Nowhere()
		own.Fset, own.TypesInfo, own.Files = disk.Fset, &info, slices.Clone(p.Files)
		p.Amend = realNames(disk.Dir, p.Package.Dir)
		// It maps every comment to its node, in search of #nosec.
		info.FileVersions = maps.Clone(info.FileVersions)
		for i, s := range p.Edited {
			if !ownTags && !bytes.Contains(s.File.Text, []byte("#nosec")) && !bytes.Contains(s.File.Text, []byte("gosec:")) {
				bare := *s.AST
				bare.Comments, own.Files[i], info.FileVersions[&bare] = nil, &bare, info.FileVersions[s.AST]
			}
		}
		return run(p, &own)
	}}
}

// isTaintIssue: the taint analyses follow at most 32 callers of a function, in map order.
func isTaintIssue(issue api.Issue) bool {
	return slices.ContainsFunc(taintAnalyzers(), func(a *analysis.Analyzer) bool { return strings.HasPrefix(issue.Text, a.Name+":") })
}

var taintAnalyzers = sync.OnceValue(analyzers.DefaultTaintAnalyzers)

// gosecLink finds the package's variables that rules follow from file to file. The
// SQL rules look at every assignment to a query, G304 remembers which paths were
// cleaned or joined, and G601 which variables a loop has set.
func gosecLink(f *driver.CheckedFile) driver.Link {
	isShared := func(e ast.Expr) bool { return nameOf(e) != "" && isPackageVariable(f.Info, e) }
	return driver.Link{Whole: has(f.Root, func(_ inspector.Cursor, call *ast.CallExpr) bool {
		method, ok := call.Fun.(*ast.SelectorExpr)
		return ok && slices.ContainsFunc(call.Args, isShared) &&
			slices.ContainsFunc([]string{"Query", "Exec", "Prepare"}, func(verb string) bool { return strings.HasPrefix(method.Sel.Name, verb) })
	}) || has(f.Root, func(_ inspector.Cursor, assign *ast.AssignStmt) bool {
		call, ok := assign.Rhs[0].(*ast.CallExpr)
		return ok && isShared(assign.Lhs[0]) && isFrom(typeutil.Callee(f.Info, call), "path", "path/filepath")
	}) || has(f.Root, func(_ inspector.Cursor, loop *ast.RangeStmt) bool { return isShared(loop.Value) })}
}
