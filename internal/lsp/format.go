package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

func (s *server) format(ctx context.Context, snap *snapshot, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	doc, err := snap.document(params.TextDocument.URI)
	if err != nil || doc.kind != goFile || fix.InNodeModules(doc.path) {
		return nil, err
	}
	text := source.Normalize(doc.raw)
	if gofile.Skim(text).Err != nil {
		return nil, nil // the diagnostics say why, and an error would interrupt each save
	}
	formatted, err := s.Service.Format(ctx, &api.FormatRequest{Options: s.options(snap), Path: doc.path, Text: text})
	if err != nil {
		return nil, err
	}
	for _, reason := range slices.Compact(slices.Sorted(maps.Values(formatted.Unmet))) {
		s.tell(message{protocol.MessageTypeInfo, "not formatted in full: " + reason})
	}
	// These edits carry no version, so the client cannot tell if they are late.
	if now := s.snapshot().documents[doc.id]; now == nil || now.version != doc.version {
		return nil, protocol.ErrContentModified
	}
	return textEdits(doc.raw, formatted.Text, s.client.encoding), nil
}
