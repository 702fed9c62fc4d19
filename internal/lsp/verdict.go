package lsp

import (
	"bytes"
	"strings"

	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// verdict is what one check of a directory found. It is never modified.
type verdict struct {
	snapshot *snapshot
	files    map[uri.URI]fileVerdict // by document.id
	// elsewhere holds, by path, the trouble in files that no checker has: a broken
	// config, or the compile errors that block this directory.
	elsewhere map[string][]diagnostic
	messages  []message
}

type fileVerdict struct {
	findings    []api.Finding
	diagnostics []diagnostic // one for each finding
	// sound is from the last check that no compile error blocked.
	sound checkedText
}

// diagnostic is the report's, with a link to the rule.
type diagnostic struct {
	report.LSPDiagnostic
	CodeDescription link `json:"codeDescription,omitzero"`
}

type link struct {
	Href string `json:"href"`
}

// judge turns the answer to an inspection of docs into a verdict.
func (s *server) judge(snap *snapshot, docs []*document, result *api.Result, previous *verdict) *verdict {
	v := &verdict{snapshot: snap, files: map[uri.URI]fileVerdict{}, elsewhere: map[string][]diagnostic{}, messages: remarks(result, s.root(snap))}
	for _, broken := range result.ConfigErrors {
		v.elsewhere[broken.Path] = []diagnostic{s.diagnostic(snap, configFinding(&broken))}
	}
	byPath := map[string][]api.Finding{}
	for _, f := range result.Findings {
		if f.Linter != api.Typecheck || s.showsCompileErrors(snap) {
			byPath[f.Path] = append(byPath[f.Path], f)
		}
	}
	for _, doc := range docs {
		file := fileVerdict{sound: orZero(previous).files[doc.id].sound}
		checked := checkedText{text: checkedRaw(snap, doc), findings: byPath[doc.path]}
		file.findings = checked.findings
		if !bytes.Equal(checked.text, doc.raw) {
			file.findings = checked.shiftTo(doc.raw)
		}
		if blocks := blocksOf(result, doc); len(blocks) > 0 {
			file.findings = withCarried(file.findings, file.sound.shiftTo(doc.raw), blocks)
		} else {
			file.sound = checked
		}
		for i := range file.findings {
			file.diagnostics = append(file.diagnostics, s.diagnostic(snap, &file.findings[i]))
		}
		v.files[doc.id] = file
	}
	for path, findings := range byPath {
		if doc := snap.documentAt(path); doc == nil || doc.kind == otherFile {
			for i := range findings {
				v.elsewhere[path] = append(v.elsewhere[path], s.diagnostic(snap, &findings[i]))
			}
		}
	}
	return v
}

// checkedRaw returns the text that the runtime had for a document's path.
func checkedRaw(snap *snapshot, doc *document) []byte {
	if doc.kind == goMod {
		saved, _ := source.ReadFile(doc.path) // without it there are no findings to place
		return saved
	}
	return snap.documentAt(doc.path).raw
}

func (s *server) diagnostic(snap *snapshot, f *api.Finding) diagnostic {
	d := diagnostic{report.Diagnostic(f, s.root(snap), s.client.encoding), link{f.URL}}
	d.Range = rawRange(orZero(snap.documentAt(f.Path)).raw, d.Range, s.client.encoding)
	for i, related := range f.Related {
		if doc := snap.documentAt(related.Path); doc != nil {
			location := &d.RelatedInformation[i].Location
			location.URI, location.Range = doc.uri, rawRange(doc.raw, location.Range, s.client.encoding)
		}
	}
	return d
}

// configFinding covers the line that a config's error names, or its first.
func configFinding(broken *api.ConfigError) *api.Finding {
	text, _ := source.ReadText(broken.Path) // it may be missing
	lines := strings.Split(string(text), "\n")
	number := min(max(broken.Line, 1), len(lines))
	line, start := lines[number-1], api.Position{Line: number, Column: 1}
	return &api.Finding{
		Path:     broken.Path,
		At:       start,
		Range:    api.Range{Start: start, End: api.Position{Line: number, Column: len(line) + 1}, StartLine: line, EndLine: line},
		Linter:   "hotlint",
		Code:     "config",
		Severity: "error",
		Message:  broken.Message,
	}
}
