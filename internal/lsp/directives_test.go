package lsp

import (
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// Two linters open other packages' files in search of directives.
func TestUnsavedDirectivesInAnImport(t *testing.T) {
	e := startEditor(t, module(t, "[exhaustruct_v5, bodyclose]", `
-- a.go --
package shop

import "example.com/m/k"
import "net/http"

func New() k.Order {
	return k.Order{ID: 1}
}

func Works() bool {
	return k.Fetch().StatusCode == http.StatusOK
}
-- k/k.go --
package k

import "net/http"

type Order struct {
	ID   int
	Note string
}

func Fetch() *http.Response { return nil }
`), nil)
	e.open("a.go", "k/k.go")
	e.eventually("a.go", "7:exhaustruct_v5", "11:bodyclose")
	e.replace("k/k.go", "type Order", "//exhaustruct:ignore\ntype Order")
	e.eventually("a.go", "11:bodyclose")
	e.replace("k/k.go", "func Fetch", "//bodyclose:handled\nfunc Fetch")
	e.eventually("a.go")
	e.replace("k/k.go", "//exhaustruct:ignore\n", "")
	e.eventually("a.go", "7:exhaustruct_v5")
}

// vet reads the files that the build leaves out from disk.
func TestExcludedFileUnsavedThenSaved(t *testing.T) {
	const mended = "//go:build plan9\n\npackage shop\n"
	e := startEditor(t, module(t, "[govet]", "-- a.go --\npackage shop\n-- w.go --\n"+mended+"\n//go:debug panicnil=1\n"), nil)
	e.openText("w.go", mended)
	e.open("a.go")
	e.expect("a.go")
	e.write("w.go", mended)
	if out := testenv.Run(t, e.dir, e.environ, "", "check"); out.Status != 0 {
		t.Errorf("after the save:\n%s", out.Stdout)
	}
}
