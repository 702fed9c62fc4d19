package golangci

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/goformatters"

	"github.com/hotlint/hotlint/internal/api"
)

// findings gives the issues that passed the filters their ranges, codes and tags.
func (s *Setup) findings(ctx context.Context, f File, issues []api.Issue) ([]api.Finding, error) {
	layoutOf := Layouts(f.textOf)
	text := layoutOf(f.Path)
	var findings []api.Finding
	formatted := map[string]int{} // where in findings each formatter's one finding is
	for i := range issues {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		issue := &issues[i]
		finding := api.Finding{
			Path:     f.Path,
			At:       api.Position{Line: max(issue.Line, 1), Column: max(issue.Column, 1)},
			Range:    text.coverIssue(issue),
			Linter:   issue.Linter,
			Code:     codeOf(issue),
			Message:  issue.Text,
			Severity: issue.Severity,
			Related:  coverRelated(layoutOf, issue.Related),
			Fixes:    slices.Clone(issue.Fixes),
		}
		finding.URL = s.url(finding.Linter, finding.Code)
		finding.Tag = tagOf(&finding)
		if finding.Tag == api.TagFormatting {
			if first, ok := formatted[issue.Linter]; ok {
				findings[first].Also = append(findings[first].Also, finding.Range)
				continue
			}
			formatted[issue.Linter] = len(findings)
			finding.Fixes = []api.Fix{{Message: "Format with " + issue.Linter, Grade: api.Safe}}
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func coverRelated(layoutOf func(path string) *Layout, related []api.Related) []api.Related {
	related = slices.Clone(related)
	for i, place := range related {
		related[i].Range = layoutOf(place.Path).cover(place.Range.Start, place.Range.End, wholeExpression)
	}
	return related
}

// rulePrefix matches the rule's name at the start of a message.
var rulePrefix = regexp.MustCompile(`^([A-Za-z][\w-]*): `)

// codeOf returns the rule behind an issue, or the linter if it has no rules.
func codeOf(issue *api.Issue) string {
	if ruleSources[issue.Linter] != nil {
		if match := rulePrefix.FindStringSubmatch(issue.Text); match != nil {
			return match[1]
		}
	}
	return issue.Linter
}

func tagOf(f *api.Finding) api.Tag {
	if goformatters.IsFormatter(f.Linter) {
		return api.TagFormatting
	}
	switch f.Linter + "/" + f.Code {
	case "unused/unused", "ineffassign/ineffassign", "wastedassign/wastedassign",
		"staticcheck/SA4006", "govet/unreachable", "govet/unusedwrite", "iface/unused", "iface/unusedmethod",
		"revive/unused-parameter", "revive/unused-receiver", "revive/unreachable-code":
		return api.TagUnusedCode
	case "unparam/unparam":
		if strings.HasSuffix(f.Message, " is unused") {
			return api.TagUnusedCode
		}
	case "staticcheck/SA1019":
		return api.TagDeprecated
	}
	return ""
}
