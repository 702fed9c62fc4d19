package adapt

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/exhaustruct"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/godoclint"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/misspell"
	"github.com/kkHAIKE/contextcheck"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// runnerAt returns how to run one of a linter's analyzers, once it is prepared.
func (r row) runnerAt(s *site) runner {
	if r.runner == nil {
		r.runner = (*site).stockRunner
	}
	run := r.runner(s)
	if r.around != nil {
		run = r.around.wrap(run)
	}
	if r.serial {
		run = inTurn(run)
	}
	if r.importedMark != "" {
		run = withImportedText(run, r.importedMark)
	}
	if r.disk {
		run = wrapper(onDisk).wrap(run)
	}
	return run
}

func (s *site) stockRunner() runner { return stockRunner(s.linter.stock, s.analyzer) }

// contextcheckRunner leaves the choice of packages to followsCalls. The linter's
// own follows what a run was asked for.
func contextcheckRunner(*site) runner {
	return func(_ *driver.Pass, pass *analysis.Pass) (any, error) { return contextcheck.NewRun(nil, false)(pass) }
}

// exhaustructRunner: both versions remember structs, by file name and by pointer.
func exhaustructRunner(s *site) runner {
	return s.afresh(func() *goanalysis.Linter { return exhaustruct.New(&s.settings().Exhaustruct) })
}

func exhaustructV5Runner(s *site) runner {
	return s.afresh(func() *goanalysis.Linter { return exhaustruct.NewV5(&s.settings().Exhaustructv5) })
}

// godoclintRunner: it remembers its own config files.
func godoclintRunner(s *site) runner {
	return s.afresh(func() *goanalysis.Linter { return godoclint.New(&s.settings().Godoclint) })
}

// goheaderRunner: it runs git twice for each file's year, even if the template has no use
// for that. No process can be started with a NUL in an argument, and it then takes this year.
func goheaderRunner(s *site) runner {
	run := s.stockRunner()
	if s.headerMentions("mod-year") {
		return run
	}
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		own := *pass
		own.Fset = token.NewFileSet()
		for _, syntax := range p.Syntax {
			own.Fset.AddExistingFiles(workspace.Renamed(syntax.Token, syntax.LineDirectives(), func(name string) string { return "\x00" + name }))
		}
		return run(p, &own)
	}
}

// misspellRunner: the Setup's instance has no dictionary.
func misspellRunner(s *site) runner {
	spelling := sync.OnceValue(func() *analysis.Analyzer { return golangci.AnalyzersOf(misspell.New(&s.settings().Misspell))[0] })
	return func(_ *driver.Pass, pass *analysis.Pass) (any, error) { return spelling().Run(pass) }
}

// aroundMnd: it remembers the lines of constants, for all packages together.
func aroundMnd(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	clear(mndConstantLines)
	return run(p, pass)
}

// stockRunner runs an analyzer as golangci-lint would. Some linters add their
// issues to a list that is never emptied and that pins every pass; they run on
// one package at a time, so that the list can be drained.
func stockRunner(stock *goanalysis.Linter, analyzer *analysis.Analyzer) runner {
	reporter := reporterOf(stock)
	if reporter == nil {
		return func(_ *driver.Pass, pass *analysis.Pass) (any, error) { return analyzer.Run(pass) }
	}
	drained := 0
	return inTurn(func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		defer func() {
			issues := reporter(nil)
			for _, issue := range issues[drained:] {
				p.Emit(withinFile(p, plain(issue)))
			}
			clear(issues[drained:])
			drained = len(issues)
		}()
		return analyzer.Run(pass)
	})
}

func plain(reported *goanalysis.Issue) api.Issue {
	issue := api.Issue{
		Text: reported.Text, Severity: reported.Severity,
		Path: reported.Pos.Filename, Line: reported.Pos.Line, Column: reported.Pos.Column, Offset: reported.Pos.Offset,
		ExpectNoLint: reported.ExpectNoLint, ExpectedNoLintLinter: reported.ExpectedNoLintLinter,
	}
	if lines := reported.LineRange; lines != nil {
		issue.LineTo = lines.To
	}
	// Only nolintlint's edits hold offsets. Those of revive cannot be trusted.
	for i := 0; reported.FromLinter == "nolintlint" && i < len(reported.SuggestedFixes); i++ {
		fix := api.Fix{Message: reported.SuggestedFixes[i].Message}
		for _, edit := range reported.SuggestedFixes[i].TextEdits {
			fix.Edits = append(fix.Edits, api.Edit{Path: issue.Path, Start: int(edit.Pos), End: int(edit.End), Text: string(edit.NewText)})
		}
		issue.Fixes = append(issue.Fixes, fix)
	}
	return issue
}

// inTurn lets run have one package at a time.
func inTurn(run runner) runner {
	var mu sync.Mutex
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		return run(p, pass)
	}
}

// afresh runs a new instance of a linter each time.
func (l *Linters) afresh(construct func() *goanalysis.Linter) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		stock := construct()
		if err := l.prepare(stock); err != nil {
			return nil, err
		}
		analyzer := golangci.AnalyzersOf(stock)[0]
		own := *pass
		own.Analyzer, own.ResultOf = analyzer, map[*analysis.Analyzer]any{}
		for i, required := range analyzer.Requires {
			value := pass.ResultOf[pass.Analyzer.Requires[i]]
			if required != pass.Analyzer.Requires[i] { // it comes with the instance
				var err error
				if value, err = required.Run(&own); err != nil {
					return nil, err
				}
			}
			own.ResultOf[required] = value
		}
		return stockRunner(stock, analyzer)(p, &own)
	}
}

type noNotes struct{}

func (noNotes) AreNotes() {}

// perModule is for a linter of go.mod, which does its work on its first run.
// Each package reports the same issues.
func perModule(s *site) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		p.Carried = noNotes{}
		_, err := s.analyzer.Run(pass)
		for _, issue := range reporterOf(s.linter.stock)(nil) {
			p.Emit(plain(issue))
		}
		return nil, err
	}
}

// followsCalls picks the packages that contextcheck follows calls into: those whose
// paths start as those of the run do. Here the run is always taken to be the main modules.
func followsCalls(s *site, pkg *workspace.Package) bool {
	if !slices.ContainsFunc(pkg.Imports, func(imp workspace.Import) bool { return imp.Path == "context" }) {
		return false // it would build SSA only to find that out
	}
	return pkg.Module == nil && editable(pkg) || pkg.Module != nil && slices.ContainsFunc(s.workspace.Modules(), func(m *workspace.Module) bool {
		return m.Path == pkg.Module.Path || repositoryOf(m.Path) == repositoryOf(pkg.Path)
	})
}

// repositoryOf returns the start of an import path, as contextcheck takes it.
func repositoryOf(path string) string {
	elements := strings.Split(path, "/")
	if len(elements) < 3 || !strings.Contains(elements[0], ".") {
		return elements[0]
	}
	return strings.Join(elements[:3], "/")
}

// aroundPrintf spares it a costly search of pass.Files, which serves only to find
// the implementations of an interface's variadic methods.
func aroundPrintf(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	if !has(pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(), func(_ inspector.Cursor, literal *ast.InterfaceType) bool {
		return hasPrintMethod(pass.Pkg, pass.TypesInfo.TypeOf(literal))
	}) {
		pass = new(*pass)
		pass.Files = nil
	}
	return run(p, pass)
}

// aroundSA1026: its cache would keep every edit's types alive.
func aroundSA1026(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	defer xmlTypes.Clear()
	return run(p, pass)
}
