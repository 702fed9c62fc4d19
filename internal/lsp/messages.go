package lsp

import (
	"maps"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// message is for the user. Errors and warnings are shown, and the rest is logged.
type message struct {
	level protocol.MessageType
	text  string
}

// remarks tells what was not checked, so that no diagnostics never pass for clean
// code. What a compile error blocks goes without saying.
func remarks(result *api.Result, root string) []message {
	var messages []message
	for _, broken := range result.ConfigErrors { // in the same words for every module that it stops
		messages = append(messages, message{protocol.MessageTypeError, report.Shorten(root, broken.Error())})
	}
	if messages != nil {
		return messages
	}
	r := report.Page(result, root, nil)
	for _, skip := range r.Skipped {
		switch skip.Kind {
		case api.Unavailable: // in the same words for every module that enables it
			messages = append(messages, message{protocol.MessageTypeWarning, strings.Join(skip.Linters, ", ") + " is not run: " + skip.Reason})
		case api.Failed:
			messages = append(messages, message{protocol.MessageTypeWarning, skip.String()})
		case api.Excluded:
			messages = append(messages, message{protocol.MessageTypeInfo, skip.String()})
		}
	}
	for _, notice := range r.Notices {
		messages = append(messages, message{protocol.MessageTypeInfo, notice})
	}
	return messages
}

// untold returns the messages that the user has not had, and notes them as told.
// An error that no verdict repeats is forgotten, to be told if it comes back. A
// warning is not, or it would return each time the code compiles again. The
// caller holds mu.
func (s *server) untold(messages []message) (news []message) {
	standing := map[message]bool{}
	for _, c := range s.checkers {
		for _, m := range orZero(c.verdict).messages {
			standing[m] = true
		}
	}
	maps.DeleteFunc(s.told, func(m message, _ bool) bool { return m.level == protocol.MessageTypeError && !standing[m] })
	for _, m := range messages {
		if !s.told[m] {
			s.told[m] = true
			news = append(news, m)
		}
	}
	return news
}

func (s *server) tell(messages ...message) {
	for _, m := range messages {
		if m.level <= protocol.MessageTypeWarning {
			s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: m.level, Message: "hotlint: " + m.text})
		} else {
			s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: m.level, Message: m.text})
		}
	}
}

// notify has no error to return: a write that fails ends the session.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// call reports whether the client granted a request. It must not run on the read loop.
func (s *server) call(method string, params any) bool {
	_, err := s.conn.Call(s.ctx, method, params, nil)
	return err == nil
}
