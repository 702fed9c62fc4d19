package adapt

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/goformatters"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/goimports"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/imports"

	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

func goimportsRunner(*site) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) {
		formatter := importsFormatter{Formatter: goimports.New(nil), pkg: pass.Pkg}
		if p.LacksPackages() {
			formatter.dir = p.Package.Dir
		}
		return goformatters.NewAnalyzer(golangci.Log{}, "", formatter).Run(pass)
	}
}

// importsFormatter is goimports for the files of one package.
type importsFormatter struct {
	goformatters.Formatter
	pkg *types.Package
	// dir, if set, is where each text is taken to lie. The packages offered for an undefined
	// name depend on that, and for a private copy they would lack all that are internal.
	dir string
}

// Format leaves out the search for imports where that would change nothing, since
// it starts the go command for each file, and may parse all of its siblings.
func (f importsFormatter) Format(name string, text []byte) ([]byte, error) {
	if f.hasRightImports(text) {
		return imports.Process(name, text, &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
	}
	if f.dir != "" {
		name = filepath.Join(f.dir, filepath.Base(name))
	}
	return f.Formatter.Format(name, text)
}

// hasRightImports reports whether goimports is sure to add, drop and rename none: each
// is used by its plain name, and each other name that looks like a package is a variable.
func (f importsFormatter) hasRightImports(text []byte) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, 0)
	if err != nil || f.pkg == nil || bytes.Contains(text, []byte("//go:embed")) {
		return false
	}
	var imported []string
	for _, spec := range file.Imports {
		switch {
		case spec.Name == nil:
			imported = append(imported, plainName(strings.Trim(spec.Path.Value, `"`)))
		case spec.Name.Name != "_" && spec.Name.Name != ".":
			imported = append(imported, spec.Name.Name)
		}
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.IsExported() {
			if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil {
				used[id.Name] = true
			}
		}
	}
	for name := range used {
		if _, isVariable := f.pkg.Scope().Lookup(name).(*types.Var); !isVariable && !slices.Contains(imported, name) {
			return false
		}
	}
	return !slices.ContainsFunc(imported, func(name string) bool { return !used[name] })
}

var majorVersion = regexp.MustCompile(`^v\d+$`)

// plainName returns the name that goimports assumes for a package, or else something that is no identifier.
func plainName(importPath string) string {
	unversioned, _, _ := module.SplitPathVersion(importPath)
	if name := path.Base(unversioned); !majorVersion.MatchString(name) && name != "C" {
		return strings.TrimPrefix(name, "go-")
	}
	return ""
}
