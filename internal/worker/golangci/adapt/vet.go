package adapt

import (
	"go/ast"
	"go/constant"
	"go/types"
	"go/version"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/govet"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/printf"
	"golang.org/x/tools/go/analysis/passes/stdversion"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// testChecks are the analyzers whose findings stop `go test`, as cmd/go lists
// them in defaultVetFlags, and then those of `go vet` that a safe fix can come to fail.
var testChecks = strings.Fields(`atomic bools buildtag directive errorsas ifaceassert nilfunc printf slog stringintconv tests
	assign copylocks defers hostport httpresponse sigchanyzer testinggoroutine`)

// adaptVet makes the linter behind api.Result.Vet. Vet's analyzers are globals,
// so those that govet has too keep its traits and settings, and run once for both.
func (l *Linters) adaptVet() *adapted {
	shared := l.get("govet")
	analyzers := []*analysis.Analyzer{finalNewline, newerAPI}
	l.traits.Store(finalNewline, driver.Traits{Scope: driver.Bodies})
	l.traits.Store(newerAPI, driver.Traits{Scope: driver.File})
	for _, analyzer := range golangci.AnalyzersOf(govet.New(&config.GovetSettings{DisableAll: true, Enable: testChecks})) {
		l.traits.LoadOrStore(analyzer, rowOf("govet").traitsAt(&site{l, shared, analyzer}))
		analyzers = append(analyzers, analyzer)
	}
	return &adapted{Linter: driver.Linter{Name: api.Vet, Analyzers: analyzers, NeedsTypes: true}, prepare: shared.prepare}
}

// finalNewline is a part of printf that the vet of Go 1.26 has, and that the
// x/tools of golangci-lint has dropped.
var finalNewline = &analysis.Analyzer{
	Name:     "println",
	Doc:      "reports a Println whose last argument ends with a newline",
	Requires: []*analysis.Analyzer{printf.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		printers := pass.ResultOf[printf.Analyzer].(*printf.Result)
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				call, ok := node.(*ast.CallExpr)
				if !ok || !endsInNewline(pass.TypesInfo, call.Args) {
					continue
				}
				switch callee := typeutil.Callee(pass.TypesInfo, call).(type) {
				case *types.Func:
					if strings.HasSuffix(callee.Name(), "ln") && printers.Kind(callee) == printf.KindPrint {
						pass.ReportRangef(call, "%s arg list ends with redundant newline", callee.FullName())
					}
				case *types.Var: // it may hold a wrapper, which printers does not tell
					if strings.HasSuffix(callee.Name(), "ln") {
						pass.ReportRangef(call, "%s arg list ends with redundant newline", callee.Name())
					}
				}
			}
		}
		return nil, nil
	},
}

func endsInNewline(info *types.Info, args []ast.Expr) bool {
	if len(args) == 0 {
		return false
	}
	last := info.Types[args[len(args)-1]].Value
	return last != nil && last.Kind() == constant.String && strings.HasSuffix(constant.StringVal(last), "\n")
}

// newerAPI is stdversion, which by itself passes over a module older than Go 1.21.
var newerAPI = &analysis.Analyzer{
	Name:     api.NewerAPI,
	Doc:      "reports standard APIs that are newer than the module's go line",
	Requires: stdversion.Analyzer.Requires,
	Run: func(pass *analysis.Pass) (any, error) {
		const oldestChecked = "go1.21"
		goLine := pass.Pkg.GoVersion()
		if goLine == "" || version.Compare(goLine, oldestChecked) >= 0 {
			return stdversion.Analyzer.Run(pass)
		}
		// It asks the package for nothing but its version, and each file for its own.
		standIn, err := (&types.Config{GoVersion: oldestChecked}).Check(pass.Pkg.Path(), pass.Fset, nil, nil)
		if err != nil {
			return nil, err
		}
		disguised, info := *pass, *pass.TypesInfo
		disguised.Pkg, disguised.TypesInfo, info.FileVersions = standIn, &info, make(map[*ast.File]string)
		for _, file := range pass.Files {
			if info.FileVersions[file] = goLine; version.Compare(file.GoVersion, goLine) > 0 {
				info.FileVersions[file] = file.GoVersion
			}
		}
		return stdversion.Analyzer.Run(&disguised)
	},
}
