package mcpserver_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

const (
	oldRevision = "2025-11-25"
	newRevision = "2026-07-28"
	sizeLimit   = 8000
	token       = "secret"
)

// The shop has one finding with a safe fix, one with an unsafe fix, and one with none.
const (
	shopHeader = `
-- go.mod --
module example.com/shop

go 1.24
-- .golangci.yml --
version: "2"
linters:
  default: none
  enable: [dupword, ineffassign, staticcheck]
formatters:
  enable: [gofmt]
`
	safeFile = `package shop

// Open reports whether the shop is open.
func Open(lit bool) bool {
	if lit == true {
		return true
	}
	panic("shut")
}
`
	unsafeFile = `package shop

// Sign hangs on the door.
const Sign = "in the the shop"
`
	unfixableFile = `package till

// Secret is no business of a model's.
const Secret = 7

// Total adds up.
func Total(a, b int) int {
	sum := 1
	sum = a + b
	return sum
}
`
	shop = shopHeader + "-- open.go --\n" + safeFile + "-- sign.go --\n" + unsafeFile + "-- till/till.go --\n" + unfixableFile

	safeFinding      = "open.go:5:5 staticcheck"
	unsafeFinding    = "sign.go:4:14 dupword"
	unfixableFinding = "till/till.go:8:2 ineffassign"
)

// A project is a module and the user who works on it. Its servers share a daemon.
type project struct {
	dir     string
	environ []string
}

func newProject(t *testing.T, archive string) *project {
	t.Helper()
	return &project{dir: testenv.Module(t, archive), environ: append(testenv.Env(t), "HOTLINT_TOKEN="+token)}
}

func (p *project) read(t *testing.T, name string) string {
	t.Helper()
	return testenv.ReadFile(t, filepath.Join(p.dir, name))
}

func (p *project) write(t *testing.T, name, text string) {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(p.dir, name), text)
}

func (p *project) wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got := p.read(t, name); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

func (p *project) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t), append([]string{"mcp", "--wait=10m"}, args...)...)
	cmd.Dir, cmd.Env = p.dir, p.environ
	return cmd
}

func (p *project) commit(t *testing.T) {
	t.Helper()
	for _, args := range []string{"init -q", "add .", "commit -q -m start"} {
		testenv.Git(t, p.dir, p.environ, strings.Fields(args)...)
	}
}

// An httpServer is hotlint mcp --http on a loopback port.
type httpServer struct {
	url     string
	printed string // on stderr, up to the address
	// stop sends SIGTERM, and returns how the process ended.
	stop func() error
}

func (p *project) serve(t *testing.T, args ...string) *httpServer {
	t.Helper()
	cmd := p.command(t, append([]string{"--http", "0"}, args...)...)
	stderr, err := cmd.StderrPipe()
	testenv.Check(t, err)
	testenv.Check(t, cmd.Start())
	server := &httpServer{stop: sync.OnceValue(func() error { return cmp.Or(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()) })}
	t.Cleanup(func() {
		if err := server.stop(); err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		server.printed += lines.Text() + "\n"
		if _, url, ok := strings.Cut(lines.Text(), "serving MCP at "); ok {
			server.url = url
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return server
		}
	}
	t.Fatalf("the server did not start: %s", server.printed)
	return nil
}

type bearer string

func (b bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(b))
	req.Close = true // or a spare connection delays the server's shutdown
	return http.DefaultTransport.RoundTrip(req)
}

func (s *httpServer) transport() mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: s.url, HTTPClient: &http.Client{Transport: bearer(token)}, MaxRetries: -1}
}

// A way is a protocol revision over a transport.
type way struct {
	revision string
	http     bool
}

func eachRevision(t *testing.T, test func(*testing.T, way)) {
	t.Helper()
	for _, revision := range []string{oldRevision, newRevision} {
		t.Run(revision, func(t *testing.T) { test(t, way{revision: revision}) })
	}
}

func eachWay(t *testing.T, test func(*testing.T, way)) {
	t.Helper()
	eachRevision(t, func(t *testing.T, w way) {
		t.Run("stdio", func(t *testing.T) { test(t, w) })
		t.Run("http", func(t *testing.T) { test(t, way{revision: w.revision, http: true}) })
	})
}

// newClient has only the capabilities that the options give it.
func newClient(options mcp.ClientOptions) *mcp.Client {
	options.Capabilities = cmp.Or(options.Capabilities, &mcp.ClientCapabilities{})
	return mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &options)
}

func plainClient() *mcp.Client { return newClient(mcp.ClientOptions{}) }

type session struct {
	*mcp.ClientSession
	outputSchemas map[string]*jsonschema.Resolved
}

// connect starts a server with the flags.
func (p *project) connect(t *testing.T, w way, client *mcp.Client, flags ...string) *session {
	t.Helper()
	if w.http {
		return connect(t, w.revision, client, p.serve(t, flags...).transport())
	}
	return connect(t, w.revision, client, &mcp.CommandTransport{Command: p.command(t, flags...)})
}

func connect(t *testing.T, revision string, client *mcp.Client, transport mcp.Transport) *session {
	t.Helper()
	connected, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	testenv.Check(t, err)
	t.Cleanup(func() { connected.Close() })
	if got := connected.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("the server speaks %s, want %s", got, revision)
	}
	s := &session{ClientSession: connected, outputSchemas: map[string]*jsonschema.Resolved{}}
	for tool, err := range s.Tools(t.Context(), nil) {
		testenv.Check(t, err)
		if tool.OutputSchema != nil {
			s.outputSchemas[tool.Name], err = recode[*jsonschema.Schema](t, tool.OutputSchema).Resolve(nil)
			testenv.Check(t, err)
		}
	}
	return s
}

func marshal(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	testenv.Check(t, err)
	return string(text)
}

func unmarshal[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func recode[T any](t *testing.T, value any) T {
	t.Helper()
	return unmarshal[T](t, marshal(t, value))
}

type args map[string]any

// A reply is a tool's result. The embedded fields are inspect's and autofix's.
type reply struct {
	report.Fix
	Written    bool
	NextCursor string

	failed     bool
	text, json string
}

// try calls a tool, and checks its result against its schema.
func (s *session) try(t *testing.T, tool string, arguments args) *reply {
	t.Helper()
	result, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	testenv.Check(t, err)
	r := &reply{failed: result.IsError, text: result.Content[0].(*mcp.TextContent).Text, json: marshal(t, result.StructuredContent)}
	if schema := s.outputSchemas[tool]; schema != nil && result.StructuredContent != nil {
		testenv.Check(t, schema.Validate(unmarshal[any](t, r.json)))
		testenv.Check(t, json.Unmarshal([]byte(r.json), r))
	}
	return r
}

// call is try for a call that must succeed.
func (s *session) call(t *testing.T, tool string, arguments args) *reply {
	t.Helper()
	r := s.try(t, tool, arguments)
	if r.failed {
		t.Fatalf("%s %v failed: %s", tool, arguments, r.text)
	}
	return r
}

// refuse is try for a call that must fail with a reason.
func (s *session) refuse(t *testing.T, tool string, arguments args, reason ...string) {
	t.Helper()
	r := s.try(t, tool, arguments)
	if !r.failed {
		t.Fatalf("%s %v succeeded: %s", tool, arguments, r.text)
	}
	wantText(t, r.text, reason...)
}

func findings(r *report.Report) []string {
	var list []string
	for _, file := range r.Files {
		for _, d := range file.Diagnostics {
			list = append(list, d.Data.At+" "+d.Source)
		}
	}
	return list
}

// wantFindings checks both forms of a reply.
func (r *reply) wantFindings(t *testing.T, want ...string) {
	t.Helper()
	if got := findings(r.Report); !slices.Equal(got, want) {
		t.Fatalf("the findings are %q, want %q\n%s", got, want, r.text)
	}
	for _, finding := range want {
		space := strings.LastIndexByte(finding, ' ')
		wantText(t, r.text, finding[:space]+": ", "("+finding[space+1:]+")")
	}
}

// wantInBoth checks that neither form of a reply lacks something.
func (r *reply) wantInBoth(t *testing.T, want ...string) {
	t.Helper()
	wantText(t, r.text, want...)
	wantText(t, r.json, want...)
}

func (r *reply) wantSmall(t *testing.T) {
	t.Helper()
	if len(r.text) >= sizeLimit || len(r.json) >= sizeLimit {
		t.Errorf("the text has %d bytes and the structured form %d", len(r.text), len(r.json))
	}
}

func wantText(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
