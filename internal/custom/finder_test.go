package custom

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hotlint/hotlint/test/testenv"
)

func init() {
	Source = fstest.MapFS{
		"go.mod":                  {Data: []byte("with plugins")},
		"go.mod.stock":            {Data: []byte("stock")},
		"plugins.go":              {},
		"internal/a/a.go":         {},
		"internal/a/a_test.go":    {},
		"internal/a/testdata/one": {},
	}
}

func TestStockFiles(t *testing.T) {
	files, err := stockFiles()
	testenv.Check(t, err)
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{"go.mod", "internal/a/a.go"}) || string(files["go.mod"]) != "stock" {
		t.Errorf("got %q", files)
	}
}

// built is a repository whose list, among its tools, has a recorded build.
type built struct {
	*testing.T
	*Finder
	root, module, config string
	build                *build
}

func newBuilt(t *testing.T) *built {
	root := testenv.Module(t, repository+"-- tools/.custom-gcl.yml --\nplugins:\n")
	b := &built{T: t, root: root, module: root, config: filepath.Join(root, ".golangci.yml")}
	b.build = &build{List: filepath.Join(root, "tools/.custom-gcl.yml"), Root: root, Program: "one"}
	var err error
	b.build.Source, err = sourceSum()
	testenv.Check(t, err)
	for _, path := range []string{b.build.List, filepath.Join(root, "tools/house"), filepath.Join(root, "tools/house/house.go")} {
		sum, err := inputSum(path)
		testenv.Check(t, err)
		b.build.Inputs = append(b.build.Inputs, input{path, sum})
	}
	b.recordIn(testenv.TempDir(t))
	return b
}

func (b *built) recordIn(stateDir string) {
	b.Finder = &Finder{Dir: DirIn(stateDir)}
	testenv.Check(b, os.MkdirAll(string(b.Dir), 0o700))
	testenv.WriteFile(b, b.Dir.programOf(b.build), "")
	testenv.Check(b, b.Dir.record(b.build))
}

func (b *built) write(name, text string) { testenv.WriteFile(b, filepath.Join(b.root, name), text) }

func (b *built) nest(config string) {
	b.write("nested/.git", "")
	b.write("nested/.golangci.yml", testenv.ReadFile(b, b.config))
	b.module, b.config = filepath.Join(b.root, "nested"), filepath.Join(b.root, config)
}

func TestFind(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*built)
		lack   string // empty if the build serves
	}{
		"no change":                   {func(*built) {}, ""},
		"a test of the plugin":        {func(b *built) { b.write("tools/house/house_test.go", "package house") }, ""},
		"CRLF in the plugin":          {func(b *built) { b.write("tools/house/house.go", "package house\r\n") }, ""},
		"a submodule":                 {func(b *built) { b.nest(".golangci.yml") }, ""},
		"another repository inside":   {func(b *built) { b.nest("nested/.golangci.yml") }, "none is built"},
		"an edit of the list":         {func(b *built) { b.write("tools/.custom-gcl.yml", "") }, ".custom-gcl.yml has changed"},
		"no list any more":            {func(b *built) { os.Remove(b.build.List) }, "none is built"},
		"a nearer list":               {func(b *built) { b.write(".custom-gcl.yml", "") }, "it is not built"},
		"an edit of the plugin":       {func(b *built) { b.write("tools/house/house.go", "package home") }, "house.go has changed"},
		"a new file in the plugin":    {func(b *built) { b.write("tools/house/more.go", "") }, "house has changed"},
		"an upgrade":                  {func(b *built) { b.build.Source[0]++; b.recordIn(b.TempDir()) }, "another version of hotlint"},
		"a deleted program":           {func(b *built) { os.Remove(b.Dir.programOf(b.build)) }, "has been removed"},
		"a damaged index":             {func(b *built) { testenv.WriteFile(b, b.Dir.indexPath(), "junk") }, "none is built"},
		"a directory open to others":  {func(b *built) { testenv.Check(b, os.Chmod(string(b.Dir), 0o777)) }, "open to other users"},
		"the state in the repository": {func(b *built) { b.recordIn(filepath.Join(b.root, ".cache")) }, "state directory in the repository"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBuilt(t)
			test.change(b)
			got := b.Find(nil, b.module, b.config)
			if (got.Program == b.Dir.programOf(b.build)) != (test.lack == "") || !strings.Contains(got.Lack, test.lack) || !strings.Contains(got.Lack, "`hotlint custom`") {
				t.Errorf("got %+v, want the lack %q", got, test.lack)
			}
		})
	}
}

func TestConfigWithoutPluginsGetsNoBuild(t *testing.T) {
	b := newBuilt(t)
	b.write(".golangci.yml", "linters: {enable: [errcheck]}")
	if got := b.Find(nil, b.module, b.config); got.Program+got.Lack != "" {
		t.Errorf("got %+v", got)
	}
}

func TestNewBuildRemovesLast(t *testing.T) {
	b := newBuilt(t)
	b.build.Program = "two"
	b.recordIn(filepath.Dir(string(b.Dir)))
	if left, err := os.ReadDir(b.Dir.programs()); err != nil || len(left) != 1 || left[0].Name() != "two" {
		t.Errorf("got %v, %v", left, err)
	}
}
