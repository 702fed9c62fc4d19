package differential

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

var history = testenv.NewHistory(100)

// TestHistory applies real commits one file at a time, and checks after each.
func TestHistory(t *testing.T) { history.Run(t, replay) }

func replay(t *testing.T, clone *testenv.Clone) {
	dir, environ, revisions, git := clone.Dir, clone.Environ, clone.Revisions, clone.Git
	last := revisions[0] + "^"
	git("checkout", "-q", last)
	config := filepath.Join(testenv.TempDir(t), "every.yml")
	testenv.WriteFile(t, config, everyLinter)
	p := newPair(t, dir, "fmt")
	clone.Download()
	p.check(t, p.warm, "", "--config", config)
	steps := 0
	for _, revision := range revisions {
		if git("diff", "--name-only", last, revision, "--", "*go.mod", "*go.sum") != "" {
			git("restore", "--source", revision, "--", "*go.mod")
			_ = testenv.RunProgram(t, "git", dir, environ, "", "restore", "--source", revision, "--", "*go.sum") // there may be none
			clone.Download()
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
