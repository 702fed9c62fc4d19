package adapt

import (
	"go/token"
	"go/types"
	"path/filepath"
	"testing"

	"github.com/golangci/golangci-lint/v2/pkg/goformatters/goimports"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestGoimportsSearchesOnlyWhereThatCanMatter(t *testing.T) {
	dir := testenv.Module(t, "-- go.mod --\nmodule m\n\ngo 1.26\n-- sibling.go --\npackage m\n\nvar config struct{ Name string }\n\ntype rand int\n")
	pkg := types.NewPackage("m", "m")
	pkg.Scope().Insert(types.NewVar(token.NoPos, pkg, "config", nil))
	pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, "rand", nil))
	formatter := importsFormatter{Formatter: goimports.New(nil), pkg: pkg}
	for name, c := range map[string]struct {
		code  string
		right bool
	}{
		"unsorted":       {"import (\"os\"; \"a.com/go-x\"; \"fmt\")\nvar _, _, _ = os.Args, x.Y, fmt.Sprint", true},
		"versions":       {"import (\"gopkg.in/yaml.v3\"; \"a.com/x/v2\")\nvar _, _ = yaml.Y, x.Y", true},
		"named":          {"import (v1 \"a.com/core/v1\"; _ \"os\"; . \"fmt\")\nvar _ = v1.Pod", true},
		"a variable":     {"var _ = config.Name", true},
		"a type":         {"var _ = rand.Int", false},
		"missing":        {"var _ = os.Args", false},
		"unused":         {"import \"os\"", false},
		"shadowed":       {"import \"os\"\nfunc f(os T) { _ = os.Args }", false},
		"a version only": {"import \"m/core/v1\"\nvar _ = v1.Pod", false},
		"embeds":         {"//go:embed go.mod\nvar mod string", false},
	} {
		t.Run(name, func(t *testing.T) {
			path, text := filepath.Join(dir, "a.go"), []byte("package m\n"+c.code+"\n")
			testenv.Equal(t, "the imports are right", formatter.hasRightImports(text), c.right)
			if c.right {
				want, err := formatter.Formatter.Format(path, text)
				testenv.Check(t, err)
				got, err := formatter.Format(path, text)
				testenv.Check(t, err)
				testenv.Equal(t, "the text", string(got), string(want))
			}
		})
	}
}
