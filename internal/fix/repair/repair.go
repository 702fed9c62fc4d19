// Package repair has a model rewrite the declarations whose findings have no fix. A
// proposal counts only if it stays inside its declaration, silences nothing,
// compiles, and removes its findings without adding any.
package repair

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/source"
)

const (
	// MaxQuestions bounds those of one call, each of which a user may have to
	// approve and pay for.
	MaxQuestions = 8
	// maxRepairBytes is the longest declaration that a model is asked to rewrite.
	maxRepairBytes = 16 << 10
)

// Instructions is the system prompt for every Question.
const Instructions = "You repair lint findings in one Go declaration. Reply with the whole repaired declaration, doc comment included, and nothing else. " +
	"Keep its name, its comments and its behaviour, and change as little as you can. Add no other declaration, no import (imports are added for you) and no //nolint or other directive."

// Repairer holds what repairing needs.
type Repairer struct {
	Service api.Service
	// Inspect is that of the fix.Request whose outcome is extended.
	Inspect api.InspectRequest
	// Ask returns the model's replies, and leaves out those that it did not get.
	Ask func(context.Context, []Question) (map[Question]string, error)
	// Describe words a finding for the reason of a rejection.
	Describe func(*api.Finding) string
}

// Question asks a model for one declaration of a file.
type Question struct {
	Path, Prompt string
	MaxTokens    int64
}

// A repair is one declaration that the model is asked to rewrite.
type repair struct {
	path string
	declaration
	findings []api.Finding
}

// A refusal is the reason that a model's proposal is not applied.
type refusal struct{ error }

// Extend adds to an outcome the model's proposals that pass every check. It also
// counts the findings that were left for lack of room under MaxQuestions.
func (x *Repairer) Extend(ctx context.Context, planned *fix.Outcome) (_ *fix.Outcome, unsent int, err error) {
	outcome := *planned
	repairs, unsent := x.repairs(&outcome)
	var questions []Question
	for _, r := range repairs {
		questions = append(questions, r.question())
	}
	replies, err := x.Ask(ctx, questions)
	if err != nil {
		return nil, 0, err
	}
	for i, r := range repairs {
		var err error = refusal{errors.New("the client sent none")}
		if reply, ok := replies[questions[i]]; ok {
			err = x.try(ctx, &outcome, &r, reply)
		}
		if _, refused := errors.AsType[refusal](err); refused {
			for _, finding := range r.findings {
				outcome.Rejected = append(outcome.Rejected, fix.Rejection{Finding: finding, Reason: "the model's proposal was refused: " + err.Error()})
			}
		} else if err != nil {
			return nil, 0, err
		}
	}
	outcome.Remaining, err = x.Service.Inspect(ctx, x.after(outcome.Changes), nil)
	return &outcome, unsent, err
}

// repairs groups the findings that have no fix by declaration, and rejects those
// that cannot be sent.
func (x *Repairer) repairs(outcome *fix.Outcome) (repairs []repair, unsent int) {
	parsed, broken := map[string][]declaration{}, map[string]bool{}
	for _, finding := range outcome.Remaining.Findings { // compile errors come first
		if finding.Linter == api.Typecheck {
			broken[filepath.Dir(finding.Path)] = true
		}
		if finding.Linter == api.Typecheck || finding.Grade() != api.NoFix || finding.MaybeOld || finding.Tag == api.TagFormatting {
			continue
		}
		if _, ok := parsed[finding.Path]; !ok {
			parsed[finding.Path] = x.declarations(outcome, finding.Path)
		}
		i := slices.IndexFunc(parsed[finding.Path], func(d declaration) bool { return d.firstLine <= finding.At.Line && finding.At.Line <= d.lastLine })
		reason := ""
		switch {
		case broken[filepath.Dir(finding.Path)]:
			reason = "its package does not compile"
		case i < 0 || parsed[finding.Path][i].names == "import":
			reason = "it lies in no declaration"
		case len(parsed[finding.Path][i].text) > maxRepairBytes:
			reason = "its declaration is too long"
		}
		if reason != "" {
			outcome.Rejected = append(outcome.Rejected, fix.Rejection{Finding: finding, Reason: "the model was not asked: " + reason})
			continue
		}
		d := parsed[finding.Path][i]
		switch last := len(repairs) - 1; {
		case last >= 0 && repairs[last].path == finding.Path && repairs[last].Start == d.Start:
			repairs[last].findings = append(repairs[last].findings, finding)
		case len(repairs) < MaxQuestions:
			repairs = append(repairs, repair{path: finding.Path, declaration: d, findings: []api.Finding{finding}})
		default:
			unsent++
		}
	}
	return repairs, unsent
}

// declarations returns those of a file as an outcome leaves it, or none if it is
// unreadable or not Go.
func (x *Repairer) declarations(outcome *fix.Outcome, path string) []declaration {
	text, ok := x.after(outcome.Changes).Query.Overlay.Files[path]
	if !ok {
		text, _ = source.ReadFile(path)
	}
	declarations, _, _ := parseDeclarations(string(source.Normalize(text)))
	return declarations
}

// after returns the call's inspection as it is once some changes are made.
func (x *Repairer) after(changes []fix.Change) *api.InspectRequest {
	req := x.Inspect
	req.Query.Overlay.Files = map[string][]byte{}
	maps.Copy(req.Query.Overlay.Files, x.Inspect.Query.Overlay.Files)
	for _, change := range changes {
		req.Query.Overlay.Files[change.Path] = change.New
	}
	return &req
}

func (r *repair) question() Question {
	var text strings.Builder
	text.WriteString("Findings, by line of the declaration:\n")
	for _, finding := range r.findings {
		fmt.Fprintf(&text, "- line %d: %s (%s)\n", finding.At.Line-r.firstLine+1, finding.Message, finding.Linter)
	}
	fmt.Fprintf(&text, "\n```go\n%s\n```", r.text)
	return Question{Path: r.path, Prompt: text.String(), MaxTokens: int64(len(r.text)) + 500} // a token is at least a byte
}

// try adds the model's proposal to an outcome, or returns a refusal.
func (x *Repairer) try(ctx context.Context, outcome *fix.Outcome, r *repair, reply string) error {
	replacement, err := r.replacement(reply)
	if err != nil {
		return refusal{err}
	}
	// Earlier repairs have moved the declaration.
	current := x.declarations(outcome, r.path)
	i := slices.IndexFunc(current, func(d declaration) bool { return d.text == r.text })
	if i < 0 {
		return refusal{errors.New("the declaration has changed")}
	}
	proposal := api.Fix{
		Message: "the model's repair", Grade: api.Unsafe,
		Edits: []api.Edit{{Path: r.path, Start: current[i].Start, End: current[i].End, Text: replacement}},
	}

	req := &fix.Request{Inspect: *widen(x.after(outcome.Changes), r.path), Named: x.Inspect.Paths}
	before, err := x.Service.Inspect(ctx, &req.Inspect, nil)
	if err != nil {
		return err
	}
	tried, err := fix.Try(ctx, x.Service, req, &r.findings[0], proposal)
	if err != nil {
		return err
	}
	if len(tried.Rejected) > 0 {
		return refusal{errors.New(tried.Rejected[0].Reason)}
	}
	if err := x.compare(before, tried.Remaining, r.findings); err != nil {
		return refusal{err}
	}
	outcome.Changes = fix.Compose(outcome.Changes, tried.Changes)
	for _, finding := range r.findings {
		outcome.Applied = append(outcome.Applied, fix.Applied{Finding: finding, Fix: proposal})
	}
	return nil
}

// widen turns a call's request into the one that judges a repair: the file's whole
// package, on all its lines, with the config's linters as well as the call's.
func widen(req *api.InspectRequest, path string) *api.InspectRequest {
	req.Paths, req.Recursive, req.Query.IgnoreNew = []string{path}, false, true
	if dir := filepath.Dir(path); env.Exists(dir) {
		req.Paths = append(req.Paths, dir)
	}
	req.Query.Selection = api.Selection{Enable: slices.Concat(req.Query.Selection.Enable, req.Query.Selection.EnableOnly)}
	return req
}

// compare checks that a repair removed its findings and added none.
func (x *Repairer) compare(before, after *api.Result, repaired []api.Finding) error {
	for _, skip := range after.Skipped {
		if skip.Kind == api.Blocked || skip.Kind == api.Failed && len(after.Skipped) > len(before.Skipped) {
			return fmt.Errorf("it could not be checked: %s", skip.Reason)
		}
	}
	others := api.Added(repaired, before.Findings)
	added := api.Added(others, after.Findings)
	if len(added) == 0 {
		return nil
	}
	if unrelated := api.Added(repaired, added); len(unrelated) > 0 {
		return fmt.Errorf("it adds a finding: %s", x.Describe(&unrelated[0]))
	}
	return fmt.Errorf("it does not remove the finding: %s (%s)", added[0].Message, added[0].Linter)
}
