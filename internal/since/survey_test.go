package since

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hotlint/hotlint/test/testenv"
)

const surveyed = `
-- repo/.gitignore --
/ignored.go
-- repo/a.go --
package a
-- repo/edited.go --
package a
-- repo/deep/er/b.go --
package b
-- repo/go.mod --
module a
-- repo/deep/assets/logo --
-- repo/deep/gen --
-- repo/loose/d.go --
package d
-- repo/ignored.go --
package a
-- repo/untracked.go --
package a
-- repo/hidden/.gitignore --
*
-- repo/hidden/c.go --
package c
-- .gitconfig --
[user]
	name = Test
	email = test@example.com
[include]
	path = later
-- rules --
untracked.go
`

// Each change alters git's answer, and so must alter that of a survey that was kept.
func TestKeptSurveyFollowsGit(t *testing.T) {
	changes := map[string]string{
		"a tracked file is edited":           "echo >>deep/er/b.go",
		"go.mod is":                          "echo >>go.mod",
		"a file to embed is deleted":         "rm deep/assets/logo",
		"a .gitignore appears":               "echo '*' >loose/.gitignore",
		"one is deleted":                     "rm deep/er/b.go",
		"a file is added":                    "touch deep/new.go",
		"one is added to an empty directory": "touch empty/too/new.go",
		"or to one with a tracked name":      "touch deep/gen/new.go",
		"an ignored one is staged":           "git add -f ignored.go",
		"the branch moves":                   "git branch -f base HEAD",
		"its ref is written in place":        "git rev-parse HEAD >.git/refs/heads/base",
		"a tag takes its name":               "git tag base",
		"a tracked .gitignore changes":       "echo untracked.go >>.gitignore",
		"one that ignores itself does":       ": >hidden/.gitignore",
		"info/exclude does":                  "echo untracked.go >>.git/info/exclude",
		"the user's rules appear":            "mkdir -p ../.config/git && cp ../rules ../.config/git/ignore",
		"the config names rules":             "git config core.excludesFile '~/rules'",
		"a config that is included turns up": "git config --file ../later core.excludesFile '~/rules'",
	}
	questions := map[string]question{}
	for name := range changes {
		questions[name] = newQuestion(t)
	}
	further := newQuestion(t)
	time.Sleep(settling)

	for name, q := range questions {
		t.Run(name, func(t *testing.T) {
			r := keeping(t, q)
			before := answer(t, r, q)
			shell(t, q, changes[name])
			want := answer(t, new(Reader), q)
			if slices.Equal(before, want) {
				t.Fatalf("git's answer is still %q", want)
			}
			testenv.Equal(t, "the answer", answer(t, r, q), want)
		})
	}
	t.Run("edits to source files need no git", func(t *testing.T) {
		shell(t, further, "touch -d '2100-01-01T00:00:00' a.go") // its stamp never settles
		r := keeping(t, further)
		shell(t, further, "echo >>edited.go && echo >>deep/er/b.go && echo >>deep/assets/logo")
		if kept, _ := r.surveys.Get(further.key()); !kept.holds() {
			t.Error("git would be asked again")
		}
		testenv.Equal(t, "the names", answer(t, r, further)[1:], []string{"a.go", "deep/er/b.go", "deep/gen", "edited.go", "loose/d.go", "untracked.go"})
	})
}

func TestSurveyIsNotKeptRightAfterAChange(t *testing.T) {
	q, r := newQuestion(t), new(Reader)
	shell(t, q, "touch -d '2100-01-01T00:00:00' a.go .gitignore") // however slow the machine is
	r.keep(t.Context(), q)
	if kept, ok := r.surveys.Get(q.key()); ok {
		t.Errorf("it was kept, with %q", slices.Sorted(maps.Keys(kept.stamps)))
	}
}

func newQuestion(t *testing.T) question {
	t.Helper()
	home := testenv.Module(t, surveyed)
	q := question{root: filepath.Join(home, "repo"), revision: "base", environ: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}}
	shell(t, q, `git init -q && git add .gitignore go.mod a.go edited.go deep && git commit -qm one && git branch base &&
		git commit -qm two --allow-empty && echo >>edited.go && mkdir -p empty/too .git/info && touch .git/info/exclude &&
		rm deep/gen && mkdir deep/gen`)
	return q
}

func shell(t *testing.T, q question, script string) {
	t.Helper()
	if out := testenv.RunProgram(t, "sh", q.root, q.environ, "", "-c", script); out.Status != 0 {
		t.Fatalf("%s: %s", script, out.Stderr)
	}
}

// keeping returns a Reader that has kept the answer to a question.
func keeping(t *testing.T, q question) *Reader {
	t.Helper()
	r := new(Reader)
	testenv.Await(t, "the survey to be kept", func() bool { return r.keep(t.Context(), q) })
	return r
}

func answer(t *testing.T, r *Reader, q question) []string {
	t.Helper()
	s, err := r.survey(t.Context(), q)
	testenv.Check(t, err)
	return append([]string{s.commit}, slices.Sorted(slices.Values(s.names))...)
}
