package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
)

// snapshot is the editor's state at one moment. It is never modified. A change on
// disk also makes a new one, so the same pointer means the same findings.
type snapshot struct {
	documents map[uri.URI]*document
	folders   []string
	settings  settings
}

func (s *server) snapshot() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// update makes a changed copy of the snapshot current, and has everything checked
// again: first of all the directory edited, unless that is empty.
func (s *server) update(edited string, change func(next *snapshot)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.current
	next.documents = maps.Clone(next.documents)
	change(&next)
	s.current = &next
	s.schedule(edited)
	s.announce()
}

// announce acts on a new snapshot or verdict. The caller holds mu.
func (s *server) announce() {
	s.post()
	close(s.changed)
	s.changed = make(chan struct{})
}

// document returns an open document, or the error for a request about another.
func (snap *snapshot) document(id uri.URI) (*document, error) {
	doc := snap.documents[id]
	if doc == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not open", id)
	}
	return doc, nil
}

// documentAt returns the open document whose text stands for a path, or nil. Of
// several, reached through links, that is the one that was changed last.
func (snap *snapshot) documentAt(path string) *document {
	var newest *document
	for _, doc := range snap.documents {
		if doc.path == path && (newest == nil || doc.changed.After(newest.changed)) {
			newest = doc
		}
	}
	return newest
}

// inspection asks about some documents, with every open Go buffer in the overlay.
func (s *server) inspection(snap *snapshot, docs ...*document) api.InspectRequest {
	req := api.InspectRequest{Options: s.options(snap)}
	req.Query.Since = snap.settings.Since
	req.Query.Overlay.Files = map[string][]byte{}
	for _, doc := range snap.documents {
		if doc.kind == goFile {
			req.Query.Overlay.Files[doc.path] = snap.documentAt(doc.path).raw
		}
	}
	for _, doc := range docs {
		req.Paths = append(req.Paths, doc.path)
	}
	slices.Sort(req.Paths)
	req.Paths = slices.Compact(req.Paths)
	return req
}
