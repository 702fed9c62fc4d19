package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
)

// What each kind of resource's URIs start with.
const (
	rulePrefix        = "hotlint://rule/"
	configPrefix      = "hotlint://config/"
	diagnosticsPrefix = "hotlint://diagnostics/"
)

func ruleURI(code string) string { return rulePrefix + url.PathEscape(code) }

func (s *Server) addResources() {
	config := resourceHandler(configPrefix, s.readConfig)
	s.mcp.AddResource(&mcp.Resource{
		URI: strings.TrimSuffix(configPrefix, "/"), Name: "config", MIMEType: "application/yaml",
		Description: "The project's golangci-lint config, as it applies.",
	}, config)
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: configPrefix + "{+path}", Name: "config-for-path", MIMEType: "application/yaml",
		Description: "The golangci-lint config that applies to a file or directory.",
	}, config)
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: rulePrefix + "{code}", Name: "rule", MIMEType: "text/markdown",
		Description: "What a linter or rule looks for, its settings, and how to silence it.",
	}, resourceHandler(rulePrefix, s.readRule))
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: diagnosticsPrefix + "{+path}", Name: "diagnostics", MIMEType: "application/json",
		Description: "What inspect reports for a file or directory. Subscribe to hear when it changes.",
	}, resourceHandler(diagnosticsPrefix, s.readDiagnostics))
}

// resourceHandler serves the text that read gives for the rest of a URI.
func resourceHandler(prefix string, read func(ctx context.Context, c *call, name string) (string, error)) mcp.ResourceHandler {
	return func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		c := newCall(req)
		if err := c.resume(req.Params.RequestState, req.Params.InputResponses); err != nil {
			return nil, err
		}
		name, err := resourceName(prefix, req.Params.URI)
		if err != nil {
			return nil, notFound(req.Params.URI, err)
		}
		result := &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: "private"}}
		text, err := read(ctx, c, name)
		if input, ok := errors.AsType[*inputRequired](err); ok {
			result.InputRequests, result.RequestState = input.questions, input.state
			return result, nil
		}
		if _, ok := errors.AsType[*api.UsageError](err); ok {
			return nil, notFound(req.Params.URI, err)
		}
		result.Contents = []*mcp.ResourceContents{{Text: text}}
		return result, err
	}
}

func resourceName(prefix, uri string) (string, error) {
	return url.PathUnescape(uri[min(len(prefix), len(uri)):])
}

// notFound is the SDK's error with the cause for its message.
func notFound(uri string, cause error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: cause.Error(), Data: encode(map[string]string{"uri": uri})}
}

func (s *Server) readRule(ctx context.Context, c *call, code string) (string, error) {
	explanation, err := s.explanation(ctx, c, &explainArgs{Code: code})
	if err != nil {
		return "", err
	}
	return explanation.String(), nil
}

func (s *Server) readConfig(ctx context.Context, c *call, name string) (string, error) {
	within, path, err := s.locate(ctx, c, name)
	if err != nil {
		return "", err
	}
	catalog, err := within.catalog(ctx, path)
	if err != nil {
		return "", err
	}
	return catalog.Effective, nil
}

func (s *Server) readDiagnostics(ctx context.Context, c *call, name string) (string, error) {
	within, path, err := s.locate(ctx, c, name)
	if err != nil {
		return "", err
	}
	if !exists(path) {
		return "", &api.UsageError{Message: fmt.Sprintf("%s does not exist", name)}
	}
	result, err := s.inspectWithin(ctx, c, within, within.tree(path))
	if err != nil {
		return "", err
	}
	p := newPage(result, within.dir)
	filled := p.fill(nil)
	s.cursors.keep(*p)
	return string(filled.structured), nil
}
