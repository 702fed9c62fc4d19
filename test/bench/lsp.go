package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// editorPatience ends the wait for diagnostics that never come.
const editorPatience = 5 * time.Minute

// An editor is a client of the language server, with the last edited file open.
type editor struct {
	conn      jsonrpc2.Conn
	uri       uri.URI
	version   int
	published chan publication
}

type publication struct {
	URI         uri.URI
	Version     int
	Diagnostics json.RawMessage
}

// typing sends each change to the language server, and waits for its diagnostics.
func typing(ctx context.Context, s *site) (asker, error) {
	cmd := s.command(ctx, s.hotlint, "lsp")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	s.cleanups = append(s.cleanups, func() error { return errors.Join(in.Close(), cmd.Wait()) })

	e := &editor{published: make(chan publication, 64)}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	e.conn.Go(ctx, e.hear)
	var result jsonrpc2.RawMessage
	if _, err := e.conn.Call(ctx, "initialize", object{"rootUri": uri.File(s.root), "capabilities": object{}}, &result); err != nil {
		return nil, err
	}
	return e.ask, e.conn.Notify(ctx, "initialized", object{})
}

func (e *editor) hear(_ context.Context, req *jsonrpc2.Request) (any, error) {
	var p publication
	if req.Method() == "textDocument/publishDiagnostics" && json.Unmarshal(req.Params(), &p) == nil && p.Version > 0 {
		e.published <- p
	}
	return nil, nil
}

func (e *editor) ask(ctx context.Context, c *change) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, editorPatience)
	defer cancel()
	e.version++
	method, params := "textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri, "version": e.version},
		"contentChanges": []object{{"text": c.after}},
	}
	if edited := uri.File(c.path); edited != e.uri {
		if e.uri != "" {
			if err := e.conn.Notify(ctx, "textDocument/didClose", object{"textDocument": object{"uri": e.uri}}); err != nil {
				return answer{}, err
			}
		}
		e.uri = edited
		method, params = "textDocument/didOpen", object{
			"textDocument": object{"uri": e.uri, "version": e.version, "languageId": "go", "text": c.after},
		}
	}
	if err := e.conn.Notify(ctx, method, params); err != nil {
		return answer{}, err
	}
	for {
		select {
		case <-ctx.Done():
			return answer{}, ctx.Err()
		case p := <-e.published:
			if p.URI == e.uri && p.Version == e.version {
				return answer{text: string(p.Diagnostics)}, nil
			}
		}
	}
}
