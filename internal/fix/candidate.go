package fix

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix/imports"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// candidate is a fix that is ready to be tried on the session's current text.
type candidate struct {
	finding *api.Finding
	fix     api.Fix
	parts   map[string]imports.Adapted // by file; a formatter's has no edits
	reach   gofile.Reach
	key     key
}

// key recognises a finding from round to round, although its position moves.
type key struct {
	path, linter, message string
	line, above           string // the first line that its fix edits and the nearest one above, trimmed
}

func (c *candidate) formats() bool { return len(c.fix.Edits) == 0 }

// offsetIn returns where in a file the finding is, or -1 if it is in another.
func (c *candidate) offsetIn(path string, v *version) int {
	if path != c.finding.Path {
		return -1
	}
	return v.Offset(c.finding.At)
}

func (c *candidate) edits() []api.Edit {
	var edits []api.Edit
	for _, part := range c.parts {
		edits = append(edits, part.Edits...)
	}
	return edits
}

// alternative picks a finding's one fix: the safe one, or else the first. A flawed
// one is picked, only to be refused, where its rule's fixes are wanted.
func (r *Request) alternative(f *api.Finding) (api.Fix, bool) {
	safe := slices.IndexFunc(f.Fixes, func(fix api.Fix) bool { return fix.Grade == api.Safe })
	flawed := len(f.Fixes) > 0 && f.Grade() == api.NoFix
	wanted := safe >= 0 || r.Unsafe || flawed && f.Fixes[0].OfSafeRule
	if len(f.Fixes) == 0 || !wanted || r.Select != nil && !r.Select(f) {
		return api.Fix{}, false
	}
	return f.Fixes[max(safe, 0)], true
}

// prepare makes a candidate of a fix, or says why it cannot be tried.
func (s *session) prepare(f *api.Finding, fix api.Fix) (c *candidate, refusal string) {
	if fix.Flaw != "" {
		return nil, fix.Flaw
	}
	c = &candidate{finding: f, fix: fix, parts: make(map[string]imports.Adapted), key: key{path: f.Path}}
	byFile := edit.ByFile(fix.Edits)
	if c.formats() {
		byFile[f.Path] = nil
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		if barred := s.file(path).barred; barred != "" {
			return nil, barred
		}
		v, edits := s.current(path), byFile[path]
		if hash, known := s.result.Hashes[path]; known && hash != v.hash {
			s.stale[path] = true
			return nil, ChangedReason
		}
		if !edit.Valid(edits, len(v.Text)) {
			return nil, "its edits overlap or lie outside the file"
		}
		part := imports.Adapt(v.File, edits)
		if !slices.ContainsFunc(f.Fixes, func(own api.Fix) bool { return slices.Equal(own.Edits, fix.Edits) }) {
			part.Introduced = nil // unlike a linter, the caller knows what the file's names mean
		}
		if len(c.parts) == 0 && !c.formats() {
			c.key = keyOf(f, v.Text, part.Edits[0].Start)
		}
		if lost := v.Casualty(part.Edits, c.offsetIn(path, v)); lost != nil {
			return nil, fmt.Sprintf("it would delete the comment at %s:%d", filepath.Base(path), v.Line(lost.Start))
		}
		reach := v.Reach(part.Edits)
		if reach > gofile.Prose && fix.Grade == api.Safe && s.keepsLinkedCode(path) {
			return nil, linkedReason
		}
		c.parts[path], c.reach = part, max(c.reach, reach)
	}
	return c, ""
}

const linkedReason = "a link shares the file with another package, where its code may mean something else; use --unsafe"

// keepsLinkedCode reports whether a link keeps the fixes of a file to prose and layout.
func (s *session) keepsLinkedCode(path string) bool {
	return !s.req.Unsafe && slices.Contains(slices.Collect(maps.Values(s.links)), path)
}

func keyOf(f *api.Finding, text []byte, at int) key {
	// Each fix on a long line would otherwise hold a copy of all of it.
	from := max(at-api.MaxLine, 0)
	text, at = text[from:min(at+api.MaxLine, len(text))], at-from
	start := bytes.LastIndexByte(text[:at], '\n') + 1
	line, _, _ := bytes.Cut(text[start:], []byte("\n"))
	above := bytes.TrimRight(text[:start], " \t\n")
	above = above[bytes.LastIndexByte(above, '\n')+1:]
	return key{f.Path, f.Linter, f.Message, string(bytes.TrimSpace(line)), string(bytes.TrimSpace(above))}
}
