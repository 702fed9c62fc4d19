package changed

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/revgrep"
	"pgregory.net/rapid"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestMain(m *testing.M) {
	fsutils.UseWdCache(false) // a worker has one directory; the tests have many
	os.Exit(m.Run())
}

// loadIn loads a v2 config, given without its version.
func loadIn(t *testing.T, dir, text string) *config.Loaded {
	t.Helper()
	path := filepath.Join(dir, ".golangci.yml")
	testenv.WriteFile(t, path, "version: '2'\n"+text)
	t.Chdir(dir)
	loaded, err := config.Load(t.Context(), api.Spec{Dir: dir, Config: path, ScratchDir: t.TempDir()})
	testenv.Check(t, err)
	return loaded
}

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func commit(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		testenv.WriteFile(t, filepath.Join(dir, name), text)
	}
	runGit(t, dir, "add", ".")
	runGit(t, dir, "commit", "-qm", "work")
}

// lines makes a text with one line for each letter.
func lines(letters string) string {
	return strings.Join(strings.Split(letters, ""), " line\n") + " line\n"
}

// newLines lists which of each file's first nine lines pass a filter.
func newLines(isNew func(name string, line int) bool, names ...string) string {
	var list []string
	for _, name := range names {
		kept := ""
		for line := 1; line <= 9; line++ {
			if isNew(name, line) {
				kept += fmt.Sprint(line)
			}
		}
		if kept != "" {
			list = append(list, name+":"+kept)
		}
	}
	return strings.Join(list, " ")
}

func changedLines(t *testing.T, s *config.Loaded, q *api.Query, names ...string) string {
	t.Helper()
	filter, err := Lines(t.Context(), s, &api.Job{Query: *q, Dirs: []string{s.Spec.Dir}})
	testenv.Check(t, err)
	return newLines(func(name string, line int) bool {
		return filter.Keep(&api.Finding{Path: filepath.Join(s.Spec.Dir, name), At: api.Position{Line: line}})
	}, names...)
}

// TestChangedLinesAsGolangciLint compares each key with revgrep, in a module
// below the repository's root.
func TestChangedLinesAsGolangciLint(t *testing.T) {
	dir := filepath.Join(testenv.TempDir(t), "mod")
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module m\ngo 1.24\n")
	runGit(t, filepath.Dir(dir), "init", "-qb", "main")
	commit(t, dir, map[string]string{"a.go": lines("abcdef"), "cut.go": lines("ghi"), "old.go": lines("stuvwxyz"), ".gitignore": "ignored.go\n.golangci.yml\n"})
	runGit(t, dir, "branch", "topic")
	commit(t, dir, map[string]string{"a.go": lines("Mbcdef")})
	runGit(t, dir, "checkout", "-q", "topic")
	runGit(t, dir, "mv", "old.go", "moved.go")
	commit(t, dir, map[string]string{"a.go": lines("abTdef"), "moved.go": lines("stuvwxyZ")})
	commit(t, dir, map[string]string{"a.go": lines("abTdUef"), "cut.go": lines("gi"), "a.bin": "\x00", "a.empty": "", "a.txt": "no newline"})

	names := []string{"a.go", "cut.go", "moved.go", "fresh.go", "ignored.go"}
	compare := func(keys string, stock revgrep.Checker) {
		t.Helper()
		got := changedLines(t, loadIn(t, dir, "issues: {"+keys+"}"), &api.Query{}, names...)
		testenv.Check(t, stock.Prepare(t.Context()))
		want := newLines(func(name string, line int) bool { _, isNew := stock.IsNew(name, line); return isNew }, names...)
		if got != want || want == "" {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	for _, edits := range []map[string]string{nil, {"a.go": lines("abTdUefW")}, {"fresh.go": "", "ignored.go": ""}} {
		for name, text := range edits {
			testenv.WriteFile(t, filepath.Join(dir, name), text)
		}
		// Git takes a file with a new time for one that may have changed.
		testenv.Check(t, os.Chtimes(filepath.Join(dir, "moved.go"), time.Time{}, time.Unix(int64(len(edits)), 0)))
		compare("new: true", revgrep.Checker{})
		compare("new-from-rev: main", revgrep.Checker{RevisionFrom: "main"})
		compare("new-from-rev: main...HEAD", revgrep.Checker{RevisionFrom: "main...HEAD"})
		compare("new-from-rev: main..", revgrep.Checker{RevisionFrom: "main.."})
		compare("new-from-rev: HEAD~, new-from-merge-base: main", revgrep.Checker{RevisionFrom: "HEAD~", MergeBase: "main"})
		compare("new-from-rev: HEAD~, whole-files: true", revgrep.Checker{RevisionFrom: "HEAD~", WholeFiles: true})
	}
}

func TestUnsavedChangesEqualSaved(t *testing.T) {
	dir := testenv.Module(t, "-- go.mod --\nmodule m\ngo 1.24\n")
	runGit(t, dir, "init", "-q")
	base := map[string]string{"plain.go": lines("abcabc"), "with space.go": lines("aabb"), "größe.go": lines("cba"), ".gitignore": "ignored.go\n"}
	s := loadIn(t, dir, "")
	commit(t, dir, base)
	names := []string{"plain.go", "with space.go", "größe.go", "sub dir/neu ü.go", "ignored.go"}
	text := rapid.StringMatching(`[abc]{1,8}`)
	for seed := range 8 {
		edited, overlay := maps.Clone(base), map[string][]byte{}
		for i, name := range names {
			edited[name] = lines(text.Example(seed*len(names) + i))
			if seed%2 == 1 {
				edited[name] = strings.ReplaceAll(edited[name], "\n", "\r\n")
			}
			overlay[filepath.Join(dir, name)] = []byte(edited[name])
		}
		unsaved := changedLines(t, s, &api.Query{NewFromRev: "HEAD", Overlay: api.Overlay{Files: overlay}}, names...)
		for name, text := range edited {
			testenv.WriteFile(t, filepath.Join(dir, name), text)
		}
		testenv.Equal(t, "unsaved", unsaved, changedLines(t, s, &api.Query{NewFromRev: "HEAD"}, names...))
		testenv.Contains(t, unsaved, "sub dir/neu ü.go:123456789")
	}
	for name, text := range base {
		testenv.WriteFile(t, filepath.Join(dir, name), text+"++ looks like a header\n")
	}
	testenv.Equal(t, "odd names", changedLines(t, s, &api.Query{NewFromRev: ":/work"}, names[:3]...), "plain.go:7 with space.go:5 größe.go:4")
}
