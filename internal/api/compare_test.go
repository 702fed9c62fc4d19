package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

func TestAdded(t *testing.T) {
	// A finding is written "path|linter|message|its line".
	parse := func(list []string) (findings []api.Finding) {
		for _, text := range list {
			part := strings.Split(text, "|")
			findings = append(findings, api.Finding{Path: part[0], Linter: part[1], Message: part[2], Range: api.Range{StartLine: part[3]}})
		}
		return findings
	}
	for name, c := range map[string]struct{ before, after, want []string }{
		"a quoted line moves":    {[]string{"a|vet|see line 3|x"}, []string{"a|vet|see line 12|y"}, nil},
		"one is gone":            {[]string{"a|l|m|x", "a|l|m|y"}, []string{"a|l|m|y"}, nil},
		"a rule differs":         {[]string{"a|sec|G104|x"}, []string{"a|sec|G304|x"}, []string{"a|sec|G304|x"}},
		"a linter differs":       {[]string{"a|l|m|x"}, []string{"a|k|m|x"}, []string{"a|k|m|x"}},
		"a file differs":         {[]string{"a|l|m|x"}, []string{"b|l|m|x"}, []string{"b|l|m|x"}},
		"one more of a kind":     {[]string{"a|l|m|x"}, []string{"a|l|m|new", "a|l|m|x"}, []string{"a|l|m|new"}},
		"an error's places move": {[]string{"a|typecheck|at a.go:3:5, line 3|x"}, []string{"a|typecheck|at a.go:4:1, line 4|x"}, nil},
		"an error's number":      {[]string{"a|typecheck|index 5|x"}, []string{"a|typecheck|index 7|x"}, []string{"a|typecheck|index 7|x"}},
		"a vet finding's number": {[]string{"a|go vet|arg #1|"}, []string{"a|go vet|arg #2|"}, []string{"a|go vet|arg #2|"}},
		"told by its number":     {[]string{"a|mnd|magic 5|x"}, []string{"a|mnd|magic 7|y", "a|mnd|magic 5|z"}, []string{"a|mnd|magic 7|y"}},
	} {
		same := func(a, b api.Finding) bool { return a.ID() == b.ID() && a.Range == b.Range }
		if got := api.Added(parse(c.before), parse(c.after)); !slices.EqualFunc(got, parse(c.want), same) {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}
