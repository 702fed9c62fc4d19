package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/report"
)

const kindFixAll = protocol.CodeActionKindSourceFixAll + ".hotlint"

type codeAction struct {
	Title       string                  `json:"title"`
	Kind        protocol.CodeActionKind `json:"kind"`
	Diagnostics []diagnostic            `json:"diagnostics,omitempty"`
	IsPreferred bool                    `json:"isPreferred,omitzero"`
	Edit        *workspaceEdit          `json:"edit,omitzero"`
	Data        recipe                  `json:"data"`
}

// recipe says how to make an action's edit. The client holds it until the user
// picks the action, so the server remembers nothing.
type recipe struct {
	Document uri.URI       `json:"document"`
	Version  int32         `json:"version"`
	Do       deed          `json:"do"`
	Finding  api.FindingID `json:"finding,omitzero"`
	Fix      int           `json:"fix,omitzero"` // which of the finding's alternatives
}

func (r *recipe) isAbout(f api.Finding) bool { return f.ID() == r.Finding }

type deed string

const (
	fixOne deed = "fix"
	fixAll deed = "fixAll"
	ignore deed = "ignore"
)

// refusal is why an action's edit is not to be made.
type refusal string

func (r refusal) Error() string { return string(r) }

// codeActions verifies each edit at once only for a client that cannot ask for it
// later, since editors ask for actions whenever the cursor moves.
func (s *server) codeActions(ctx context.Context, snap *snapshot, params *protocol.CodeActionParams) ([]codeAction, error) {
	doc, err := snap.document(params.TextDocument.URI)
	if err != nil || doc.kind != goFile {
		return nil, err
	}
	only := params.Context.Only
	if !wants(only, protocol.CodeActionKindQuickFix) && !wants(only, kindFixAll) {
		return nil, nil // and at once: this may be another server's action on save
	}
	v, err := s.await(ctx, doc)
	if err != nil {
		return nil, err
	}
	var actions []codeAction
	for _, action := range offers(doc, v.files[doc.id], params.Range) {
		if !wants(only, action.Kind) {
			continue
		}
		// A request for fix-all by name is a save, which will want the edit.
		if !s.client.resolves || action.Kind == kindFixAll && len(only) > 0 {
			action.Edit, err = s.carryOut(ctx, v, doc, action.Data)
			if _, refused := errors.AsType[refusal](err); refused {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return wanted == "" || strings.HasPrefix(string(kind+"."), string(wanted+"."))
	})
}

// offers lists the actions for the findings on some lines, without their edits:
// fixes, then ways to ignore, then fix-all.
func offers(doc *document, file fileVerdict, lines protocol.Range) []codeAction {
	var fixes, ignores, all []codeAction
	for i := range file.findings {
		f, d := &file.findings[i], file.diagnostics[i:i+1]
		if f.Grade() == api.Safe {
			all = []codeAction{{Title: "Fix all that hotlint can fix safely", Kind: kindFixAll, Data: recipe{Document: doc.id, Version: doc.version, Do: fixAll}}}
		}
		if d[0].Range.End.Line < lines.Start.Line || d[0].Range.Start.Line > lines.End.Line {
			continue
		}
		action := codeAction{Kind: protocol.CodeActionKindQuickFix, Diagnostics: d, Data: recipe{Document: doc.id, Version: doc.version, Finding: f.ID()}}
		if canIgnore(f) && !slices.ContainsFunc(ignores, func(other codeAction) bool {
			return other.Data.Finding.Linter == f.Linter && other.Data.Finding.At.Line == f.At.Line
		}) {
			action.Title, action.Data.Do = fmt.Sprintf("Ignore %s on this line", f.Linter), ignore
			ignores = append(ignores, action)
		}
		preferred := slices.IndexFunc(f.Fixes, func(alternative api.Fix) bool { return alternative.Grade == api.Safe })
		for n, alternative := range f.Fixes {
			if alternative.Flaw != "" {
				continue
			}
			action.Title, action.IsPreferred, action.Data.Do, action.Data.Fix = fixTitle(f, alternative), n == preferred, fixOne, n
			fixes = append(fixes, action)
		}
	}
	return slices.Concat(fixes, ignores, all)
}

func fixTitle(f *api.Finding, alternative api.Fix) string {
	title, _, _ := strings.Cut(cmp.Or(alternative.Message, "Fix: "+f.Message), "\n")
	if alternative.Grade != api.Safe {
		return fmt.Sprintf("%s (%s, unsafe)", title, f.Linter)
	}
	return fmt.Sprintf("%s (%s)", title, f.Linter)
}

func (s *server) resolveCodeAction(ctx context.Context, snap *snapshot, action *codeAction) (*codeAction, error) {
	doc, err := snap.document(action.Data.Document)
	if err != nil {
		return nil, err
	}
	if doc.version != action.Data.Version || doc.kind != goFile {
		return nil, protocol.ErrContentModified
	}
	v, err := s.await(ctx, doc)
	if err != nil {
		return nil, err
	}
	action.Edit, err = s.carryOut(ctx, v, doc, action.Data)
	return action, err
}

// carryOut has the fixer make and verify an action's edit.
func (s *server) carryOut(ctx context.Context, v *verdict, doc *document, r recipe) (*workspaceEdit, error) {
	if v.snapshot.documentAt(doc.path).id != doc.id {
		return nil, refusal("another buffer has newer text for this file")
	}
	req := &fix.Request{Inspect: s.inspection(v.snapshot, doc)}
	findings := v.files[doc.id].findings
	index := slices.IndexFunc(findings, r.isAbout)
	var outcome *fix.Outcome
	var err error
	switch {
	case r.Do == fixAll:
		outcome, err = fix.Plan(ctx, s.Service, req)
	case index < 0:
		err = protocol.ErrContentModified
	case r.Do == ignore && canIgnore(&findings[index]):
		outcome, err = s.ignoreOnLine(ctx, req, doc, findings, &findings[index])
	case r.Do == fixOne && r.Fix >= 0 && r.Fix < len(findings[index].Fixes):
		outcome, err = s.fixOne(ctx, req, doc, r)
	default:
		err = jsonrpc2.NewError(jsonrpc2.InvalidParams, "this is not an action that hotlint offered")
	}
	switch {
	case err != nil:
		return nil, err
	case len(outcome.Changes) > 0:
		return s.workspaceEdit(v.snapshot, outcome.Changes), nil
	case len(outcome.Rejected) > 0:
		return nil, refusal("hotlint did not apply this: " + report.Shorten(s.root(v.snapshot), outcome.Rejected[0].Reason))
	default:
		return nil, refusal("hotlint found nothing to change")
	}
}

// fixOne tries one fix. It looks the finding up again as the fixer would, since
// the published one may have come from another machine's cache.
func (s *server) fixOne(ctx context.Context, req *fix.Request, doc *document, r recipe) (*fix.Outcome, error) {
	req.Inspect.Query.Survey = true
	result, err := s.Service.Inspect(ctx, &req.Inspect, nil)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(result.Findings, r.isAbout)
	if index < 0 || r.Fix >= len(result.Findings[index].Fixes) {
		return nil, refusal("hotlint does not find this when it checks again")
	}
	finding := &result.Findings[index]
	for _, edit := range finding.Fixes[r.Fix].Edits { // it may reach other files of the package, but no further
		if filepath.Dir(edit.Path) == doc.dir() && !slices.Contains(req.Inspect.Paths, edit.Path) {
			req.Inspect.Paths = append(req.Inspect.Paths, edit.Path)
		}
	}
	req.Inspect.Query.CompileOnly = true
	return fix.Try(ctx, s.Service, req, finding, finding.Fixes[r.Fix])
}
