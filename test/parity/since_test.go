package parity

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

var history = testenv.NewHistory(50)

// TestSince holds --since to the difference of two whole runs of golangci-lint.
func TestSince(t *testing.T) { history.Run(t, compareCommits) }

func compareCommits(t *testing.T, clone *testenv.Clone) {
	dir, environ, git := clone.Dir, clone.Environ, clone.Git
	config := filepath.Join(testenv.TempDir(t), "all.yml")
	testenv.WriteFile(t, config, everyLinter)
	runs := map[string][]sighting{}
	whole := func(revision string) []sighting {
		commit := git("rev-parse", revision)
		git("checkout", "-q", strings.TrimSpace(commit))
		clone.Download()
		if runs[commit] == nil {
			out := testenv.RunProgram(t, testenv.Oracle(t), dir, environ, "", slices.Concat(uncapped, []string{"--config", config})...)
			runs[commit] = sightings(t, dir, oracleFindings(t, dir, out))
		}
		return runs[commit]
	}
	var fresh, missed, old int
	var judged []func() // last, since a failure would end the runs
	for _, revision := range clone.Revisions {
		before, now := whole(revision+"~"), whole(revision)
		got, summary := inRootModule(t, dir, environ, "--config", config, "--since=HEAD~")
		byLines, _ := inRootModule(t, dir, environ, "--config", config, "--new-from-rev=HEAD~")
		t.Logf("%s: %d findings before and %d now; reported %d, %+v", revision, len(before), len(now), len(got), *summary.Since)
		seen := sightings(t, dir, got)
		judged = append(judged, func() {
			t.Run(revision, func(t *testing.T) { judge(t, before, now, seen, summary.Since.Uncompared > 0) })
		})
		if summary.Since.Uncompared == 0 {
			fresh, missed, old = fresh+len(got), missed+len(lacking(got, byLines)), old+len(lacking(byLines, got))
		}
	}
	for _, run := range judged {
		run()
	}
	t.Logf("in the commits that could be compared, --new-from-rev missed %d of %d new findings, and showed %d old ones", missed, fresh, old)
}

// judge needs no matcher. Of the findings with one wording, at least as many are
// new as their number has grown by, and at most those on lines that had none.
func judge(t *testing.T, before, now, got []sighting, uncompared bool) {
	t.Helper()
	least, most, onLine := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for _, s := range before {
		least[s.wording]--
		onLine[[2]string{s.wording, s.line}]++
	}
	var candidates []sighting
	for _, s := range now {
		least[s.wording]++
		key := [2]string{s.wording, s.line}
		if onLine[key]--; onLine[key] < 0 {
			most[s.wording]++
			candidates = append(candidates, s)
		}
	}
	for _, s := range got {
		least[s.wording]--
		if strings.Contains(s.wording, "not properly formatted") { // golangci-lint shows only a file's first place
			t.Logf("  a new place: %s\n      %s", s.finding, s.line)
			most[s.wording]--
			continue
		}
		if most[s.wording]--; most[s.wording] < 0 && !uncompared {
			t.Errorf("called new: %s", s.finding)
		}
		if !slices.Contains(now, s) {
			t.Errorf("golangci-lint lacks: %s", s.finding)
		}
	}
	for _, s := range candidates {
		switch {
		case slices.Contains(got, s):
		case least[s.wording] > 0:
			t.Errorf("called old: %s", s.finding)
		case most[s.wording] > 0:
			t.Logf("  taken for edited: %s\n      %s", s.finding, s.line)
		}
	}
}

// sighting is a finding, with what stays of it when code moves.
type sighting struct{ finding, wording, line string }

var (
	findingParts = regexp.MustCompile(`(?s)^(.*?):(\d+):\d+: (.*)`)
	drifting     = regexp.MustCompile("[^\\s\"`]+\\.go\\b|\\b\\d+\\b")
)

func sightings(t *testing.T, dir string, found findings) (all []sighting) {
	t.Helper()
	files := map[string][]string{}
	for _, finding := range found {
		parts := findingParts.FindStringSubmatch(finding)
		path := parts[1]
		if files[path] == nil {
			files[path] = strings.Split(testenv.ReadFile(t, filepath.Join(dir, path)), "\n")
		}
		number, err := strconv.Atoi(parts[2])
		testenv.Check(t, err)
		all = append(all, sighting{finding, drifting.ReplaceAllString(parts[3], ""), strings.Join(strings.Fields(files[path][number-1]), "")})
	}
	return all
}

// inRootModule returns what hotlint finds outside nested modules, which golangci-lint does not enter.
func inRootModule(t *testing.T, dir string, environ []string, args ...string) (findings, report.Summary) {
	t.Helper()
	packages := testenv.RunProgram(t, "go", dir, environ, "", "list", "-e", "-f", "{{.Dir}}", "./...").Stdout
	out := testenv.Run(t, dir, environ, "", slices.Concat([]string{"check", "--format=json", "--no-recurse"}, args, strings.Split(strings.TrimSpace(packages), "\n"))...)
	var r report.Report
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil || !r.Summary.Complete {
		t.Fatalf("hotlint exited %d: %s%s", out.Status, out.Stderr, strings.Join(r.Remarks(), "\n"))
	}
	return reported(&r, dir), r.Summary
}

func lacking(these, others findings) findings {
	return slices.DeleteFunc(slices.Clone(these), func(finding string) bool { return slices.Contains(others, finding) })
}
