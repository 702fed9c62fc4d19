package suggest

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

func propose(t *testing.T, base string, entries ...*entry) string {
	t.Helper()
	d, err := parseDraft(base)
	testenv.Check(t, err)
	text, err := d.propose(entries)
	testenv.Check(t, err)
	return text
}

func TestProposalKeepsTheBase(t *testing.T) {
	const before = `# Ask before changing this.
version: "2"

linters:
  default: none

  # The ones we agreed on.
  enable:
    - lll # for reviews
`
	const after = `
  settings:
    lll: &wide
      line-length: 140
    other:
      <<: *wide
    gocritic:
      settings: {hugeParam: {sizeThreshold: 9}}

# The end.
`
	entries := []*entry{
		{Linter: api.Linter{Name: "bodyclose"}, counted: true, findings: 1},
		{Linter: api.Linter{Name: "depguard"}, counted: true},
		{Linter: api.Linter{Name: "dupl"}, counted: true},
		{Linter: api.Linter{Name: "godot"}, counted: true, findings: 2, safe: 2, curable: true},
		{Linter: api.Linter{Name: "gosec"}},
		{Linter: api.Linter{Name: "lll", Enabled: true}, counted: true, findings: 3},
		{Linter: api.Linter{Name: "misspell"}, counted: true, findings: 9, safe: 4},
		{Linter: api.Linter{Name: "mnd"}, counted: true, findings: 5},
		{Linter: api.Linter{Name: "nilerr"}, counted: true, declined: true},
	}
	want := before + `    # These find bugs.
    - bodyclose # 1 finding
    # The code passes these already.
    - dupl
    # ` + titles[curable] + `
    - godot # 2 findings
` + after + "\n" + appendixTitle + `#
# On already:
#   lll: 3 findings
#
# Left off, fewest findings first. With --since REV, hotlint check holds only new code to them:
#   mnd: 5 findings
#   misspell: 9 findings, 4 with a safe fix
#
# ` + titles[needsSettings] + `
#   depguard: 0 findings
#
# Turned off by this config:
#   nilerr: 0 findings
#
# ` + titles[uncounted] + `
#   gosec
`
	got := propose(t, before+after, entries...)
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if again := propose(t, got, entries[1], entries[4]); strings.Count(again, appendixTitle) != 1 || strings.Contains(again, "mnd") {
		t.Errorf("the old counts remain:\n%s", again)
	}
}

func TestProposalExtendsAnyList(t *testing.T) {
	for base, want := range map[string]string{
		"":                                         "dupl",
		"linters:\n":                               "dupl",
		"linters:\n  enable:\n":                    "dupl",
		"linters:\n  enable: [] # mine\n":          "dupl",
		"linters:\n  enable: [lll] # mine\n":       "lll dupl",
		"Linters: {Enable: 'lll,mnd'} # mine\n":    "lll mnd dupl",
		"x: &x [lll]\nlinters:\n  enable: *x\n":    "lll dupl",
		"x: &x {enable: [lll]}\nlinters: *x\n":     "lll dupl",
		"x: &x {enable: [lll]}\nlinters: {<<: *x}": "lll dupl",
	} {
		text := propose(t, "version: '2'\n"+base, &entry{Linter: api.Linter{Name: "dupl"}, counted: true})
		d, err := parseDraft(text)
		testenv.Check(t, err)
		if !slices.Equal(listAt(d.root(), "linters", "enable"), strings.Fields(want)) || strings.Contains(base, "# mine") != strings.Contains(text, "# mine") {
			t.Errorf("%q became:\n%s", base, text)
		}
	}
}

func TestProposalLeavesAliasesAsTheyWere(t *testing.T) {
	for _, base := range []string{
		"linters:\n  enable: &x [lll]\nother:\n  enable: *x # mine\n",
		"linters:\n  enable: &x\n    - lll # wide\nother:\n  enable: *x\n",
		"linters:\n  enable: &x lll\nother:\n  enable: *x\n",
		"linters: &x\n  enable: [lll]\nother: *x\n",
		"linters: &x\n  enable: &y [lll]\nother:\n  <<: *x\n  more: *y\n",
	} {
		text := propose(t, "version: '2'\n"+base, &entry{Linter: api.Linter{Name: "dupl"}, counted: true})
		d, err := parseDraft(text)
		testenv.Check(t, err)
		if !slices.Equal(listAt(d.root(), "linters", "enable"), []string{"lll", "dupl"}) ||
			!slices.Equal(listAt(d.root(), "other", "enable"), []string{"lll"}) || strings.Count(base, "# mine") != strings.Count(text, "# mine") {
			t.Errorf("%q became:\n%s", base, text)
		}
	}
}
