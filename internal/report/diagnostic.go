package report

import (
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlint/hotlint/internal/api"
)

// LSPDiagnostic is a finding in the shape of LSP's Diagnostic.
type LSPDiagnostic struct {
	Range              protocol.Range              `json:"range"`
	Severity           protocol.DiagnosticSeverity `json:"severity"`
	Source             string                      `json:"source"`
	Code               string                      `json:"code"`
	Message            string                      `json:"message"`
	Tags               []protocol.DiagnosticTag    `json:"tags,omitempty"`
	RelatedInformation []Information               `json:"relatedInformation,omitempty"`
	Data               Data                        `json:"data"`
}

// Data is what hotlint adds to a diagnostic.
type Data struct {
	At        string    `json:"at"` // path:line:column, as Go counts
	Fix       api.Grade `json:"fix"`
	Platforms []string  `json:"platforms,omitempty"` // unless all that were checked have it
}

// Information is a second place that explains a diagnostic.
type Information struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// Location is a range in the file that URI names. Unlike the protocol package's,
// it keeps a client's spelling of that when it is decoded.
type Location struct {
	URI   string         `json:"uri"`
	Range protocol.Range `json:"range"`
}

// Diagnostic converts a finding. The path in Data.At is relative to dir if it
// lies below it.
func Diagnostic(f *api.Finding, dir string, encoding Encoding) LSPDiagnostic {
	d := LSPDiagnostic{
		Range:    encoding.Range(f.Range),
		Severity: SeverityOf(f),
		Source:   f.Linter,
		Code:     f.Code,
		Message:  f.Message,
		Data:     Data{At: Place(dir, f.Path, f.At), Fix: f.Grade(), Platforms: f.Platforms},
	}
	switch f.Tag {
	case api.TagUnusedImport, api.TagUnusedVariable, api.TagUnusedCode:
		d.Tags = []protocol.DiagnosticTag{protocol.DiagnosticTagUnnecessary}
	case api.TagDeprecated:
		d.Tags = []protocol.DiagnosticTag{protocol.DiagnosticTagDeprecated}
	}
	for _, related := range f.Related {
		location := Location{URI: string(uri.File(related.Path)), Range: encoding.Range(related.Range)}
		d.RelatedInformation = append(d.RelatedInformation, Information{Location: location, Message: related.Message})
	}
	return d
}

// SeverityOf ranks a finding. A config's severities are free text, so it knows
// the words of the formats that people write them for; any other is a warning.
func SeverityOf(f *api.Finding) protocol.DiagnosticSeverity {
	if f.Linter == api.Typecheck {
		return protocol.DiagnosticSeverityError
	}
	switch strings.ToLower(f.Severity) {
	case "error", "fatal", "critical", "blocker":
		return protocol.DiagnosticSeverityError
	case "info", "information", "note", "notice":
		return protocol.DiagnosticSeverityInformation
	case "hint":
		return protocol.DiagnosticSeverityHint
	default:
		return protocol.DiagnosticSeverityWarning
	}
}
