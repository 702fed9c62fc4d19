package mcpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/env"
)

const (
	endpoint       = "/mcp"
	sessionTimeout = 30 * time.Minute
	// shutdownTimeout is how long running calls may take to finish. Clients
	// have given up by then.
	shutdownTimeout = time.Minute
)

// ListenAndServe serves Streamable HTTP at an address, which without a host is on
// loopback. Unless noAuth is set, requests need the token in HOTLINT_TOKEN, or
// else one that it makes up and prints.
func ListenAndServe(ctx context.Context, config Config, address string, noAuth bool) error {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return fmt.Errorf("the address must be PORT or HOST:PORT: %w", err)
	}
	local := resolved.IP.IsLoopback()
	if noAuth && !local {
		return fmt.Errorf("--no-auth works on loopback only, and %s is not: leave it out, and set HOTLINT_TOKEN", address)
	}
	// Only a client that is both local and known may choose the roots.
	if len(config.Options.Roots) == 0 && (noAuth || !local) {
		config.Options.Roots = []string{config.Dir}
	}
	token := strings.TrimSpace(env.Getenv(config.Options.Env, "HOTLINT_TOKEN"))
	switch {
	case noAuth:
		token = ""
	case strings.ContainsFunc(token, unicode.IsSpace):
		return errors.New("HOTLINT_TOKEN cannot contain spaces")
	case token == "":
		token = rand.Text()
		fmt.Fprintln(config.Stderr, "hotlint: HOTLINT_TOKEN is not set; the bearer token is", token)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return err
	}
	fmt.Fprintf(config.Stderr, "hotlint: serving MCP at http://%s%s\n", listener.Addr(), endpoint)
	return New(config).serveStreamable(ctx, listener, token)
}

// serveStreamable serves until ctx is done, and then lets the running calls
// finish. Requests need the bearer token, unless it is empty.
func (s *Server) serveStreamable(ctx context.Context, listener net.Listener, token string) error {
	handler := endStreams(ctx, s.byRevision())
	if token != "" {
		handler = requireToken(token, handler)
	}
	mux := http.NewServeMux()
	mux.Handle(endpoint, requireSameOrigin(handler))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return errors.Join(fmt.Errorf("calls were still running after %v", shutdownTimeout), server.Close())
	}
	return nil
}

// byRevision serves every revision on one port. The SDK serves the stateless
// revision only without sessions, and can put questions to older clients only
// with them. Both handlers check Host.
func (s *Server) byRevision() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.mcp }
	stateful := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{SessionTimeout: sessionTimeout})
	stateless := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= statelessRevision || ignoresSessions(r) {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
}

// ignoresSessions reports a request that neither belongs to a session nor opens
// one. Simple clients drop the session's id, and need none to call tools.
func ignoresSessions(r *http.Request) bool {
	if r.Method != http.MethodPost || r.Header.Get("Mcp-Session-Id") != "" {
		return false
	}
	// The SDK reads the body again, and reports one that is malformed or too large.
	var (
		start   bytes.Buffer
		message struct{ Method string }
	)
	err := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, mcp.DefaultMaxRequestBodyBytes), &start)).Decode(&message)
	r.Body = io.NopCloser(io.MultiReader(&start, r.Body))
	return err == nil && message.Method != "initialize"
}

// endStreams ends the notification streams when ctx is done. Unlike calls,
// they never finish by themselves.
func endStreams(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == methodListen {
			stream, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			r = r.WithContext(stream)
		}
		next.ServeHTTP(w, r)
	})
}

func requireToken(token string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token))
	verify := func(_ context.Context, offered string, _ *http.Request) (*auth.TokenInfo, error) {
		if got := sha256.Sum256([]byte(offered)); subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{}, nil
	}
	return auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(next)
}

// requireSameOrigin keeps web pages out. http.CrossOriginProtection would let
// GET through, and MCP wants every request checked.
func requireSameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if header := r.Header.Get("Origin"); header != "" {
			if origin, err := url.Parse(header); err != nil || !strings.EqualFold(origin.Host, r.Host) {
				http.Error(w, fmt.Sprintf("Forbidden: foreign Origin %q", header), http.StatusForbidden)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
