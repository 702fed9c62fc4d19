package differential

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

const everyLinter = `version: "2"
linters:
  default: all
  settings:
    govet:
      enable-all: true
    staticcheck:
      checks: [all]
    prealloc:
      for-loops: true
    gocritic:
      enable-all: true
formatters:
  enable: [gci, gofmt, gofumpt, goimports, golines]
`

// pair checks one directory warm and cold. The warm side also verifies each shortcut by itself.
type pair struct {
	dir        string
	warm, cold []string // environments
	coldStore  string
	// standard are the entries of the cold store that hold the standard library.
	standard map[string]bool
}

// newPair gives each side a disk cache that has seen only the named packages of
// the standard library.
func newPair(t *testing.T, dir string, imports ...string) *pair {
	t.Helper()
	p := &pair{dir: dir, standard: map[string]bool{}}
	p.warm = append(testenv.Env(t), "HOTLINT_DAEMON=1", "HOTLINT_VERIFY=1", "HOTLINT_CACHE="+filepath.Join(testenv.TempDir(t), "w"))
	t.Cleanup(func() { testenv.Run(t, dir, p.warm, "", "stop") })
	state := testenv.TempDir(t)
	p.cold, p.coldStore = append(slices.Clone(p.warm), "HOTLINT_DAEMON=0", "HOTLINT_VERIFY=", "HOTLINT_CACHE="+state), filepath.Join(state, "store")

	primer := "package primer\n"
	for _, path := range imports {
		primer += "import _ \"" + path + "\"\n"
	}
	primed := testenv.Module(t, "-- go.mod --\nmodule primer\n\ngo 1.26\n-- .golangci.yml --\n"+everyLinter+"-- a.go --\n"+primer)
	testenv.Run(t, primed, p.cold, "", "check")
	for _, entry := range p.coldEntries(t) {
		p.standard[entry] = true
	}
	warmState := strings.TrimPrefix(p.warm[len(p.warm)-1], "HOTLINT_CACHE=")
	testenv.Check(t, os.Mkdir(warmState, 0o700))
	testenv.Check(t, os.CopyFS(filepath.Join(warmState, "store"), os.DirFS(p.coldStore)))
	return p
}

func (p *pair) coldEntries(t *testing.T) []string {
	t.Helper()
	entries, err := filepath.Glob(filepath.Join(p.coldStore, "*", "*"))
	testenv.Check(t, err)
	return entries
}

// check returns a line for each finding and skip.
func (p *pair) check(t *testing.T, environ []string, stdin string, args ...string) []string {
	t.Helper()
	out := testenv.Run(t, p.dir, environ, stdin, append([]string{"check", "--format=json"}, args...)...)
	var report struct {
		Files   []struct{ Diagnostics []json.RawMessage }
		Skipped []json.RawMessage
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		t.Fatalf("hotlint check: %v\n%s%s", err, out.Stdout, out.Stderr)
	}
	if strings.Contains(out.Stdout, "warm and whole analyses") {
		t.Errorf("hotlint check %.60v: %s", args, strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(fmt.Sprintf("%s", report.Skipped)))
	}
	entries := report.Skipped
	for _, file := range report.Files {
		entries = append(entries, file.Diagnostics...)
	}
	var lines []string
	for _, entry := range entries {
		lines = append(lines, strings.Join(strings.Fields(string(entry)), " "))
	}
	return lines
}

func (p *pair) checkCold(t *testing.T, args ...string) []string {
	t.Helper()
	for _, entry := range p.coldEntries(t) {
		if !p.standard[entry] {
			testenv.Check(t, os.Remove(entry))
		}
	}
	return p.check(t, p.cold, "", args...)
}

// agree fails the test unless both sides say the same, and returns what they say.
func (p *pair) agree(t *testing.T, when string) []string {
	t.Helper()
	warm := p.check(t, p.warm, "")
	same(t, when, warm, p.checkCold(t))
	return warm
}

func same(t *testing.T, when string, warm, cold []string) {
	t.Helper()
	counts := map[string]int{}
	for _, line := range warm {
		counts[line]++
	}
	for _, line := range cold {
		counts[line]--
	}
	var differences []string
	for line, count := range counts {
		if count > 0 {
			differences = append(differences, "only warm: "+line)
		} else if count < 0 {
			differences = append(differences, "only cold: "+line)
		}
	}
	if len(differences) > 0 {
		slices.Sort(differences)
		t.Fatalf("%s, %d differences:\n%s", when, len(differences), strings.Join(differences[:min(len(differences), 60)], "\n"))
	}
}
