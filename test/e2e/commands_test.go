package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

// commands are described in the package's documentation.
func commands(t *testing.T) map[string]command {
	return map[string]command{
		"exits":     plain(exits),
		"crlf":      plain(rewrite(func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") })),
		"bom":       plain(rewrite(func(text string) string { return "\ufeff" + text })),
		"snapshot":  plain(snapshot),
		"unchanged": plain(unchanged),
		"findings":  plain(findings),
		"skipped":   plain(skipped),
		"notices":   plain(notices),
		"golangci-lint": func(ts *testscript.TestScript, negated bool, args []string) {
			if err := ts.Exec(testenv.Oracle(t), args...); (err != nil) != negated {
				ts.Fatalf("golangci-lint ended with error %v", err)
			}
		},
	}
}

// plain makes a command that cannot be negated.
func plain(run func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command does not take !")
		}
		run(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func rewrite(change func(string) string) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, files []string) {
		for _, file := range files {
			ts.Check(os.WriteFile(ts.MkAbs(file), []byte(change(ts.ReadFile(file))), 0o666))
		}
	}
}

// tree maps each path to its file's mode, time and text.
type tree map[string]string

type snapshotKey struct{}

func readTree(ts *testscript.TestScript) tree {
	files := tree{}
	ts.Check(filepath.Walk(ts.Getenv("WORK"), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		files[path] = info.Mode().String()
		if info.Mode().IsRegular() {
			files[path] += fmt.Sprint(info.ModTime(), ts.ReadFile(path))
		}
		return nil
	}))
	return files
}

func snapshot(ts *testscript.TestScript, _ []string) {
	*ts.Value(snapshotKey{}).(*tree) = readTree(ts)
}

func unchanged(ts *testscript.TestScript, _ []string) {
	before, after := *ts.Value(snapshotKey{}).(*tree), readTree(ts)
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		if before[path] != after[path] {
			ts.Fatalf("%s changed", path)
		}
	}
}

func lastReport(ts *testscript.TestScript) *report.Report {
	var r report.Report
	if err := json.Unmarshal([]byte(ts.ReadFile("stdout")), &r); err != nil || r.Files == nil {
		ts.Fatalf("stdout is not a JSON report: %v", err)
	}
	return &r
}

func findings(ts *testscript.TestScript, want []string) {
	var got []string
	for _, file := range lastReport(ts).Files {
		for _, d := range file.Diagnostics {
			got = append(got, d.Data.At+" "+d.Source)
		}
	}
	sameList(ts, got, want)
}

func skipped(ts *testscript.TestScript, want []string) {
	var got []string
	for _, skip := range lastReport(ts).Skipped {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s", skip.Path, skip.Kind, strings.Join(skip.Linters, ","))))
	}
	sameList(ts, got, want)
}

func notices(ts *testscript.TestScript, patterns []string) {
	got := lastReport(ts).Notices
	for _, pattern := range patterns {
		if i := slices.IndexFunc(got, regexp.MustCompile(pattern).MatchString); i >= 0 {
			got[i] = pattern
		}
	}
	sameList(ts, got, patterns)
}

func sameList(ts *testscript.TestScript, got, want []string) {
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		ts.Fatalf("\n got %q\nwant %q", got, want)
	}
}
