package parity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// callers are the command lines of the programs that call golangci-lint. $DIR is the
// module's root, $SUB a package below it, and $PATCH the patch of the last commit.
var callers = []struct {
	name, line string
	inSub      bool
}{
	{name: "Makefile", line: "run"},
	{name: "Action path", line: "config path"},
	{name: "Action path named", line: "config path --config=.golangci.yml"},
	{name: "Action verify", line: "config verify"},
	{name: "Action", line: "run --path-mode=abs"},
	{name: "Action patch", line: "run --new-from-patch=$PATCH --new=false --new-from-rev= --new-from-merge-base="},
	{name: "Action queue", line: "run --new-from-rev=HEAD~ --new=false --new-from-patch= --new-from-merge-base="},
	{name: "VS Code package", line: "run " + vsCodeFlags, inSub: true},
	{name: "VS Code workspace", line: "run --fast-only " + vsCodeFlags + " ./..."},
	{name: "VS Code formatter", line: "fmt --stdin"},
	{name: "nvim-lint", line: "run --output.json.path=stdout --output.text.path= --output.tab.path= --output.html.path= " +
		"--output.checkstyle.path= --output.code-climate.path= --output.junit-xml.path= --output.teamcity.path= --output.sarif.path= " +
		"--issues-exit-code=0 --show-stats=false --path-mode=abs $DIR/$SUB"},
	{name: "langserver", line: "run --output.json.path stdout --show-stats=false --issues-exit-code=1 $DIR/$SUB/"},
	{name: "GoLand list", line: "linters"},
	{name: "GoLand", line: "run --output.json.path stdout -j 2 --issues-exit-code 1 -c .golangci.yml --build-tags e2e $DIR"},
	{name: "GoLand v1", line: "run --out-format json"},
	{name: "other formats", line: "run --path-prefix=pre --output.tab.path=stdout --output.checkstyle.path=stdout --output.sarif.path=stdout --color=always"},
	{name: "caps", line: "run --uniq-by-line --max-same-issues=1 --max-issues-per-linter=2 ./$SUB"},
	{name: "selection", line: "run --default=none -E lll -D errcheck --tests=false"},
	{name: "diff", line: "fmt --diff"},
	{name: "pre-commit", line: "run --new-from-rev HEAD --fix"},
	{name: "pre-commit fmt", line: "fmt"},
	{name: "pre-commit full", line: "run --fix --default=none -E misspell"},
}

const vsCodeFlags = "--issues-exit-code=0 --output.text.print-issued-lines=false --show-stats=false --output.text.path=stdout --path-mode=abs"

const callersConfig = `version: "2"
run: {allow-parallel-runners: true}
issues: {max-issues-per-linter: 0, max-same-issues: 0, uniq-by-line: false}
linters:
  enable: [misspell, nolintlint]
formatters:
  enable: [gofmt]
`

// plantedMore has issues with related information, with two linters on a line, and
// with the same text.
const plantedMore = `
func plantedTwice(n int) int {
	n = 1
	plantedSave()
	return n //nolint:errcheck
}
`

// TestCallers compares stdout, the status and the files that are written.
func TestCallers(t *testing.T) {
	t.Run("small", func(t *testing.T) {
		compareCallers(t, testenv.Module(t, "-- go.mod --\nmodule example.com/shop\ngo 1.24\n-- shop.go --\npackage shop\n\nvar idle int\n"), "doc")
	})
	t.Run("cobra", func(t *testing.T) {
		testenv.NeedFull(t)
		compareCallers(t, testenv.CopyModule(t, cobra), "doc")
	})
}

func compareCallers(t *testing.T, dir, sub string) {
	environ, link, patch := testenv.Env(t), newLink(t), filepath.Join(t.TempDir(), "patch")
	git := func(args ...string) string { return testenv.Git(t, dir, environ, args...) }
	commit := func(path, text string) {
		testenv.WriteFile(t, filepath.Join(dir, path), text)
		git("add", ".")
		git("commit", "-m", path)
	}
	git("init")
	text := "package " + sub + "\n" + planted + plantedMore
	commit(".golangci.yml", callersConfig)
	commit(filepath.Join(sub, "planted.go"), text)
	testenv.WriteFile(t, patch, git("diff", "HEAD~"))

	for _, caller := range callers {
		t.Run(caller.name, func(t *testing.T) {
			args, cwd := strings.Fields(caller.line), dir
			for i := range args {
				args[i] = strings.NewReplacer("$DIR", dir, "$SUB", sub, "$PATCH", patch).Replace(args[i])
			}
			if caller.inSub {
				cwd = filepath.Join(dir, sub)
			}
			call := func(program string) (out testenv.Output, written string) {
				defer git("checkout", ".")
				return testenv.RunProgram(t, program, cwd, environ, text, args...), git("diff")
			}
			want, wantWritten := call(testenv.Oracle(t))
			got, written := call(link)
			if got.Status != want.Status || got.Stdout != want.Stdout || args[0] == "config" && got.Stderr != want.Stderr {
				t.Errorf("hotlint exits %d with\n%s%s\ngolangci-lint exits %d with\n%s%s", got.Status, got.Stdout, got.Stderr, want.Status, want.Stdout, want.Stderr)
			}
			if written != wantWritten {
				t.Errorf("hotlint writes\n%s\ngolangci-lint writes\n%s", written, wantWritten)
			}
		})
	}
}

// newLink returns a link to hotlint that is named golangci-lint.
func newLink(t *testing.T) string {
	link := filepath.Join(t.TempDir(), "golangci-lint")
	testenv.Check(t, os.Symlink(testenv.Binary(t), link))
	return link
}
