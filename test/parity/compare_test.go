package parity

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

const golangciLint = "github.com/golangci/golangci-lint/v2"

// findings is a sorted set of "path:line:column: text (linter)".
type findings []string

func (f *findings) add(place, text, linter string) {
	line := fmt.Sprintf("%s: %s (%s)", place, text, linter)
	if i, found := slices.BinarySearch(*f, line); !found {
		*f = slices.Insert(*f, i, line)
	}
}

// uncapped begins a command line of golangci-lint's that hides no finding.
var uncapped = []string{
	"run", "--allow-parallel-runners", "--timeout=0", "--show-stats=false", "--output.json.path=stdout", "--path-mode=abs",
	"--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false",
}

// oracle returns what golangci-lint finds in dir, with nothing hidden by its caps.
func oracle(t *testing.T, dir string, environ []string, args ...string) findings {
	t.Helper()
	args = slices.Concat(uncapped, args)
	kept := filepath.Join(testenv.SharedDir(t, "oracle"), answerKey(t, dir, args))
	var want findings
	if text, err := os.ReadFile(kept); err == nil && json.Unmarshal(text, &want) == nil {
		return want
	}
	want = oracleFindings(t, dir, testenv.RunProgram(t, testenv.Oracle(t), dir, environ, "", args...))
	text, err := json.Marshal(want)
	testenv.Check(t, err)
	testenv.WriteFile(t, kept, string(text))
	return want
}

// oracleFindings reads the output of an uncapped run in dir.
func oracleFindings(t *testing.T, dir string, out testenv.Output) (want findings) {
	t.Helper()
	var answer struct {
		Issues []struct {
			FromLinter, Text string
			Pos              token.Position
		}
	}
	if err := json.NewDecoder(strings.NewReader(out.Stdout)).Decode(&answer); err != nil || out.Status > 1 {
		t.Fatalf("golangci-lint exited %d: %v\n%s", out.Status, err, out.Stderr)
	}
	for _, issue := range answer.Issues {
		if issue.FromLinter == api.Typecheck {
			t.Errorf("the input does not compile: %s: %s", issue.Pos, issue.Text)
		}
		// hotlint keeps related information inside its finding.
		if !strings.Contains(issue.Text, "(related information): ") {
			at := api.Position{Line: issue.Pos.Line, Column: max(issue.Pos.Column, 1)}
			want.add(report.Place(dir, issue.Pos.Filename, at), report.Shorten(dir, issue.Text), issue.FromLinter)
		}
	}
	if t.Failed() {
		t.FailNow()
	}
	return want
}

// answerKey covers all that golangci-lint's answer depends on. The oracle's path
// is in the build cache, so it names one build; goheader reads the year.
func answerKey(t *testing.T, dir string, args []string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %s %d\n", testenv.Oracle(t), args, runtime.Version(), time.Now().Year())
	testenv.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			fmt.Fprintf(hash, "%q %q\n", name, testenv.ReadFile(t, filepath.Join(dir, name)))
		}
		return err
	}))
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// check returns what hotlint finds in dir. It must skip nothing but the files
// that build constraints exclude.
func check(t *testing.T, dir string, environ []string, stdin string, args ...string) findings {
	t.Helper()
	out := testenv.Run(t, dir, environ, stdin, append([]string{"check", "--format=json"}, args...)...)
	var r report.Report
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("hotlint exited %d: %s", out.Status, out.Stderr)
	}
	if !r.Summary.Complete || out.Status > 1 {
		t.Errorf("hotlint exited %d:\n%s", out.Status, strings.Join(r.Remarks(), "\n"))
	}
	return reported(&r, dir)
}

func reported(r *report.Report, dir string) (got findings) {
	for _, file := range r.Files {
		for _, d := range file.Diagnostics {
			got.add(d.Data.At, report.Shorten(dir, d.Message), d.Source)
		}
	}
	return got
}

func compare(t *testing.T, mode string, got, want findings) {
	t.Helper()
	var differences []string
	list := func(label string, these, others findings) {
		for _, line := range these {
			if _, found := slices.BinarySearch(others, line); !found {
				differences = append(differences, label+line)
			}
		}
	}
	list("missing: ", want, got)
	list("extra:   ", got, want)
	if len(differences) > 0 {
		t.Errorf("%s: %d differences from golangci-lint's %d findings:\n%s", mode, len(differences), len(want), strings.Join(differences, "\n"))
	}
}
