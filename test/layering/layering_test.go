// Package layering checks what each package must not know.
package layering

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

const (
	module       = "github.com/hotlint/hotlint/"
	golangciLint = "github.com/golangci/golangci-lint/v2"
	analysis     = "golang.org/x/tools/go/analysis"
)

// A rule forbids imports. Each path in it stands for all the packages below it too.
type rule struct {
	name     string
	packages []string
	except   []string
	// forbidden are imports and, in the form "os/WriteFile", functions of package os.
	forbidden []string
	// indirectly also forbids reaching them through other packages of this module.
	indirectly bool
}

var (
	frontEnds = []string{"internal/mcpserver", "internal/lsp", "internal/hook"}
	protocols = []string{"github.com/modelcontextprotocol", "go.lsp.dev", "github.com/spf13/cobra"}
)

var rules = []rule{
	{
		name:       "front ends know neither each other nor golangci-lint",
		packages:   frontEnds,
		forbidden:  append([]string{"internal/cli", "internal/dropin", golangciLint}, frontEnds...),
		indirectly: true,
	},
	{
		name:      "front ends see only plain data",
		packages:  append([]string{"internal/report"}, frontEnds...),
		forbidden: []string{"go/types", analysis, "golang.org/x/tools/go/packages"},
	},
	{
		name:       "the runtime, its workers and the fixer know no protocol",
		packages:   []string{"internal/runtime", "internal/worker", "internal/fix", "internal/api", "internal/rpc"},
		forbidden:  slices.Concat(protocols, frontEnds, []string{"internal/cli", "internal/dropin", "internal/report"}),
		indirectly: true,
	},
	{
		name:     "the daemon knows no linting",
		packages: []string{"internal/runtime/daemon"},
		forbidden: []string{
			"internal/worker/engine", "internal/worker/workspace", "internal/worker/driver",
			"internal/worker/golangci", "internal/fix", "go/types", analysis,
		},
	},
	{
		name:       "the workspace knows no linters",
		packages:   []string{"internal/worker/workspace"},
		forbidden:  []string{"internal/worker/driver", golangciLint, analysis},
		indirectly: true,
	},
	{
		name:       "the driver does not know golangci-lint",
		packages:   []string{"internal/worker/driver"},
		forbidden:  []string{golangciLint},
		indirectly: true,
	},
	{
		name:      "golangci-lint has one importer in each process",
		packages:  []string{"."},
		except:    []string{"internal/worker/golangci", "internal/dropin"},
		forbidden: []string{golangciLint},
	},
	{
		name:     "the fixer writes no files",
		packages: []string{"internal/fix"},
		except:   []string{"internal/fix/write"},
		forbidden: []string{
			"internal/fix/write", "github.com/google/renameio",
			"os/WriteFile", "os/Create", "os/OpenFile", "os/Rename", "os/Remove", "os/RemoveAll",
		},
	},
}

// graph maps each of the module's packages to what it uses.
type graph map[string][]string

func TestRules(t *testing.T) {
	uses := readGraph(t)
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			for _, pkg := range r.packages {
				if uses[pkg] == nil {
					t.Errorf("there is no package %s", pkg)
				}
			}
			for _, breach := range r.breaches(uses) {
				t.Error(breach)
			}
		})
	}
}

func TestBreachesAreFound(t *testing.T) {
	uses := graph{
		"internal/lsp":     {"internal/lsp/sub", "internal/helper"},
		"internal/lsp/sub": {"internal/hook"},
		"internal/helper":  {golangciLint + "/pkg/config"},
	}
	want := []string{
		"internal/lsp -> internal/lsp/sub -> internal/hook",
		"internal/lsp -> internal/helper -> " + golangciLint + "/pkg/config",
		"internal/lsp/sub -> internal/hook",
	}
	if got := rules[0].breaches(uses); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// breaches returns each chain of imports that breaks the rule.
func (r rule) breaches(uses graph) []string {
	var chains []string
	for _, from := range slices.Sorted(maps.Keys(uses)) {
		if !under(r.packages, from) || under(r.except, from) {
			continue
		}
		// A package may always import the rest of its own tree.
		forbidden := slices.DeleteFunc(slices.Clone(r.forbidden), func(tree string) bool { return env.Within(tree, from) })
		seen := map[string]bool{}
		var visit func(pkg, chain string)
		visit = func(pkg, chain string) {
			for _, used := range uses[pkg] {
				if seen[used] {
					continue
				}
				seen[used] = true
				if under(forbidden, used) {
					chains = append(chains, chain+" -> "+used)
				} else if r.indirectly {
					visit(used, chain+" -> "+used)
				}
			}
		}
		visit(from, from)
	}
	return chains
}

func under(trees []string, pkg string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return env.Within(tree, pkg) })
}

// readGraph parses the files for every platform, but not tests.
func readGraph(t *testing.T) graph {
	uses, root := graph{}, os.DirFS(testenv.Root())
	testenv.Check(t, fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(testenv.Root(), name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		pkg := path.Dir(name)
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ImportSpec:
				uses[pkg] = append(uses[pkg], strings.TrimPrefix(strings.Trim(node.Path.Value, `"`), module))
			case *ast.SelectorExpr:
				if x, ok := node.X.(*ast.Ident); ok && x.Name == "os" {
					uses[pkg] = append(uses[pkg], "os/"+node.Sel.Name)
				}
			}
		}
		return nil
	}))
	return uses
}

// TestCodeMap keeps the package tables of the architecture page whole.
func TestCodeMap(t *testing.T) {
	page := testenv.ReadFile(t, path.Join(testenv.Root(), "docs/architecture.md"))
	for _, parent := range []string{"", "runtime/", "worker/"} {
		entries, err := os.ReadDir(path.Join(testenv.Root(), "internal", parent))
		testenv.Check(t, err)
		for _, entry := range entries {
			name := parent + entry.Name()
			if entry.IsDir() && !regexp.MustCompile("(?m)^\\| [^|]*`(internal/)?"+name+"`").MatchString(page) {
				t.Errorf("docs/architecture.md has no row for internal/%s", name)
			}
		}
	}
}
