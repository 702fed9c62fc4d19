package suggest

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/test/testenv"
)

// countLine matches a name with its count, in the list or in the closing comment.
var countLine = regexp.MustCompile(`(?m)^(?: +- (\w+) # |#   (\w+): )(\d+) finding`)

// TestSuggestionsAreTrue gives each suggested config to golangci-lint. Whatever
// it turns on or counts must have the findings that it claims.
func TestSuggestionsAreTrue(t *testing.T) {
	environ := testenv.Env(t)
	for _, module := range []string{"github.com/mitchellh/go-homedir", "github.com/golangci/revgrep", "github.com/gofrs/flock"} {
		t.Run(module, func(t *testing.T) {
			dir := testenv.CopyModule(t, module)
			out := testenv.Run(t, dir, environ, "", "suggest-config")
			if out.Status != 0 || strings.Contains(out.Stdout, titles[uncounted]) {
				t.Fatalf("exit status %d\n%s%s", out.Status, out.Stdout, out.Stderr)
			}
			testenv.WriteFile(t, filepath.Join(dir, "suggested.yml"), out.Stdout)
			if verified := testenv.RunProgram(t, testenv.Oracle(t), dir, environ, "", "config", "verify", "--config", "suggested.yml"); verified.Status != 0 {
				t.Fatal(verified.Stderr)
			}

			d, err := parseDraft(out.Stdout)
			testenv.Check(t, err)
			claimed := map[string]int{}
			for _, name := range slices.Concat(listAt(d.root(), "linters", "enable"), listAt(d.root(), "formatters", "enable")) {
				claimed[name] = 0
			}
			for _, match := range countLine.FindAllStringSubmatch(out.Stdout, -1) {
				claimed[match[1]+match[2]], _ = strconv.Atoi(match[3])
			}
			if len(claimed) < 100 {
				t.Fatalf("only %d linters are counted:\n%s", len(claimed), out.Stdout)
			}
			actual := oracleCounts(t, dir, environ, d, claimed)
			for name, count := range claimed {
				if actual[name] != count {
					t.Errorf("%s: %d findings are claimed, and golangci-lint has %d", name, count, actual[name])
				}
			}
		})
	}
}

// oracleCounts runs golangci-lint with the draft and all the claimed linters.
func oracleCounts(t *testing.T, dir string, environ []string, d *draft, claimed map[string]int) map[string]int {
	for name := range claimed {
		section := "linters"
		if slices.Contains([]string{"gci", "gofmt", "gofumpt", "goimports", "golines", "swaggo"}, name) {
			section = "formatters"
		}
		d.enable(section, []*yaml.Node{scalar(name)})
	}
	child(child(d.root(), "linters"), "disable").SetString("")
	text, err := d.propose(nil)
	testenv.Check(t, err)
	testenv.WriteFile(t, filepath.Join(dir, "all.yml"), text)
	out := testenv.RunProgram(t, testenv.Oracle(t), dir, environ, "", "run", "--config=all.yml", "--allow-parallel-runners",
		"--show-stats=false", "--output.json.path=stdout", "--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false")
	var answer struct {
		Issues []struct{ FromLinter, Text string }
	}
	if err := json.NewDecoder(strings.NewReader(out.Stdout)).Decode(&answer); err != nil {
		t.Fatalf("golangci-lint: %v\n%s", err, out.Stderr)
	}
	counts := map[string]int{}
	for _, issue := range answer.Issues {
		if !strings.Contains(issue.Text, "(related information): ") {
			counts[issue.FromLinter]++
		}
	}
	return counts
}
