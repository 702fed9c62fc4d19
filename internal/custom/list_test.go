package custom

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

const repository = `
-- .git/HEAD --
-- go.mod --
-- .golangci.yml --
linters: {settings: {custom: {house: {type: module}}}}
-- tools/house/go.mod --
-- tools/house/house.go --
package house
`

func readList(t *testing.T, dir, text string) (*List, error) {
	testenv.WriteFile(t, filepath.Join(dir, ".custom-gcl.yml"), text)
	return ReadList(&env.Env{Dir: dir})
}

func TestListStaysData(t *testing.T) {
	dir := testenv.Module(t, repository)
	for plugin, fault := range map[string]string{
		`module: example.com/a, version: latest`:         "",
		`module: example.com/a, version: "<v1.2.3"`:      "",
		`module: house, path: tools/house, unknown: key`: "",
		`version: v1.0.0`:       "needs a module",
		`module: example.com/a`: "either a version or a path",
		`module: house, path: tools/house, version: v1.0.0`:             "either a version or a path",
		`module: house, path: tools`:                                    "there is no go.mod",
		`module: -toolexec, version: v1.0.0`:                            "malformed module path",
		`module: toolchain, version: v1.0.0`:                            "malformed module path",
		`module: "a => b", path: tools/house`:                           "malformed import path",
		`module: example.com/a, version: "v1 -x"`:                       "is not a version",
		`module: example.com/a, version: v1, import: -x`:                "malformed import path",
		`module: example.com/a, version: v1, import: example.com/a/...`: "malformed import path",
		`module: example.com/a, version: v1, import: 'a"; var _ = "'`:   "malformed import path",
	} {
		_, err := readList(t, dir, "\uFEFFversion: v2.0.0\r\nplugins:\r\n  - {"+plugin+"}\r\n")
		if (err == nil) != (fault == "") || !strings.Contains(fmt.Sprint(err), fault) {
			t.Errorf("%s: got %v, want %q", plugin, err, fault)
		}
	}
}

func TestLinkedListIsNotRead(t *testing.T) {
	dir, outside := testenv.Module(t, repository), testenv.Module(t, "-- private --\nsecret")
	testenv.Check(t, os.Symlink(filepath.Join(outside, "private"), filepath.Join(dir, ".custom-gcl.yml")))
	if _, err := ReadList(&env.Env{Dir: dir}); !strings.Contains(fmt.Sprint(err), "it was not read") {
		t.Errorf("got %v", err)
	}
}

func TestOutputOfListStaysInRepository(t *testing.T) {
	root, outside := testenv.Module(t, repository), testenv.TempDir(t)
	dir := filepath.Join(root, "tools")
	testenv.Check(t, os.Symlink(outside, filepath.Join(dir, "link")))
	for _, test := range []struct {
		keys  string
		flags Output
		want  string // empty for a refusal
	}{
		{"", Output{}, filepath.Join(dir, "custom-gcl")},
		{"name: lint\ndestination: ../bin", Output{}, filepath.Join(root, "bin/lint")},
		{"destination: ../..", Output{}, ""},
		{"destination: " + outside, Output{}, ""},
		{"destination: link/bin", Output{Name: "lint"}, ""},
		{"destination: ../.git/hooks", Output{}, ""},
		{"name: ../.git/hooks/pre-commit", Output{}, ""},
		{"name: .GIT", Output{}, ""},
		{"name: ..", Output{}, ""},
		{"name: link/lint", Output{Destination: "."}, ""},
		{"name: ..\ndestination: ../..", Output{Destination: "link", Name: "lint"}, filepath.Join(outside, "lint")},
	} {
		list, err := readList(t, dir, test.keys+"\nplugins: [{module: house, path: house}]")
		testenv.Check(t, err)
		if got, err := test.flags.pathFor(list); got != test.want || (err != nil) != (got == "") {
			t.Errorf("%q with %+v: got %q, %v; want %q", test.keys, test.flags, got, err, test.want)
		}
	}
}

func TestInstallReplacesLink(t *testing.T) {
	dir := testenv.Module(t, "-- target --\nprecious")
	link := filepath.Join(dir, "custom-gcl")
	testenv.Check(t, os.Symlink("target", link))
	testenv.Check(t, install(link, []byte("program")))
	if got := testenv.ReadFile(t, filepath.Join(dir, "target")) + testenv.ReadFile(t, link); got != "precious\nprogram" {
		t.Errorf("the target and the link hold %q", got)
	}
}
