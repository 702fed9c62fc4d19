package golangci_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestMayRead(t *testing.T) {
	root := testenv.Module(t, "-- repo/mod/go.mod --\nmodule m\n-- repo/LICENSE --\n-- repo/.git/config --\n-- repository/x --\n-- root/x --\n-- home/x --\n-- home/c.yml --\nversion: '2'\n")
	dir := filepath.Join(root, "repo", "mod")
	for link, target := range map[string]string{"inside": "../LICENSE", "home": "../../home", "loop": "loop"} {
		testenv.Check(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	t.Chdir(dir)
	s, err := config.Load(t.Context(), api.Spec{Dir: dir, Config: filepath.Join(root, "home", "c.yml"), Roots: []string{filepath.Join(root, "root")}})
	testenv.Check(t, err)
	for path, want := range map[string]bool{
		"../LICENSE": true, "inside": true, "../../root/x": true, filepath.Join(root, "home", "x"): true,
		filepath.Join(testenv.Go(t, dir, "env", "GOROOT"), "src", "go.mod"):          true,
		filepath.Join(testenv.ModuleDir(t, "github.com/spf13/cobra"), "LICENSE.txt"): true,

		"../../repository/x": false, "home/x": false, filepath.Join(dir, "home", "x"): false, "home/../repository/x": false,
		"../.git/config": false, ".": false, "missing": false, "loop": false,
	} {
		testenv.Equal(t, path, s.MayRead(path) == nil, want)
	}
}

func TestRuleFilesStandForThemselves(t *testing.T) {
	dir := testenv.Module(t, goMod+"-- good/a.go --\n-- good/b.go --\n-- odd/a,b.go --\n")
	const config = "linters: {enable: [gocritic], settings: {gocritic: {enable-all: true, settings: {ruleguard: {rules: '%s/*.go'}}}}}"
	s := loadIn(t, dir, fmt.Sprintf(config, "good"))
	testenv.Equal(t, "rules", s.Config.Linters.Settings.Gocritic.SettingsPerCheck["ruleguard"]["rules"], "good/a.go,good/b.go")
	testenv.Equal(t, "inputs", len(s.Inputs), 5) // the config, go.mod, the directory and its two files
	testenv.Contains(t, loadIn(t, dir, fmt.Sprintf(config, "odd")).Unusable["gocritic"].Reason, "rename it")
	unused := loadIn(t, dir, "linters: {settings: {gocritic: {settings: {ruleguard: {rules: ..}}}}}")
	testenv.Equal(t, "obstacles when ruleguard is off", len(unused.Unusable), 0)
	testenv.Equal(t, "rules", unused.Config.Linters.Settings.Gocritic.SettingsPerCheck["ruleguard"]["rules"], "")
	disguised := loadIn(t, dir, "linters: {settings: {gocritic: {enable-all: true, settings: [{RuleGuard: {Rules: ..}}]}}}")
	testenv.Contains(t, disguised.Unusable["gocritic"].Reason, "outside the repository")
}

func TestRefusedFilesAreNoInputs(t *testing.T) {
	root := testenv.Module(t, "-- repo/go.mod --\nmodule m\n-- secret --\nhunter2\n")
	link := filepath.Join(root, "repo", "header.txt")
	testenv.Check(t, os.Symlink("../secret", link))
	s := loadIn(t, filepath.Dir(link), "linters: {settings: {goheader: {template-path: header.txt}}}")
	testenv.Equal(t, "inputs", s.Inputs, []string{s.Spec.Config})
	testenv.Equal(t, "relinked", s.Relinked(), false)
	testenv.Check(t, os.Remove(link))
	testenv.Equal(t, "relinked", s.Relinked(), true)
}
