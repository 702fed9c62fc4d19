package lsp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// codeRequestFailed is LSP's code for a valid request that could not be met.
const codeRequestFailed jsonrpc2.Code = -32803

// phase is how far the session has come.
type phase int

const (
	starting phase = iota
	running
	shutDown
)

func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	err = guard(func() (err error) {
		result, err = s.route(ctx, req)
		return err
	})
	if err != nil && !req.IsCall() { // returning it would close the connection
		s.tell(message{protocol.MessageTypeLog, fmt.Sprintf("%s: %v", req.Method(), err)})
		return nil, nil
	}
	return result, wireError(err)
}

func (s *server) route(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	method := req.Method()
	switch {
	case method == protocol.MethodExit && s.phase == shutDown:
		s.end(nil)
		return nil, nil
	case method == protocol.MethodExit:
		s.end(ErrNoShutdown)
		return nil, nil
	case s.phase == starting && method == protocol.MethodInitialize && req.IsCall():
		params, err := decode[protocol.InitializeParams](req)
		if err != nil {
			return nil, err
		}
		return s.initialize(params), nil
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down; send exit")
	case !req.IsCall():
		return nil, s.routeNotification(req)
	}
	switch method {
	case protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case protocol.MethodShutdown:
		s.shutdown()
		return nil, nil
	case protocol.MethodTextDocumentDiagnostic:
		return answer(ctx, s, req, s.pullDiagnostics)
	case protocol.MethodTextDocumentCodeAction:
		return answer(ctx, s, req, s.codeActions)
	case protocol.MethodCodeActionResolve:
		return answer(ctx, s, req, s.resolveCodeAction)
	case protocol.MethodTextDocumentFormatting:
		return answer(ctx, s, req, s.format)
	case protocol.MethodTextDocumentHover:
		return answer(ctx, s, req, s.hover)
	default:
		return jsonrpc2.MethodNotFoundHandler(ctx, req)
	}
}

func (s *server) routeNotification(req *jsonrpc2.Request) error {
	switch req.Method() {
	case protocol.MethodCancelRequest:
		return notice(req, s.cancelRequest)
	case protocol.MethodInitialized:
		go s.registerWatchers()
	case protocol.MethodTextDocumentDidOpen:
		return notice(req, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return notice(req, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return notice(req, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return notice(req, s.didClose)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return notice(req, s.didChangeConfiguration)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return notice(req, s.didChangeFolders)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		s.diskChanged()
	}
	return nil
}

// answer takes the snapshot in message order, then leaves the read loop.
func answer[P, R any](turn context.Context, s *server, req *jsonrpc2.Request,
	handle func(context.Context, *snapshot, *P) (R, error),
) (any, error) {
	params, err := decode[P](req)
	if err != nil {
		return nil, err
	}
	// The library recycles its own context, and crashes if one derived from it is
	// still watching. That rules out its CancelHandler too.
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.mu.Lock()
	snap := s.current
	s.running[req.ID()] = cancel
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, req.ID())
	}()
	jsonrpc2.Async(turn)
	result, err := handle(ctx, snap, params)
	if ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

func (s *server) cancelRequest(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch named := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(named))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(named))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[id]; cancel != nil {
		cancel()
	}
	return nil
}

func notice[P any](req *jsonrpc2.Request, handle func(*P) error) error {
	params, err := decode[P](req)
	if err != nil {
		return err
	}
	return handle(params)
}

func decode[P any](req *jsonrpc2.Request) (*P, error) {
	params := new(P)
	if err := protocol.Unmarshal(req.Params(), params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: %v", err)
	}
	return params, nil
}

// wireError gives a code to an error that has none.
func wireError(err error) error {
	if _, coded := errors.AsType[*jsonrpc2.Error](err); coded || err == nil {
		return err
	}
	return jsonrpc2.NewError(codeRequestFailed, err.Error())
}

// guard turns a panic into an error, so that one fault does not end the session.
func guard(run func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v\n%s", p, debug.Stack())
		}
	}()
	return run()
}
