package lsp

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// TestEmacs runs testdata/emacs.el after the manual's set-up for lsp-mode.
func TestEmacs(t *testing.T) {
	emacs := os.Getenv("HOTLINT_TEST_EMACS")
	if emacs == "" {
		t.Skip("HOTLINT_TEST_EMACS does not name an Emacs with lsp-mode; .ci/lsp installs one and gopls, and runs this test")
	}
	manual := testenv.ReadFile(t, filepath.Join(testenv.Root(), "docs", "editors.md"))
	setUp := regexp.MustCompile("(?s)```elisp\n(.*?)```").FindStringSubmatch(manual)[1]
	dir, environ := testenv.Module(t, goModFile+`-- .golangci.yml --
version: "2"
linters: {default: none, enable: [misspell]}
formatters: {enable: [gofmt]}
-- loan.go --
package m

// Period is what loans recieve.
func Period() int {
	days := 7
	return days
}
`), testenv.Env(t)
	testenv.Git(t, dir, environ, "init", "-q") // by which Emacs knows a project
	script := filepath.Join(testenv.Root(), "internal", "lsp", "testdata", "emacs.el")
	out := testenv.RunProgram(t, emacs, dir, environ, "", "--batch", "--funcall", "package-initialize", "--eval", setUp, "--load", script)
	if out.Status != 0 {
		t.Fatalf("status %d\n%s%s", out.Status, out.Stdout, out.Stderr)
	}
}
