package mcpserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// The oldest cursors are forgotten beyond these. A finding takes about 500 bytes.
const (
	maxCursors      = 256
	maxKeptFindings = 100_000
)

// cursors holds the pages that are still to be read. Their names are random, so
// no client can read another's.
type cursors struct {
	mu    sync.Mutex
	pages []page // oldest first
}

// newCursor returns a name with 80 random bits, short enough for a model to copy.
func newCursor() string { return rand.Text()[:16] }

// keep remembers a filled page, if another follows it.
func (c *cursors) keep(p page) {
	if !p.continues() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = append(c.pages, p)
	counted, findings := map[*api.Result]bool{p.result: true}, len(p.result.Findings)
	for i, older := range slices.Backward(c.pages) {
		if !counted[older.result] {
			counted[older.result] = true
			findings += len(older.result.Findings)
		}
		if len(c.pages)-i > maxCursors || findings > maxKeptFindings && older.result != p.result {
			c.pages = slices.Delete(c.pages, 0, i+1)
			return
		}
	}
}

func (c *cursors) find(cursor string) (page, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.pages, func(p page) bool { return p.cursor == cursor }); i >= 0 {
		return c.pages[i], true
	}
	return page{}, false
}

// deliver makes a filled page's result.
func (s *Server) deliver(p *page, filled answer) *mcp.CallToolResult {
	result := filled.result()
	// Some clients show only the text of an error, so it says all there is to say.
	result.IsError = len(p.result.Unchecked) > 0 && !p.result.Skips(api.Pending)
	s.cursors.keep(*p)
	return result
}

// nextPage continues a result. Edits to the files of earlier pages are expected;
// one to a file of this page would make its positions wrong.
func (s *Server) nextPage(cursor string, limit *int) (*mcp.CallToolResult, error) {
	const cure = "call inspect again without cursor"
	p, ok := s.cursors.find(cursor)
	if !ok {
		return nil, errors.New("the cursor is stale or unknown: " + cure)
	}
	p.advance()
	result := s.deliver(&p, p.fill(limit))
	if p.unsaved {
		return result, nil
	}
	checked := map[string]bool{}
	for _, finding := range visible(p.result.Findings, p.findings) {
		hash, known := p.result.Hashes[finding.Path]
		if !known || checked[finding.Path] {
			continue
		}
		checked[finding.Path] = true
		if text, err := source.ReadFile(finding.Path); err != nil || source.Sum(text) != hash {
			return nil, fmt.Errorf("the cursor is stale, because %s has changed: %s", env.Relative(p.dir, finding.Path), cure)
		}
	}
	return result, nil
}
