package filter

import (
	"context"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/cover"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/catalog"
)

// findings gives the issues that passed the filters their ranges, codes and tags.
func (f *Filter) findings(ctx context.Context, file File, issues []api.Issue) ([]api.Finding, error) {
	textOf := cover.Texts(func(path string) []byte {
		if path == file.Path {
			return file.Text
		}
		return file.Other(path)
	})
	text := textOf(file.Path)
	var findings []api.Finding
	formatted := map[string]int{} // where in findings each formatter's one finding is
	for i := range issues {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		issue := &issues[i]
		finding := api.Finding{
			Path:     file.Path,
			At:       api.Position{Line: max(issue.Line, 1), Column: max(issue.Column, 1)},
			Range:    text.Issue(issue),
			Linter:   issue.Linter,
			Code:     catalog.CodeOf(issue),
			Message:  issue.Text,
			Severity: issue.Severity,
			Related:  coverRelated(textOf, issue.Related),
			Fixes:    slices.Clone(issue.Fixes),
			Stock: api.Stock{
				NoColumn: issue.Column == 0, NoOffset: issue.Offset == 0, LineTo: issue.LineTo,
				ExpectNoLint: issue.ExpectNoLint, ExpectedNoLintLinter: issue.ExpectedNoLintLinter,
			},
		}
		finding.URL = f.catalog.URL(finding.Linter, finding.Code, issue.URL)
		finding.Tag = tagOf(&finding)
		if finding.Tag == api.TagFormatting {
			if first, ok := formatted[issue.Linter]; ok {
				findings[first].Also = append(findings[first].Also, finding.Range)
				continue
			}
			formatted[issue.Linter] = len(findings)
			finding.Stock.Formatting = finding.Fixes
			finding.Fixes = []api.Fix{{Message: "Format with " + issue.Linter, Grade: api.Safe}}
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func coverRelated(textOf func(path string) *cover.Text, related []api.Related) []api.Related {
	related = slices.Clone(related)
	for i, place := range related {
		related[i].Range = textOf(place.Path).Expression(place.Range.Start, place.Range.End)
	}
	return related
}

func tagOf(f *api.Finding) api.Tag {
	if golangci.IsFormatter(f.Linter) {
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
