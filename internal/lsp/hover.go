package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// hoverPatience bounds the wait for a check, since some editors show no server's
// hover until all have answered.
const hoverPatience = time.Second

type hover struct {
	Contents protocol.MarkupContent `json:"contents"`
	Range    protocol.Range         `json:"range"`
}

// hover explains the linter named in a //nolint, or the rules that a place breaks.
func (s *server) hover(ctx context.Context, snap *snapshot, params *protocol.HoverParams) (*hover, error) {
	doc, err := snap.document(params.TextDocument.URI)
	if err != nil || doc.kind == otherFile {
		return nil, err
	}
	codes, covered := s.directiveAt(doc, params.Position)
	if codes == nil {
		codes, covered = s.rulesAt(ctx, doc, params.Position)
	}
	var texts []string
	for _, code := range codes {
		explanation, err := s.Service.Explain(ctx, &api.ExplainRequest{Options: s.options(snap), Path: doc.path, Code: code})
		if _, unknown := errors.AsType[*api.UsageError](err); unknown {
			continue
		} else if err != nil {
			return nil, err
		}
		texts = append(texts, describe(explanation))
	}
	if texts == nil {
		return nil, nil
	}
	contents := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(texts, "\n\n---\n\n")}
	if s.client.markdown {
		contents.Kind = protocol.MarkupKindMarkdown
	}
	return &hover{contents, covered}, nil
}

// directiveAt returns the name under a position, if that is in a //nolint's list.
func (s *server) directiveAt(doc *document, at protocol.Position) ([]string, protocol.Range) {
	encoding := s.client.encoding
	offset := encoding.Offset(doc.raw, at)
	for _, comment := range gofile.Skim(doc.raw).Touching(gofile.Span{Start: offset, End: offset}) {
		nolint, _ := gofile.ParseNolint(comment.Text)
		for i, name := range nolint.Names {
			if from, to := comment.Start+name.Start, comment.Start+name.End; from <= offset && offset <= to {
				return nolint.Linters[i : i+1], protocol.Range{Start: encoding.Position(doc.raw, from), End: encoding.Position(doc.raw, to)}
			}
		}
	}
	return nil, protocol.Range{}
}

// rulesAt returns the rules of the findings under a position.
func (s *server) rulesAt(ctx context.Context, doc *document, at protocol.Position) (codes []string, covered protocol.Range) {
	ctx, cancel := context.WithTimeout(ctx, hoverPatience)
	defer cancel()
	v, err := s.await(ctx, doc)
	if err != nil {
		return nil, covered
	}
	for _, d := range v.files[doc.id].diagnostics {
		code := d.Source
		if d.Code != d.Source {
			code += "/" + d.Code
		}
		if d.Source != api.Typecheck && !precedes(at, d.Range.Start) && !precedes(d.Range.End, at) && !slices.Contains(codes, code) {
			codes, covered = append(codes, code), d.Range
		}
	}
	return codes, covered
}

func precedes(a, b protocol.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Character < b.Character
}

func describe(e *api.Explanation) string {
	title := "**" + e.Code + "**"
	if e.Code != e.Linter {
		title += " (" + e.Linter + ")"
	}
	text := title + "\n\n" + strings.TrimSpace(e.Text)
	if e.URL != "" {
		text += fmt.Sprintf("\n\n<%s>", e.URL)
	}
	return text
}
