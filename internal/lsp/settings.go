package lsp

import (
	"bytes"
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// settings are the client's. One that is not set leaves the command line's value.
type settings struct {
	CompileErrors *bool    `json:"compileErrors"`
	Config        string   `json:"config"`
	BuildTags     []string `json:"buildTags"`
	Since         string   `json:"since"`
	// Formatting counts only among the initialization options.
	Formatting bool `json:"formatting"`
}

// readSettings returns old with the keys that raw sets, at its top or under
// "hotlint". Other keys are other servers'. Bad values change nothing.
func (s *server) readSettings(old settings, raw []byte) settings {
	if !bytes.HasPrefix(raw, []byte("{")) { // some clients send null or [] for no settings
		return old
	}
	next := old
	next.BuildTags = slices.Clone(old.BuildTags) // decoding writes through slices and pointers
	if old.CompileErrors != nil {
		next.CompileErrors = new(*old.CompileErrors)
	}
	both := struct {
		*settings
		Section *settings `json:"hotlint"`
	}{&next, &next}
	if err := json.Unmarshal(raw, &both); err != nil {
		s.tell(message{protocol.MessageTypeError, "the settings were ignored: compileErrors and formatting take true or false, " +
			"config a path, since a revision and buildTags a list of strings (" + err.Error() + ")"})
		return old
	}
	return next
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	settings := s.readSettings(s.snapshot().settings, params.Settings)
	s.update("", func(next *snapshot) { next.settings = settings })
	return nil
}

func (s *server) showsCompileErrors(snap *snapshot) bool {
	if snap.settings.CompileErrors != nil {
		return *snap.settings.CompileErrors
	}
	return s.CompileErrors
}

func (s *server) options(snap *snapshot) api.Options {
	options := s.Options
	options.Roots = snap.folders
	options.BuildTags = slices.Concat(options.BuildTags, snap.settings.BuildTags)
	if snap.settings.Config != "" {
		options.Config = env.Resolve(s.root(snap), snap.settings.Config)
	}
	return options
}
