package differential

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

var (
	history = flag.String("history", "", "git repositories whose last commits to replay, separated as in PATH")
	commits = flag.String("commits", "100", "how many commits that change Go files to replay from each")
)

// TestHistory applies real commits one file at a time, and checks after each.
func TestHistory(t *testing.T) {
	if *history == "" {
		t.Skip("needs -history")
	}
	for _, origin := range filepath.SplitList(*history) {
		t.Run(origin, func(t *testing.T) { replay(t, origin) })
	}
}

func replay(t *testing.T, origin string) {
	dir, environ := testenv.TempDir(t), testenv.Env(t)
	git := func(args ...string) string { return testenv.Git(t, dir, environ, args...) }
	git("clone", "-q", origin, ".")
	revisions := strings.Fields(git("log", "--first-parent", "--reverse", "--format=%H", "-n", *commits, "--", "*.go"))
	last := revisions[0] + "^"
	git("checkout", "-q", last)
	config := filepath.Join(testenv.TempDir(t), "every.yml")
	testenv.WriteFile(t, config, everyLinter)
	p := newPair(t, dir, "fmt")
	download := func() {
		_ = testenv.RunProgram(t, "go", dir, os.Environ(), "", "list", "-e", "-deps", "-test", "./...")
	}
	download()
	p.check(t, p.warm, "", "--config", config)
	steps := 0
	for _, revision := range revisions {
		if git("diff", "--name-only", last, revision, "--", "*go.mod", "*go.sum") != "" {
			git("restore", "--source", revision, "--", "*go.mod")
			_ = testenv.RunProgram(t, "git", dir, environ, "", "restore", "--source", revision, "--", "*go.sum") // there may be none
			download()
		}
		for name := range strings.SplitSeq(git("diff", "--name-only", "--no-renames", "-z", last, revision, "--", "*.go"), "\x00") {
			if name == "" {
				continue
			}
			if shown := testenv.RunProgram(t, "git", dir, environ, "", "show", revision+":"+name); shown.Status == 0 {
				testenv.WriteFile(t, filepath.Join(dir, name), shown.Stdout)
			} else {
				testenv.Check(t, os.Remove(filepath.Join(dir, name)))
			}
			p.check(t, p.warm, "", "--config", config)
			steps++
		}
		last = revision
	}
	warm := p.check(t, p.warm, "", "--config", config)
	same(t, "after the last commit", warm, p.checkCold(t, "--config", config))
	if len(warm) < 500 || slices.ContainsFunc(warm, func(line string) bool { return strings.Contains(line, `"blocked"`) }) {
		t.Errorf("the last commit has %d findings, or does not compile", len(warm))
	}
	t.Logf("%d commits in %d steps; %d findings at the end", len(revisions), steps, len(warm))
}
