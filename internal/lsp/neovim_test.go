package lsp

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// TestNeovim runs testdata/neovim.lua in a Neovim whose whole config is the
// manual's Lua.
func TestNeovim(t *testing.T) {
	nvim := os.Getenv("HOTLINT_TEST_NVIM")
	if nvim == "" {
		t.Skip("HOTLINT_TEST_NVIM does not name a Neovim; .ci/lsp installs one and runs this test")
	}
	manual := testenv.ReadFile(t, filepath.Join(testenv.Root(), "docs", "editors.md"))
	var setUp string
	for _, block := range regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		setUp += block[1]
	}
	script := filepath.Join(testenv.Root(), "internal", "lsp", "testdata", "neovim.lua")

	for name, more := range map[string]string{
		"as documented": "",
		"as a client with only UTF-16 and pushed diagnostics": `
			vim.lsp.config('hotlint', { before_init = function(params)
				params.capabilities.general.positionEncodings = { 'utf-16' }
				params.capabilities.textDocument.diagnostic = nil
			end })`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Module(t, goModFile+`-- greet.go --
package m

import "strings"

func Greet(name string) (string, bool) {
	return strings.ToUpper(name), helper()
}
-- helper.go --
package m

func helper() bool { return true }
`)
			config := filepath.Join(t.TempDir(), "init.lua")
			testenv.WriteFile(t, config, setUp+more)
			out := testenv.RunProgram(t, nvim, dir, testenv.Env(t), "", "--headless", "-n", "-i", "NONE", "-u", config, "-l", script)
			if out.Status != 0 {
				t.Fatalf("status %d\n%s%s", out.Status, out.Stdout, out.Stderr)
			}
			t.Log("\n" + out.Stdout)
		})
	}
}
