package adapt

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"testing"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/errcheck"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/mgechev/revive/lint"
	"github.com/mgechev/revive/rule"
	"honnef.co/go/tools/unused"

	"github.com/hotlint/hotlint/internal/worker/golangci"
)

func TestPrivateParts(t *testing.T) {
	stock := errcheck.New(new(config.ErrcheckSettings))
	analyzers := golangci.AnalyzersOf(stock)
	if len(analyzers) != 1 || analyzers[0].Name != "errcheck" || reporterOf(stock) == nil {
		t.Fatalf("errcheck has the analyzers %v, or no reporter", analyzers)
	}
	dummy := reflect.ValueOf(goanalysis.DummyRun).Pointer()
	if err := preRun(stock, &linter.Context{Cfg: config.NewDefault()}); err != nil || reflect.ValueOf(analyzers[0].Run).Pointer() == dummy {
		t.Errorf("preRun did not set errcheck up: %v", err)
	}
	if mndConstantLines == nil {
		t.Error("mnd's set of constants has moved")
	}
	if name := buildIR.Name; name != "buildir" {
		t.Errorf("purity requires %s in place of buildir", name)
	}
}

func TestUsageBuilderIsUnuseds(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", "package p; type t struct{ f int }; func (*t) m() {}; func (t) n() {}; type I interface{ i() }; func F() { _ = t{}.f }", 0)
	if err != nil {
		t.Fatal(err)
	}
	files := []*ast.File{file}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, Implicits: map[ast.Node]types.Object{},
	}
	pkg, err := new(types.Config).Check("p", fset, files, info)
	if err != nil {
		t.Fatal(err)
	}
	theirs, ours := reflect.TypeFor[unused.Node](), reflect.TypeFor[usageNode]()
	for i := range max(theirs.NumField(), ours.NumField()) {
		if a, b := theirs.Field(i), ours.Field(i); b.Name != "_" && a.Name != b.Name || a.Type != b.Type {
			t.Fatalf("unused.Node has the field %v where usageNode has %v", a, b)
		}
	}
	builder := newUsageBuilder(fset, files, pkg, info, nil, nil, unused.DefaultOptions)
	buildUsage(builder)
	if want := len(unused.Graph(fset, files, pkg, info, nil, nil, unused.DefaultOptions)); len(builder.nodes) != want || len(builder.objects) != want-1 {
		t.Fatalf("the builder has %d nodes and %d objects, want %d nodes", len(builder.nodes), len(builder.objects), want)
	}
	for object, id := range builder.objects {
		if stock := builder.nodes[id].obj; stock.Name != usageName(object) || stock.Kind != usageKind(object) {
			t.Errorf("unused says %s %s, and we say %s %s", stock.Kind, stock.Name, usageKind(object), usageName(object))
		}
	}
}

func TestReviveNamesAreWhereItKeepsThem(t *testing.T) {
	revive := lint.New(func(string) ([]byte, error) { return []byte("package p\n\nfunc f() {}\n"), nil }, 0)
	run := func() {
		failures, err := revive.Lint([][]string{{"a.go"}}, []lint.Rule{new(rule.ConfusingNamingRule)}, lint.Config{})
		if err != nil {
			t.Fatal(err)
		}
		for failure := range failures {
			t.Error(failure.Failure)
		}
	}
	for range 2 {
		forgetPackages()
		if run(); len(reviveNames) != 1 {
			t.Fatalf("revive knows %d packages after one run", len(reviveNames))
		}
	}
}
