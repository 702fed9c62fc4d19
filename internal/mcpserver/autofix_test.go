package mcpserver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/test/testenv"
)

var (
	safeFixed   = strings.Replace(safeFile, " == true", "", 1)
	unsafeFixed = strings.Replace(unsafeFile, "the the", "the", 1)
)

func (p *project) reset(t *testing.T) {
	t.Helper()
	p.write(t, "open.go", safeFile)
	p.write(t, "sign.go", unsafeFile)
	p.write(t, "till/till.go", unfixableFile)
}

func TestAutofixWithoutWriting(t *testing.T) {
	p := newProject(t, shop)
	eachRevision(t, func(t *testing.T, w way) {
		s := p.connect(t, w, newClient(mcp.ClientOptions{
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				t.Error("the user was asked, though nothing is written")
				return &mcp.ElicitResult{Action: "cancel"}, nil
			},
		}))
		dry := s.call(t, "autofix", args{"paths": []string{"."}, "dry_run": true, "unsafe": true})
		dry.wantFindings(t, unfixableFinding)
		dry.wantInBoth(t, "if lit {", "in the shop")
		wantText(t, dry.text, "would make 2 fixes in 2 files")

		crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
		long := "\n" + strings.Repeat("// A line of comment.\n", 600)
		for _, c := range []struct {
			paths      []string
			text, want string
		}{
			{[]string{"open.go"}, safeFile, safeFixed},
			{[]string{"open.go"}, safeFixed, safeFixed},
			{nil, crlf(safeFile), crlf(safeFixed)},
			{nil, safeFile + long, safeFixed + long},
		} {
			r := s.call(t, "autofix", args{"paths": append([]string{}, c.paths...), "source_code": c.text})
			if r.SourceCode == nil || *r.SourceCode != c.want || !strings.HasSuffix(r.text, c.want) || r.Written {
				t.Errorf("fixing\n%s\ngives\n%s", c.text, r.text)
			}
		}
		p.wantFile(t, "open.go", safeFile)
		p.wantFile(t, "sign.go", unsafeFile)
	})
}

func TestLargeFixReportFits(t *testing.T) {
	p := newProject(t, shopHeader)
	p.write(t, "noisy.go", noisy("A", 60))
	p.write(t, "huge.go", "package shop\n\n"+strings.Repeat("var   _   =   1\n", 400))
	const files = 40
	for i := range files {
		p.write(t, fmt.Sprintf("f%d.go", i), strings.ReplaceAll(safeFile, "Open", fmt.Sprint("Open", i)))
	}
	s := p.connect(t, stdio, plainClient())
	r := s.call(t, "autofix", args{"paths": []string{"."}})
	r.wantSmall(t)
	whole := 0
	for _, change := range r.Changed {
		wantText(t, r.text, change.Path)
		if change.Diff != "" {
			whole++
			wantText(t, change.Diff, "+\tif lit {\n", "panic(\"shut\")\n")
		}
	}
	if len(r.Changed) != files+1 || whole == 0 || r.Summary.Shown == 0 || r.Summary.Diagnostics != 60 {
		t.Errorf("got %s", r.json)
	}
	r.wantInBoth(t, fmt.Sprintf("left out for size: %d diffs", files+1-whole))
	next := s.call(t, "inspect", args{"cursor": r.NextCursor, "limit": 100})
	if r.Summary.Shown+next.Summary.Shown != 60 {
		t.Errorf("the next page is %s", next.text)
	}
}

func TestElicitation(t *testing.T) {
	p := newProject(t, shop)
	unsafe := args{"paths": []string{"."}, "unsafe": true}
	eachWay(t, func(t *testing.T, w way) {
		var (
			asked  []string
			answer func() string
		)
		s := p.connect(t, w, newClient(mcp.ClientOptions{
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				asked = append(asked, req.Params.Message)
				return &mcp.ElicitResult{Action: answer()}, nil
			},
		}))
		for action, want := range map[string]string{"accept": unsafeFixed, "decline": unsafeFile, "cancel": unsafeFile} {
			p.reset(t)
			asked, answer = nil, func() string {
				p.wantFile(t, "open.go", safeFile)
				return action
			}
			r := s.call(t, "autofix", unsafe)
			if len(asked) != 1 || strings.Contains(asked[0], "open.go") {
				t.Fatalf("the user was asked %q", asked)
			}
			wantText(t, asked[0], "dupword 1", `-const Sign = "in the the shop"`, `+const Sign = "in the shop"`)
			p.wantFile(t, "open.go", safeFixed)
			p.wantFile(t, "sign.go", want)
			if action != "accept" {
				r.wantInBoth(t, "did not accept")
			}
		}

		p.reset(t)
		asked = nil
		s.call(t, "autofix", args{"paths": []string{"open.go"}, "unsafe": true})
		p.wantFile(t, "open.go", safeFixed)
		if len(asked) > 0 {
			t.Errorf("the user was asked about safe fixes: %q", asked)
		}

		// Consent covers only what was shown.
		edited := unsafeFile + "\n// Back hangs inside.\nconst Back = \"at at noon\"\n"
		answer = func() string {
			p.write(t, "sign.go", edited)
			return map[bool]string{true: "accept", false: "decline"}[len(asked) == 1]
		}
		s.try(t, "autofix", unsafe)
		p.wantFile(t, "sign.go", edited)
	})
}

func TestArgumentDecidesWithoutElicitation(t *testing.T) {
	p := newProject(t, shop)
	eachRevision(t, func(t *testing.T, w way) {
		for _, can := range []*mcp.ClientCapabilities{{}, {Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}} {
			p.reset(t)
			s := p.connect(t, w, newClient(mcp.ClientOptions{Capabilities: can}))
			r := s.call(t, "autofix", args{"paths": []string{"."}, "unsafe": true, "assist": true})
			r.wantFindings(t, unfixableFinding)
			r.wantInBoth(t, "does not offer MCP sampling")
			p.wantFile(t, "sign.go", unsafeFixed)
		}
	})
}

// model is a client's model that gives the replies of a function.
func model(reply func(prompt string) string) func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	return func(_ context.Context, req *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
		text := reply(req.Params.Messages[0].Content.(*mcp.TextContent).Text)
		return &mcp.CreateMessageResult{Role: "assistant", Model: "test", Content: &mcp.TextContent{Text: text}}, nil
	}
}

func total(body string) string {
	return "// Total adds up.\nfunc Total(a, b int) int {\n" + body + "\n}"
}

func TestSampling(t *testing.T) {
	p := newProject(t, shop+"-- till/use.go --\npackage till\n\nvar _ = Total(1, 2)\n")
	good := total("\treturn a + b")
	above, _, _ := strings.Cut(unfixableFile, "// Total")
	repaired := above + good + "\n"
	assist := args{"paths": []string{"till/till.go"}, "assist": true, "enable_only": []string{"ineffassign"}}
	eachWay(t, func(t *testing.T, w way) {
		var proposal string
		s := p.connect(t, w, newClient(mcp.ClientOptions{CreateMessageHandler: model(func(prompt string) string {
			wantText(t, prompt, "line 3: ineffectual assignment to sum", "func Total(")
			if strings.Contains(prompt, "Secret") {
				t.Errorf("more than the declaration was sent:\n%s", prompt)
			}
			return proposal
		})}))
		p.reset(t)
		for text, reason := range map[string]string{
			"Sorry, I cannot.":                                    "does not parse",
			good + "\n\nfunc init() {}":                           "does not stay inside func Total",
			"func Sum(a, b int) int { return a + b }":             "does not stay inside func Total",
			"//go:generate rm x\n\n" + good:                       "does not stay inside func Total",
			total("\treturn a + c"):                               "undefined: c",
			strings.Replace(total("\treturn a"), "a, b", "a", 1):  "too many arguments",
			total("\tsum := 2\n\tsum = a + b\n\treturn sum"):      "does not remove the finding",
			total("\t// add add up\n\treturn a + b"):              "adds a finding",
			total("\tsum := 1 //nolint\n\tsum = a\n\treturn sum"): "adds a //nolint",
		} {
			proposal = text
			r := s.call(t, "autofix", assist)
			r.wantFindings(t, unfixableFinding)
			if len(r.Rejected) != 1 {
				t.Fatalf("for the proposal\n%s\ngot %s", text, r.text)
			}
			r.wantInBoth(t, reason)
			p.wantFile(t, "till/till.go", unfixableFile)
		}

		proposal = "Here it is:\n```go\n" + good + "\n```\n"
		if r := s.call(t, "autofix", args{"source_code": unfixableFile, "assist": true}); *r.SourceCode != repaired {
			t.Errorf("inline source: %s", r.text)
		}
		s.call(t, "autofix", assist).wantFindings(t)
		p.wantFile(t, "till/till.go", repaired)
	})
}

// Each repair adds lines above a finding whose message quotes a line's number.
func TestRepairMayMoveAQuotedLine(t *testing.T) {
	const (
		head     = "package shop\n\nfunc flush() error { return nil }\n\n"
		careless = "func Quit() {\n\tflush()\n}"
		careful  = "func Quit() {\n\tif err := flush(); err != nil {\n\t\tpanic(err)\n\t}\n}"
	)
	for rule, c := range map[string]struct{ rest, remains string }{
		"shadow":    {"\n\nfunc Sum(n int) int {\n\ttotal := n\n\tif n > 0 {\n\t\ttotal := 1\n\t\tprintln(total)\n\t}\n\treturn total\n}\n", "quit.go:14:3 govet"},
		"structtag": {"\n\ntype Price struct {\n\tNet int `json:\"n\"`\n\tTax int `json:\"n\"`\n}\n", "quit.go:13:2 govet"},
	} {
		t.Run(rule, func(t *testing.T) {
			p := newProject(t, shopHeader)
			p.write(t, ".golangci.yml", "version: \"2\"\nlinters: {default: none, enable: [errcheck, govet], settings: {govet: {enable: ["+rule+"]}}}\n")
			p.write(t, "quit.go", head+careless+c.rest)
			s := p.connect(t, stdio, newClient(mcp.ClientOptions{CreateMessageHandler: model(func(prompt string) string {
				if strings.Contains(prompt, "func Quit") {
					return careful
				}
				return c.rest
			})}))
			s.call(t, "autofix", args{"paths": []string{"quit.go"}, "assist": true}).wantFindings(t, c.remains)
			p.wantFile(t, "quit.go", head+careful+c.rest)
		})
	}
}

// A call may take three rounds: roots, the model, and the user.
func TestSamplingNeedsConsent(t *testing.T) {
	p := newProject(t, shopHeader)
	original := "\ufeff" + strings.ReplaceAll(noisy("A", 10), "\n", "\r\n")
	eachWay(t, func(t *testing.T, w way) {
		var action string
		client := newClient(mcp.ClientOptions{
			Capabilities: &mcp.ClientCapabilities{RootsV2: &mcp.RootCapabilities{}},
			CreateMessageHandler: model(func(prompt string) string {
				_, code, _ := strings.Cut(prompt, "```go\n")
				signature, _, _ := strings.Cut(code, "{")
				return signature + "{\n    return 2\n}"
			}),
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				wantText(t, req.Params.Message, "ineffassign 8", "+\treturn 2")
				return &mcp.ElicitResult{Action: action}, nil
			},
		})
		client.AddRoots(&mcp.Root{URI: "file://" + p.dir})
		s := p.connect(t, w, client)
		p.write(t, "a.go", original)
		action = "decline"
		s.call(t, "autofix", args{"paths": []string{"."}, "assist": true})
		p.wantFile(t, "a.go", original)

		action = "accept"
		s.call(t, "autofix", args{"paths": []string{"."}, "assist": true}).wantInBoth(t, "left 2 findings")
		p.wantFile(t, "a.go", strings.Replace(original, "n := 1\r\n\tn = 2\r\n\treturn n", "return 2", 8))
	})
}

func TestRequestStateIsSealed(t *testing.T) {
	p := newProject(t, shop)
	s := p.connect(t, stdio, newClient(mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}))
	params := &mcp.CallToolParams{Name: "autofix", Arguments: args{"paths": []string{"sign.go"}, "unsafe": true}}
	asked, err := s.CallTool(t.Context(), params)
	testenv.Check(t, err)
	params.InputResponses = mcp.InputResponseMap{}
	for key := range asked.InputRequests {
		params.InputResponses[key] = &mcp.ElicitResult{Action: "accept"}
	}
	params.RequestState = asked.RequestState + " "
	if _, err := s.CallTool(t.Context(), params); err == nil {
		t.Error("an altered state was taken")
	}
	p.wantFile(t, "sign.go", unsafeFile)
	params.RequestState = asked.RequestState
	_, err = s.CallTool(t.Context(), params)
	testenv.Check(t, err)
	p.wantFile(t, "sign.go", unsafeFixed)
}

// Only a stateful client can refuse a question without giving up its own call.
func TestClientRefusesQuestions(t *testing.T) {
	p := newProject(t, shop)
	refused := errors.New("the user said no")
	s := p.connect(t, way{revision: oldRevision}, newClient(mcp.ClientOptions{
		CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return nil, refused
		},
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return nil, refused },
	}))
	s.call(t, "autofix", args{"paths": []string{"till"}, "assist": true}).wantInBoth(t, "the client sent none")
	s.call(t, "autofix", args{"paths": []string{"."}, "unsafe": true}).wantFindings(t, unsafeFinding, unfixableFinding)
}

func TestReadOnly(t *testing.T) {
	p := newProject(t, shop)
	eachWay(t, func(t *testing.T, w way) {
		s := p.connect(t, w, plainClient(), "--read-only")
		tools, err := s.ListTools(t.Context(), nil)
		testenv.Check(t, err)
		prompt, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "clean_up_change"})
		testenv.Check(t, err)
		if offered := marshal(t, []any{tools, prompt, s.InitializeResult()}); strings.Contains(offered, "autofix") {
			t.Errorf("autofix is mentioned in %s", offered)
		}
		if _, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "autofix", Arguments: args{"paths": []string{"."}}}); err == nil {
			t.Error("autofix can be called")
		}
		p.wantFile(t, "open.go", safeFile)
	})
}
