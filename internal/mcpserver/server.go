// Package mcpserver offers the runtime to coding agents over the Model Context
// Protocol, for every revision that the SDK serves.
//
// Clients differ in which form of a result their model sees, and cut it at
// about 8,000 bytes. So the text and the structured form are each complete, and
// each is fitted to that size. Clients that are known to show the costlier form
// get the text alone.
package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/singleflight"

	"github.com/hotlint/hotlint/internal/api"
)

const (
	// statelessRevision is the first revision without sessions. Revisions are
	// dates, and compare as strings.
	statelessRevision = "2026-07-28"
	methodListen      = "subscriptions/listen"
)

// DefaultWait leaves time to answer before clients give up, after 60 seconds.
const DefaultWait = 45 * time.Second

// Config says what a Server offers.
type Config struct {
	Service api.Service
	// Options go with each request. Without Roots, each client's own count.
	Options api.Options
	// Dir is the working directory, with symbolic links resolved.
	Dir      string
	Version  string
	ReadOnly bool // leave autofix out
	// Wait is how long a call waits for the analysis before it answers with what
	// is done. Zero means no limit.
	Wait time.Duration
	// Hooked, if set, reports whether the hook tells an agent of its edits. Agents have their names in hotlint setup.
	Hooked func(agent string) bool
	// Stderr gets the HTTP server's address, and the stack of a handler that panics.
	Stderr io.Writer
}

// Server is an MCP server for any number of clients.
type Server struct {
	config      Config
	mcp         *mcp.Server
	cursors     cursors
	suggestions singleflight.Group
	mu          sync.Mutex // guards watches
	watches     map[subscription]*watch
}

// New returns a server that is not yet connected to any client.
func New(config Config) *Server {
	s := &Server{config: config, watches: map[subscription]*watch{}}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "hotlint", Version: config.Version}, &mcp.ServerOptions{
		// The lists never change.
		Capabilities: &mcp.ServerCapabilities{
			Logging:   &mcp.LoggingCapabilities{},
			Tools:     &mcp.ToolCapabilities{},
			Prompts:   &mcp.PromptCapabilities{},
			Resources: &mcp.ResourceCapabilities{},
		},
		CompletionHandler:  s.complete,
		SubscribeHandler:   s.subscribe,
		UnsubscribeHandler: s.unsubscribe,
	})
	s.mcp.AddReceivingMiddleware(s.containPanics, s.suitClient)
	addTool(s, "inspect", s.inspect)
	if !config.ReadOnly {
		addTool(s, "autofix", s.autofix)
	}
	addTool(s, "list_linters", s.listLinters)
	addTool(s, "explain", s.explain)
	addTool(s, "suggest_config", s.suggestConfig)
	s.addResources()
	s.addPrompts()
	return s
}

func (s *Server) containPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (_ mcp.Result, err error) {
		defer s.contain(method, &err)
		return next(ctx, method, req)
	}
}

// contain, when deferred, turns a panic into an error.
func (s *Server) contain(job string, err *error) {
	if p := recover(); p != nil {
		fmt.Fprintf(s.config.Stderr, "hotlint: %s crashed: %v\n%s", job, p, debug.Stack())
		*err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("a bug in hotlint: %v", p)}
	}
}

// toolsJSON describes the tools. The schemas are written out because inferred
// ones have lists of types, which some model hosts refuse.
//
//go:embed tools.json
var toolsJSON []byte

func describeTool(name string) *mcp.Tool {
	var tools []*mcp.Tool
	if err := json.Unmarshal(toolsJSON, &tools); err != nil {
		panic(err)
	}
	return tools[slices.IndexFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == name })]
}

// addTool registers a handler, whose errors become results that the model reads.
func addTool[Args any](s *Server, name string, handle func(context.Context, *call, *Args) (*mcp.CallToolResult, error)) {
	mcp.AddTool(s.mcp, describeTool(name), func(ctx context.Context, req *mcp.CallToolRequest, args Args) (*mcp.CallToolResult, any, error) {
		c := newCall(req)
		if err := c.resume(req.Params.RequestState, req.Params.InputResponses); err != nil {
			return nil, nil, err
		}
		var common struct { // what every tool takes
			Checkout string `json:"checkout"`
		}
		_ = json.Unmarshal(req.Params.Arguments, &common) // they have passed the schema, or are absent
		c.checkout = common.Checkout
		if token := req.Params.GetProgressToken(); token != nil {
			c.reportProgress(ctx, token)
		}
		result, err := handle(ctx, c, &args)
		if input, ok := errors.AsType[*inputRequired](err); ok {
			return &mcp.CallToolResult{InputRequests: input.questions, RequestState: input.state}, nil, nil
		}
		return result, nil, err
	})
}
