package golangci_test

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/worker/golangci/catalog"
	"github.com/hotlint/hotlint/test/testenv"
)

func explain(t *testing.T, s *parts, code string) *api.Explanation {
	t.Helper()
	explanation, err := s.Explain(code)
	testenv.Check(t, err)
	return explanation
}

var withRules = []string{"clickhouselint", "gocritic", "gosec", "govet", "iface", "modernize", "perfsprint", "revive", "staticcheck", "testifylint"}

func rulesOf(t *testing.T, name string) []string {
	t.Helper()
	listed, err := load(t, "").Linters()
	testenv.Check(t, err)
	return listed.Linters[slices.IndexFunc(listed.Linters, func(l api.Linter) bool { return l.Name == name })].Rules
}

func TestExplain(t *testing.T) {
	s := load(t, `linters:
  enable: [gocritic, gosec, revive, lll]
  settings:
    lll: {line-length: 99}
    govet: {disable: [atomic]}
    gosec: {excludes: [G104]}
    gocritic: {enabled-tags: [performance]}
    revive: {rules: [{name: atomic}]}
`)
	for _, test := range []struct {
		code, linter, text string
		enabled            bool
	}{
		{"sa4006:", "staticcheck", "never read before being overwritten", true},
		{"ST1003", "staticcheck", "Poorly chosen identifier", false},
		{"shadow", "govet", "shadowed variables", false},
		{"hugeParam", "gocritic", "Setting `sizeThreshold`", true},
		{"gocritic/sloppyLen", "gocritic", "After:\n\n```go\nlen(arr) == 0", true},
		{"G104", "gosec", "CWE-703", false},
		{"rangeint", "modernize", "for i := range n", false},
		{"atomic", "revive", "Another rule has this name: `govet/atomic`", true},
		{"exported", "revive", "needs a comment", false},
		{"unused", "unused", "unused constants", true},
		{"iface/unused", "iface", "not used anywhere", false},
		{"govet", "govet", "Rules off: atomic, ", true},
		{"wsl", "wsl", "Use wsl_v5", false},
		{"typecheck", "typecheck", "compile error", true},
	} {
		e := explain(t, s, test.code)
		testenv.Equal(t, test.code, e.Linter, test.linter)
		testenv.Equal(t, test.code+" is on", e.Enabled, test.enabled)
		testenv.Contains(t, e.Text, test.text)
	}
	testenv.Equal(t, "settings", explain(t, s, "lll").Settings, "line-length: 99\ntab-width: 1\n")
	testenv.Contains(t, explain(t, s, "SA4006").Settings, "checks: null")
	testenv.Equal(t, "fix", explain(t, s, "S1002").Fix, api.Safe)

	for code, want := range map[string]string{"SA406": "SA4006", "hugeparm": "hugeParam?", "govet/shadw": "govet/shadow?", "": "give a finding's code"} {
		_, err := s.Explain(code)
		usage, ok := errors.AsType[*api.UsageError](err)
		if !ok {
			t.Fatalf("%s: got %v, want a usage error", code, err)
		}
		testenv.Contains(t, usage.Message, want)
	}
}

func TestSilenceAdviceWorks(t *testing.T) {
	_, advice, _ := strings.Cut(explain(t, load(t, ""), "SA4006").Silence, "```yaml\n")
	s := load(t, strings.TrimSuffix(advice, "```"))
	kept := findings(t, s, "a.go", "package p", api.Issue{Linter: "staticcheck", Text: "SA4006: x"}, api.Issue{Linter: "staticcheck", Text: "SA4009: x"})
	testenv.Equal(t, "findings", len(kept), 1)
	testenv.Equal(t, "code", kept[0].Code, "SA4009")
}

// TestEveryRuleHasText covers the whole catalogue.
func TestEveryRuleHasText(t *testing.T) {
	s := load(t, "")
	listed, err := s.Linters()
	testenv.Check(t, err)
	for _, linter := range listed.Linters {
		if e := explain(t, s, linter.Name); e.Text == "" || e.URL == "" || linter.Summary == "" || strings.Contains(linter.Summary, "\n") {
			t.Errorf("%s: summary %q, text %q, link %q", linter.Name, linter.Summary, e.Text, e.URL)
		}
		testenv.Equal(t, linter.Name+" has rules", len(linter.Rules) > 0, slices.Contains(withRules, linter.Name))
		for _, code := range linter.Rules {
			e := explain(t, s, linter.Name+"/"+code)
			testenv.Equal(t, "code", e.Code, code)
			testenv.Equal(t, code+" has no text", strings.Contains(e.Text, "ships no text"), false)
			testenv.Contains(t, e.URL, "https://")
		}
	}
}

// TestCodesOfLinterFiles explains each code in golangci-lint's own test files:
// those that a run with every rule on reports and, since some files need other
// modules to compile, those that the files expect.
func TestCodesOfLinterFiles(t *testing.T) {
	root := testenv.ModuleDir(t, "github.com/golangci/golangci-lint/v2")
	expectation := regexp.MustCompile("// want [\"`]\\^?(.*)")
	needsMore := regexp.MustCompile(`"(C"|github\.com/|golang\.org/)`)
	dir := testenv.Module(t, "-- go.mod --\nmodule m\ngo 1.26.0\n")
	s := loadIn(t, dir, `linters:
  default: none
  enable: [`+strings.Join(withRules, ", ")+`]
  settings:
    gocritic: {enable-all: true}
    govet: {enable-all: true}
    iface: {enable: [`+strings.Join(rulesOf(t, "iface"), ", ")+`]}
    revive: {enable-all-rules: true}
    staticcheck: {checks: [all]}
`)
	for _, linter := range withRules {
		files, err := filepath.Glob(filepath.Join(root, "pkg", "golinters", linter, "testdata", "*.go"))
		testenv.Check(t, err)
		for _, file := range files {
			text := testenv.ReadFile(t, file)
			for _, match := range expectation.FindAllStringSubmatch(text, -1) {
				code := catalog.CodeOf(&api.Issue{Linter: linter, Text: match[1]})
				testenv.Equal(t, file, explain(t, s, linter+"/"+code).Code, code)
			}
			if name := filepath.Base(file); !needsMore.MatchString(text) {
				testenv.WriteFile(t, filepath.Join(dir, strings.TrimSuffix(name, ".go"), name), text)
			}
		}
	}

	out := testenv.Run(t, dir, testenv.Env(t), "", "check", "--format=json")
	var found report.Report
	testenv.Check(t, json.Unmarshal([]byte(out.Stdout), &found))
	codes := map[string]bool{}
	for _, file := range found.Files {
		for _, d := range file.Diagnostics {
			if code := d.Source + "/" + d.Code; d.Source != api.Typecheck && !codes[code] {
				codes[code] = true
				e := explain(t, s, code)
				if e.Code != d.Code || e.Code == e.Linter || !e.Enabled {
					t.Errorf("%q is explained as %s/%s, enabled: %t", d.Message, e.Linter, e.Code, e.Enabled)
				}
			}
		}
	}
	if t.Logf("%d codes", len(codes)); len(codes) < 50 {
		t.Errorf("too few codes were reported: %s", out.Stderr)
	}
}

func TestEffectiveConfigIsEquivalent(t *testing.T) {
	s := load(t, "linters: {default: fast, disable: [lll], settings: {gocritic: {settings: {hugeParam: {sizeThreshold: 9}}}}}\n"+
		"formatters: {enable: [gofmt]}\nissues: {fix: true}")
	listed, err := s.Linters()
	testenv.Check(t, err)
	testenv.Contains(t, listed.Effective, "sizeThreshold: 9")
	testenv.Equal(t, "mentions fix", strings.Contains(listed.Effective, "fix: true"), false)
	again := load(t, strings.TrimPrefix(listed.Effective, versionLine))
	testenv.Equal(t, "linters", choose(t, again, api.Selection{}).Run, choose(t, s, api.Selection{}).Run)
}
