package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

const (
	// maxRepairs bounds one call's sampling requests, each of which a user may
	// have to approve and pay for.
	maxRepairs = 8
	// maxRepairBytes is the longest declaration that a model is asked to rewrite.
	maxRepairBytes = 16 << 10
)

const repairInstructions = "You repair lint findings in one Go declaration. Reply with the whole repaired declaration, doc comment included, and nothing else. " +
	"Keep its name, its comments and its behaviour, and change as little as you can. Add no other declaration, no import (imports are added for you) and no //nolint or other directive."

// A repair is one declaration that the client's model is asked to rewrite.
type repair struct {
	path string
	declaration
	findings []api.Finding
}

// A refusal is the reason that a model's proposal is not applied.
type refusal struct{ error }

// repair extends an outcome with the proposals of the client's model that pass
// every check.
func (f *fixing) repair(ctx context.Context, planned *fix.Outcome) (*fix.Outcome, error) {
	outcome := *planned
	repairs := f.repairs(&outcome)
	questions := mcp.InputRequestMap{}
	for _, r := range repairs {
		questions[r.key()] = &mcp.CreateMessageWithToolsParams{
			SystemPrompt: repairInstructions,
			MaxTokens:    int64(len(r.text)) + 500, // a token is at least a byte
			Messages:     []*mcp.SamplingMessageV2{{Role: "user", Content: []mcp.Content{&mcp.TextContent{Text: r.prompt()}}}},
		}
	}
	if err := f.call.ask(ctx, questions); err != nil {
		return nil, err
	}
	for _, r := range repairs {
		err := f.try(ctx, &outcome, &r)
		if _, refused := errors.AsType[refusal](err); refused {
			outcome.Rejected = append(outcome.Rejected, rejections(r.findings, "the model's proposal was refused: "+err.Error())...)
		} else if err != nil {
			return nil, err
		}
	}
	var err error
	outcome.Remaining, err = f.service.Inspect(ctx, f.after(outcome.Changes), nil)
	return &outcome, err
}

// repairs groups the findings that have no fix by declaration, and rejects those
// that cannot be sent.
func (f *fixing) repairs(outcome *fix.Outcome) []repair {
	var (
		repairs []repair
		parsed  = map[string][]declaration{}
		broken  = map[string]bool{}
		unsent  int
	)
	for _, finding := range outcome.Remaining.Findings { // compile errors come first
		if finding.Linter == api.Typecheck {
			broken[filepath.Dir(finding.Path)] = true
		}
		if finding.Linter == api.Typecheck || finding.Grade() != api.NoFix || finding.MaybeOld || finding.Tag == api.TagFormatting {
			continue
		}
		if _, ok := parsed[finding.Path]; !ok {
			parsed[finding.Path] = f.declarations(outcome, finding.Path)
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
		case len(repairs) < maxRepairs:
			repairs = append(repairs, repair{path: finding.Path, declaration: d, findings: []api.Finding{finding}})
		default:
			unsent++
		}
	}
	if unsent > 0 {
		f.notices = append(f.notices, fmt.Sprintf("assist takes %d declarations a call, and left %s: name their files in another", maxRepairs, report.Count(unsent, "finding")))
	}
	return repairs
}

// declarations returns those of a file as an outcome leaves it, or none if it is
// unreadable or not Go.
func (f *fixing) declarations(outcome *fix.Outcome, path string) []declaration {
	text, ok := f.after(outcome.Changes).Query.Overlay.Files[path]
	if !ok {
		text, _ = source.ReadFile(path)
	}
	declarations, _, _ := parseDeclarations(string(source.Normalize(text)))
	return declarations
}

// after returns the call's inspection as it is once some changes are made.
func (f *fixing) after(changes []fix.Change) *api.InspectRequest {
	req := f.request.Inspect
	req.Query.Overlay.Files = map[string][]byte{}
	maps.Copy(req.Query.Overlay.Files, f.request.Inspect.Query.Overlay.Files)
	for _, change := range changes {
		req.Query.Overlay.Files[change.Path] = change.New
	}
	return &req
}

func (r *repair) key() string { return questionKey("repair", r.path+r.prompt()) }

func (r *repair) prompt() string {
	var text strings.Builder
	text.WriteString("Findings, by line of the declaration:\n")
	for _, finding := range r.findings {
		fmt.Fprintf(&text, "- line %d: %s (%s)\n", finding.At.Line-r.firstLine+1, finding.Message, finding.Linter)
	}
	fmt.Fprintf(&text, "\n```go\n%s\n```", r.text)
	return text.String()
}

// try adds the model's proposal to an outcome, or returns a refusal.
func (f *fixing) try(ctx context.Context, outcome *fix.Outcome, r *repair) error {
	reply, ok := f.call.answers[r.key()].(*mcp.CreateMessageWithToolsResult)
	if !ok {
		return refusal{errors.New("the client sent none")}
	}
	var text strings.Builder
	for _, content := range reply.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	replacement, err := r.replacement(text.String())
	if err != nil {
		return refusal{err}
	}
	// Earlier repairs have moved the declaration.
	current := f.declarations(outcome, r.path)
	i := slices.IndexFunc(current, func(d declaration) bool { return d.text == r.text })
	if i < 0 {
		return refusal{errors.New("the declaration has changed")}
	}
	proposal := api.Fix{
		Message: "the model's repair", Grade: api.Unsafe,
		Edits: []api.Edit{{Path: r.path, Start: current[i].Start, End: current[i].End, Text: replacement}},
	}

	req := &fix.Request{Inspect: *widen(f.after(outcome.Changes), r.path), Named: f.request.Inspect.Paths}
	before, err := f.service.Inspect(ctx, &req.Inspect, nil)
	if err != nil {
		return err
	}
	tried, err := fix.Try(ctx, f.service, req, &r.findings[0], proposal)
	if err != nil {
		return err
	}
	if len(tried.Rejected) > 0 {
		return refusal{errors.New(tried.Rejected[0].Reason)}
	}
	if err := f.compare(before, tried.Remaining, r.findings); err != nil {
		return refusal{err}
	}
	outcome.Changes = compose(outcome.Changes, tried.Changes)
	for _, finding := range r.findings {
		outcome.Applied = append(outcome.Applied, fix.Applied{Finding: finding, Fix: proposal})
	}
	return nil
}

// widen turns a call's request into the one that judges a repair: the file's whole
// package, on all its lines, with the config's linters as well as the call's.
func widen(req *api.InspectRequest, path string) *api.InspectRequest {
	req.Paths, req.Recursive, req.Query.IgnoreNew = []string{path}, false, true
	if dir := filepath.Dir(path); exists(dir) {
		req.Paths = append(req.Paths, dir)
	}
	req.Query.Selection = api.Selection{Enable: slices.Concat(req.Query.Selection.Enable, req.Query.Selection.EnableOnly)}
	return req
}

// compare checks that a repair removed its findings and added none.
func (f *fixing) compare(before, after *api.Result, repaired []api.Finding) error {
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
		return fmt.Errorf("it adds a finding: %s", report.Line(&unrelated[0], f.dir))
	}
	return fmt.Errorf("it does not remove the finding: %s (%s)", added[0].Message, added[0].Linter)
}

func rejections(findings []api.Finding, reason string) []fix.Rejection {
	list := make([]fix.Rejection, len(findings))
	for i, finding := range findings {
		list[i] = fix.Rejection{Finding: finding, Reason: reason}
	}
	return list
}
