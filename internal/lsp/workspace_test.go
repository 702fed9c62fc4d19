package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestFoldersWorkspacesAndLooseFiles(t *testing.T) {
	t.Parallel()
	const unchecked = "\n\nfunc fail() error { return nil }\n\nfunc Run() { fail() } // " + misspelled + "\n"
	dir := testenv.Module(t, `-- work/go.work --
go 1.24

use (
	./app
	./lib
)
-- work/.golangci.yml --
`+config("[errcheck]")+`-- work/lib/go.mod --
module example.com/lib

go 1.24
-- work/lib/lib.go --
package lib

func Save() {}
-- work/app/go.mod --
module example.com/app

go 1.24
-- work/app/app.go --
package app

import "example.com/lib"

func Run() { lib.Save() }
-- other/.golangci.yml --
`+config("[misspell]")+`-- other/go.mod --
module example.com/other

go 1.24
-- other/other.go --
package other`+unchecked+`-- loose/loose.go --
package loose`+unchecked)
	testenv.Check(t, os.Symlink("other", filepath.Join(dir, "link")))
	folder := func(name string) []object {
		return []object{{"uri": "file://" + filepath.Join(dir, name), "name": name}}
	}
	e := startEditor(t, dir, object{"workspaceFolders": folder("work")})
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folder("link"), "removed": []object{}}})

	e.open("work/app/app.go", "work/lib/lib.go", "link/other.go", "loose/loose.go")
	e.expect("work/app/app.go")
	e.expect("link/other.go", "5:misspell")
	e.expect("loose/loose.go", "5:errcheck")
	e.replace("work/lib/lib.go", "{}", "error { return nil }")
	e.eventually("work/app/app.go", "5:errcheck")

	e.openText("untitled:1", "package main\n\nimport \"example.com/lib\"\n\nfunc main() { lib.Save() }\n")
	e.expect("untitled:1", "5:errcheck")

	// One file under two names: the buffer that was changed last counts.
	e.open("other/other.go")
	e.replace("other/other.go", "package other\n", "package other\n\n// "+misspelled+"\n")
	e.expect("other/other.go", "3:misspell", "7:misspell")
	e.expect("link/other.go", "5:misspell")
}

func TestUntitledAndForeignBuffers(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[errcheck]", "-- lib/lib.go --\npackage lib\n\nfunc Save() error { return nil }\n"), nil)
	const text = "package main\n\nimport \"example.com/m/lib\"\n\nfunc main() { lib.Save() }\n"
	vendored := testenv.Module(t, "-- vendor/modules.txt --\n")
	quiet := []string{
		"git:" + filepath.Join(e.dir, "main.go") + "?HEAD",
		filepath.Join(testenv.Go(t, e.dir, "env", "GOROOT"), "src", "sort", "sort.go"),
		filepath.Join(testenv.ModuleDir(t, "github.com/spf13/cobra"), "args.go"),
		filepath.Join(vendored, "vendor", "example.com", "dep", "dep.go"),
	}
	for _, name := range quiet {
		e.openText(name, text)
		var answer fullReport
		if e.call("textDocument/diagnostic", object{"textDocument": e.about(name)}, &answer); len(answer.Items) > 0 {
			t.Errorf("%s has %+v", name, answer.Items)
		}
	}
	// As VS Code and Neovim name them.
	untitled := []string{"untitled:Untitled-1", "untitled:Untitled-2", "file://"}
	for _, name := range untitled {
		e.openText(name, text)
	}
	for _, name := range untitled {
		e.expect(name, "5:errcheck")
	}
	e.apply(untitled[0], e.pick(untitled[0], "lib.Save", "Ignore"))
	e.expect(untitled[0])
	if entries, _ := os.ReadDir(e.dir); len(entries) != 3 || e.shown() != nil {
		t.Errorf("the project now has %v, and the messages are %q", entries, e.shown())
	}
}

func TestChangesOnDiskNeedNoRestart(t *testing.T) {
	t.Parallel()
	dir := module(t, "[errcheck]", importing+`-- app/loop.go --
package app

func Loop() {
	for i := 0; i < 3; i++ {
		println(i)
	}
}
`)
	e := startEditor(t, dir, nil)
	git := func(args ...string) {
		t.Helper()
		testenv.Git(t, dir, e.environ, args...)
	}
	git("init", "--initial-branch=main")
	git("add", ".")
	git("commit", "-m", "first")
	git("switch", "-c", "failing")
	e.write("lib/lib.go", "package lib\n\nfunc Save() error { return nil }\n")
	git("commit", "-am", "second")

	e.open("app/app.go", "app/loop.go")
	e.expect("app/app.go", "5:errcheck")
	git("switch", "main") // which changes nothing in an open directory
	e.eventually("app/app.go")

	testenv.Run(t, dir, e.environ, "", "stop") // the server starts another daemon
	e.write(".golangci.yml", config("[intrange]"))
	e.eventually("app/loop.go", "4:intrange")
	e.write("go.mod", "module example.com/m\n\ngo 1.21\n")
	e.eventually("app/loop.go")
}

func TestBrokenConfig(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[unused]", importing), nil)
	good := config("[errcheck, nosuchlinter]")
	e.write(".golangci.yml", good+"\tbad: tab\n")
	e.open("lib/lib.go", "app/app.go")
	if d := e.eventually(".golangci.yml", "5:config")[0]; d.Severity != 1 || int(d.Range.End.Character) != len("\tbad: tab") {
		t.Errorf("the diagnostic is %+v", d)
	}
	e.replace("lib/lib.go", "{ helper() }", "error { return nil }")
	e.replace("app/app.go", "Run", "Start")
	e.expect("lib/lib.go")
	e.expect("app/app.go")
	if shown := e.shown(); len(shown) != 1 || !strings.Contains(shown[0], ".golangci.yml") {
		t.Fatalf("the messages are %q, want one about the config", shown)
	}

	e.write(".golangci.yml", good)
	e.eventually(".golangci.yml")
	e.eventually("app/app.go", "5:errcheck")
	e.replace("lib/lib.go", "nil", "nil /* again */")
	e.expect("lib/lib.go")
	e.until("a second message", func() bool { return len(e.shown()) > 1 })
	if shown := e.shown(); len(shown) != 2 || !strings.Contains(shown[1], "nosuchlinter") {
		t.Errorf("the messages are %q, want one more about the unknown linter", shown)
	}
}

func TestUserIsToldOnceWhatGoesUnchecked(t *testing.T) {
	t.Parallel()
	dir := module(t, "[errcheck, errchek]", `-- a.go --
package m
-- inner/go.mod --
module example.com/inner

go 1.24
-- inner/b.go --
package m
-- future/go.mod --
module example.com/future

go 1.99
-- future/c.go --
package m
-- future/sub/d.go --
package m
`)
	e := startEditor(t, dir, nil, "--compile-errors=false")
	for _, name := range []string{"a.go", "inner/b.go", "future/c.go", "future/sub/d.go"} {
		e.open(name)
		e.expect(name)
		e.replace(name, "package m", "package m // edited") // its check follows what the first had to tell
		e.expect(name)
	}
	if shown := e.shown(); len(shown) != 2 || !strings.Contains(shown[0], "errchek is not run") || !strings.Contains(shown[1], "1.99") {
		t.Errorf("the messages are %q, want one about the linter and one about Go", shown)
	}
}

func TestGoModIsCheckedAsSaved(t *testing.T) {
	t.Parallel()
	e := startEditor(t, module(t, "[gomoddirectives]", "-- a.go --\npackage m\n"), nil)
	e.write("go.mod", "module example.com/m\n\ngo 1.24\n\nreplace example.com/dep => ../dep\n")
	e.open("go.mod")
	e.expect("go.mod", "5:gomoddirectives")
	e.replace("go.mod", "go 1.24\n", "go 1.24\n\nhalf typed\n")
	e.expect("go.mod", "7:gomoddirectives")
}
