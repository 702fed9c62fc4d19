// Package suggest proposes a golangci-lint config that fits a codebase.
package suggest

import (
	"context"
	"errors"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
)

// Suggestion is a proposed config and the counts behind it.
type Suggestion struct {
	// Text is a commented v2 config in YAML.
	Text string
	// Base is the config file that Text builds on, or empty.
	Base string
	// Uncounted holds only the notices, and the skips of what could not be counted.
	Uncounted *api.Result
}

// Config runs every current linter on path and below, and proposes a config. It
// writes nothing. The progress function may be nil.
func Config(ctx context.Context, svc api.Service, options api.Options, path string, progress func(api.Progress)) (*Suggestion, error) {
	catalog, err := svc.Linters(ctx, &api.CatalogRequest{Options: options, Path: path})
	if err != nil {
		return nil, err
	}
	base, err := parseDraft(catalog.Source)
	if err != nil {
		return nil, err
	}
	// The proposal is one config, so nested ones must not shape its counts.
	options.Config, options.NoConfig = catalog.Config, catalog.Config == ""
	s := &survey{svc: svc, progress: progress, request: api.InspectRequest{Options: options, Paths: []string{path}, Recursive: true}}
	s.request.Query.IgnoreNew = true
	disabled := listAt(base.root(), "linters", "disable")
	for _, linter := range catalog.Linters {
		if linter.Enabled || !linter.Deprecated {
			s.entries = append(s.entries, &entry{Linter: linter, declined: slices.Contains(disabled, linter.Name)})
		}
	}
	result, err := s.run(ctx)
	if err != nil {
		return nil, err
	}

	suggestion := &Suggestion{Base: catalog.Config, Uncounted: &api.Result{Skipped: result.Skipped, Notices: result.Notices}}
	suggestion.Text, err = base.propose(s.entries)
	return suggestion, err
}

// survey finds out where each linter stands with the code.
type survey struct {
	svc      api.Service
	progress func(api.Progress)
	request  api.InspectRequest
	entries  []*entry // by name
}

func (s *survey) run(ctx context.Context) (*api.Result, error) {
	everything := func(*entry) bool { return true }
	result, err := s.count(ctx, s.names(everything), everything)
	if err != nil {
		return nil, err
	}
	if len(result.Files) == 0 {
		reason := "there is no Go code in " + s.request.Paths[0]
		if len(result.Skipped) > 0 {
			reason = "nothing could be checked: " + result.Skipped[0].Reason
		}
		return nil, errors.New(reason)
	}
	if err := s.tryFixes(ctx); err != nil {
		return nil, err
	}
	// Which directives are unused depends on which other linters are on.
	isNolintlint := func(e *entry) bool { return e.Name == "nolintlint" }
	if _, err := s.count(ctx, append(s.names((*entry).added), "nolintlint"), isNolintlint); err != nil {
		return nil, err
	}
	return result, nil
}

func (s *survey) names(pick func(*entry) bool) (names []string) {
	for _, e := range s.entries {
		if pick(e) {
			names = append(names, e.Name)
		}
	}
	return names
}

// count inspects the code with more linters on, and updates the picked entries.
func (s *survey) count(ctx context.Context, enable []string, pick func(*entry) bool) (*api.Result, error) {
	request := s.request
	request.Query.Selection.Enable = enable
	result, err := s.svc.Inspect(ctx, &request, s.progress)
	if err != nil {
		return nil, err
	}
	for _, e := range s.entries {
		if pick(e) {
			e.counted = ranEverywhere(result, e.Name)
			e.findings, e.safe = tally(result, e.Name)
			e.curable = e.findings > 0 && e.safe == e.findings
		}
	}
	return result, nil
}

// tryFixes plans the safe fixes of the linters that are to be added for them,
// and withdraws each linter that would still have findings.
func (s *survey) tryFixes(ctx context.Context) error {
	isHopeful := func(e *entry) bool { return e.verdict() == curable && e.Name != "nolintlint" }
	hopeful := s.names(isHopeful)
	if len(hopeful) == 0 {
		return nil
	}
	request := &fix.Request{Inspect: s.request, Progress: s.progress}
	request.Inspect.Query.Selection.EnableOnly = hopeful
	outcome, err := fix.Plan(ctx, s.svc, request)
	if err != nil {
		return err
	}
	for _, e := range s.entries {
		if left, _ := tally(outcome.Remaining, e.Name); left > 0 && isHopeful(e) {
			e.curable = false
		}
	}
	return nil
}

func tally(result *api.Result, linter string) (findings, safe int) {
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Linter == linter {
			findings++
			if f.Grade() == api.Safe {
				safe++
			}
		}
	}
	return findings, safe
}

func ranEverywhere(result *api.Result, linter string) bool {
	return !slices.ContainsFunc(result.Skipped, func(skip api.Skip) bool {
		return skip.Kind != api.Excluded && skip.Concerns(linter)
	})
}
