package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/changed"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/workspace"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestMain(m *testing.M) {
	fsutils.UseWdCache(false) // a worker has one directory; the tests have many
	os.Exit(m.Run())
}

const shop = `-- go.mod --
module shop

go 1.26
-- .golangci.yml --
version: "2"
linters: {default: none, enable: [ineffassign, unused]}
-- shop.go --
package shop

import "shop/price"

func Total() int {
	n := 1
	n = price.Of()
	return n
}
-- spare.go --
package shop

func spare() {}

func excused() {} //nolint:unused
-- price/price.go --
package price

func Of() int { return 1 }
`

func start(t *testing.T) (*Engine, func(string) string) {
	t.Helper()
	dir := testenv.Module(t, shop)
	t.Chdir(dir)
	e, err := New(t.Context(), api.Spec{Dir: dir, Config: filepath.Join(dir, ".golangci.yml"), ScratchDir: t.TempDir()})
	testenv.Check(t, err)
	t.Cleanup(e.Close)
	return e, func(name string) string { return filepath.Join(dir, name) }
}

func TestCheck(t *testing.T) {
	e, at := start(t)
	unsaved := func(name, text string) api.Query {
		return api.Query{Overlay: api.Overlay{Files: map[string][]byte{at(name): []byte(text)}}}
	}
	top := []string{at(".")}
	for _, test := range []struct {
		name string
		job  api.Job
		want []string
	}{
		{"a directory", api.Job{Dirs: top}, []string{"shop.go:6 ineffassign", "spare.go:3 unused"}},
		{"a file, within its package", api.Job{Files: []string{at("spare.go")}}, []string{"spare.go:3 unused"}},
		{"a selection", api.Job{Dirs: top, Query: api.Query{Selection: api.Selection{Disable: []string{"unused"}}}}, []string{"shop.go:6 ineffassign"}},
		{"unsaved text of a sibling", api.Job{Files: []string{at("spare.go")}, Query: unsaved("shop.go", "package shop\n\nvar Run = spare\n")}, nil},
		{"importers", api.Job{Imported: []string{at("price")}, Candidates: top}, []string{"shop.go:6 ineffassign", "spare.go:3 unused"}},
		{
			"a broken import", api.Job{Files: []string{at("spare.go")}, Query: unsaved("price/price.go", "package price\n\nfunc Of() missing { panic(0) }\n")},
			[]string{"price.go:3 typecheck", "blocked [unused]"},
		},
		{"a linter in quarantine", api.Job{Dirs: top, Quarantine: map[string]string{"unused": "it crashed"}}, []string{"shop.go:6 ineffassign", "failed [unused]"}},
		{"a file that has gone", api.Job{Files: []string{at("gone.go")}}, []string{"failed []"}},
	} {
		result, err := e.Check(t.Context(), &test.job, nil)
		testenv.Check(t, err)
		var got []string
		for _, f := range result.Findings {
			got = append(got, fmt.Sprintf("%s:%d %s", filepath.Base(f.Path), f.At.Line, f.Linter))
		}
		for _, skip := range result.Skipped {
			got = append(got, fmt.Sprint(skip.Kind, " ", skip.Linters))
		}
		testenv.Equal(t, test.name, got, test.want)
	}
}

func TestStaleOnceAnInputChanges(t *testing.T) {
	for _, name := range []string{".golangci.yml", "go.mod"} {
		e, at := start(t)
		text := testenv.ReadFile(t, at(name))
		for _, now := range []string{strings.NewReplacer("1.26", "1.25", "unused", "lll").Replace(text), text} { // undoing it is no cure
			testenv.WriteFile(t, at(name), now)
			if _, err := e.Check(t.Context(), &api.Job{Dirs: []string{at(".")}}, nil); !errors.Is(err, api.ErrStale) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestDriversAreKeptByTheirFacts(t *testing.T) {
	e, _ := start(t)
	of := func(names ...string) *driver.Driver { return e.driverFor(e.adapted(names, nil), nil, false) }
	configured := of(e.configured...)
	if of("ineffassign", "lll") != configured {
		t.Error("linters without facts got a driver of their own")
	}
	if of("exhaustive") == configured || of(e.configured...) != configured {
		t.Error("a trial of a linter with facts shared the config's driver, or displaced it")
	}
}

func TestGoModPendsWithItsStandIn(t *testing.T) {
	e, at := start(t)
	c := &check{
		Engine: e, job: &api.Job{Files: []string{at("go.mod")}}, choice: new(config.Choice), standIn: at("price"),
		loaded: []workspace.Directory{{Path: at("price"), Packages: []*workspace.Package{{Dir: at("price")}}}},
	}
	result, err := c.result(t.Context(), new(changed.LineFilter))
	testenv.Check(t, err)
	if !slices.ContainsFunc(result.Skipped, func(skip api.Skip) bool { return skip.Kind == api.Pending && skip.Holds(at("go.mod")) }) {
		t.Errorf("go.mod passes for checked: %+v", result.Skipped)
	}
}
