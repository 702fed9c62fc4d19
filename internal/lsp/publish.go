package lsp

import (
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// board is what the client should be showing, and what of that it has yet to hear.
// Its keys are canonical URIs.
type board struct {
	shown  map[uri.URI]posting
	unsent map[uri.URI]posting
	asked  map[uri.URI]int // how many pulls wait for each file
	// outdated says that a client that pulls has old diagnostics and is not asking.
	outdated bool
}

func newBoard() board {
	return board{shown: map[uri.URI]posting{}, unsent: map[uri.URI]posting{}, asked: map[uri.URI]int{}}
}

// posting is one file's diagnostics.
type posting struct {
	uri         string
	doc         *document // the version that was checked; nil for a file that no checker has
	diagnostics []diagnostic
}

// post brings the board in line with the verdicts. The caller holds mu.
func (s *server) post() {
	wanted := s.postingsElsewhere()
	for id, doc := range s.current.documents {
		if v := s.currentVerdict(doc.dir()); v != nil {
			wanted[id] = posting{doc.uri, doc, v.files[id].diagnostics}
		} else if old, ok := s.board.shown[id]; ok && doc.kind != otherFile {
			wanted[id] = old // until its check ends
		}
	}
	for id, old := range s.board.shown {
		if _, ok := wanted[id]; !ok {
			s.queue(id, old, posting{uri: old.uri})
		}
	}
	for id, next := range wanted {
		s.queue(id, s.board.shown[id], next)
	}
	s.board.shown = wanted
}

func (s *server) postingsElsewhere() map[uri.URI]posting {
	postings := map[uri.URI]posting{}
	type key struct {
		id      uri.URI
		place   protocol.Range
		message string
	}
	seen := map[key]bool{}
	for _, dir := range slices.Sorted(maps.Keys(s.checkers)) {
		for path, diagnostics := range orZero(s.checkers[dir].verdict).elsewhere {
			id, spelled := uri.File(path), uri.File(path).String()
			if doc := s.current.documentAt(path); doc != nil {
				id, spelled = doc.id, doc.uri
			}
			all := postings[id].diagnostics
			for _, d := range diagnostics { // several directories may be blocked by the same error
				if k := (key{id, d.Range, d.Message}); !seen[k] {
					all, seen[k] = append(all, d), true
				}
			}
			postings[id] = posting{uri: spelled, diagnostics: all}
		}
	}
	return postings
}

func (s *server) queue(id uri.URI, old, next posting) {
	same := reflect.DeepEqual(old.diagnostics, next.diagnostics)
	if same && old.doc == next.doc {
		return
	}
	switch {
	case !s.client.pulls:
		s.board.unsent[id] = next
	case next.doc != nil:
		// A new version is no promise of a pull: Neovim asks only about visible buffers.
		delete(s.board.unsent, id)
		s.board.outdated = s.board.outdated || !same && s.board.asked[id] == 0
	case old.doc == nil || next.diagnostics != nil:
		s.board.unsent[id], s.board.outdated = next, true // it goes along with the next answer
	}
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int32       `json:"version,omitzero"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

// deliver tells the client the board's news. It has its own goroutine, so that a
// client that is slow to read never blocks the handling of what it writes.
func (s *server) deliver() {
	for {
		s.mu.Lock()
		changed, outdated := s.changed, s.board.outdated
		s.board.outdated = false
		s.mu.Unlock()
		if !s.client.pulls {
			for params := s.nextPublication(); params != nil; params = s.nextPublication() {
				s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
			}
		} else if outdated && s.client.refreshes {
			go s.call(protocol.MethodWorkspaceDiagnosticRefresh, nil)
		}
		select {
		case <-s.ctx.Done():
			return
		case <-changed:
		}
	}
}

func (s *server) nextPublication() *publishParams {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, p := range s.board.unsent {
		delete(s.board.unsent, id)
		if p.doc == nil {
			return &publishParams{URI: p.uri, Diagnostics: p.diagnostics}
		}
		if p.doc == s.current.documents[id] { // or it went stale while it waited
			return &publishParams{URI: p.uri, Version: &p.doc.version, Diagnostics: p.diagnostics}
		}
	}
	return nil
}
