package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/report"
)

// client is what the editor can do.
type client struct {
	encoding  report.Encoding
	pulls     bool // it asks for diagnostics, and is sent none
	refreshes bool // it can be told to ask again
	resolves  bool // it can ask for a code action's edit later
	watches   bool // it can report changes on disk
	progress  bool
	markdown  bool
	formats   bool // it is offered formatting, unless a setting says otherwise
}

func newClient(params *protocol.InitializeParams) client {
	can := &params.Capabilities
	text, workspace := orZero(can.TextDocument), orZero(can.Workspace)
	actions := orZero(text.CodeAction)
	c := client{
		encoding:  report.UTF16,
		formats:   true,
		refreshes: orZero(orZero(workspace.Diagnostics).RefreshSupport),
		resolves:  orZero(actions.DataSupport) && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		watches:   orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		progress:  orZero(orZero(can.Window).WorkDoneProgress),
		markdown:  slices.Contains(orZero(text.Hover).ContentFormat, protocol.MarkupKindMarkdown),
	}
	// lsp-mode sends both requests to every server that offers them. It applies
	// all their formatting, one over the other, and cannot merge resolved actions.
	if params.ClientInfo.Name == "emacs" {
		c.formats, c.resolves = false, false
	}
	// Without refreshes, a client that pulls would miss what an edit does to other files.
	c.pulls = text.Diagnostic != nil && (c.refreshes || text.PublishDiagnostics == nil)
	for _, offered := range orZero(can.General).PositionEncodings { // in the client's order of preference
		if encoding := report.Encoding(offered); slices.Contains(encodings, encoding) {
			c.encoding = encoding
			break
		}
	}
	return c
}

var encodings = []report.Encoding{report.UTF8, report.UTF16, report.UTF32}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (s *server) initialize(params *protocol.InitializeParams) *protocol.InitializeResult {
	s.phase, s.client = running, newClient(params)
	folders := initialFolders(params)
	settings := s.readSettings(settings{Formatting: s.client.formats}, params.InitializationOptions)
	s.update("", func(next *snapshot) { next.folders, next.settings = folders, settings })
	go s.deliver()
	go s.followCorrections()
	go s.foreign() // so that the first didOpen need not wait for the go command

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKind(s.client.encoding),
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      &protocol.SaveOptions{},
		},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, kindFixAll},
			ResolveProvider: new(s.client.resolves),
		},
		HoverProvider: protocol.Boolean(true),
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported:           new(true),
			ChangeNotifications: protocol.Boolean(true),
		}},
	}
	if settings.Formatting {
		capabilities.DocumentFormattingProvider = protocol.Boolean(true)
	}
	if s.client.pulls {
		capabilities.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new("hotlint"), InterFileDependencies: true}
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: "hotlint", Version: protocol.NewOptional(s.Version)},
	}
}

// shutdown stops all work, and sends nothing more.
func (s *server) shutdown() {
	s.phase = shutDown
	s.update("", func(next *snapshot) {
		clear(next.documents)
		s.board = newBoard()
	})
}
