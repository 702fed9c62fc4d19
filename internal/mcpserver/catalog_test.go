package mcpserver_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestToolList(t *testing.T) {
	s := newProject(t, shop).connect(t, stdio, plainClient())
	list, err := s.ListTools(t.Context(), nil)
	testenv.Check(t, err)
	if size := len(marshal(t, list)); size >= sizeLimit {
		t.Errorf("the list has %d bytes", size)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
		if writes := tool.Name == "autofix"; tool.Annotations.ReadOnlyHint == writes || *tool.Annotations.DestructiveHint != writes || len(tool.Description) > 1024 {
			t.Errorf("%s is described as %s", tool.Name, marshal(t, tool))
		}
		for name, property := range recode[jsonschema.Schema](t, tool.InputSchema).Properties {
			if property.Type == "" || property.Description == "" || property.Type == "array" && property.Items.Type == "" {
				t.Errorf("%s.%s is not portable", tool.Name, name)
			}
		}
	}
	if want := []string{"autofix", "explain", "inspect", "list_linters", "suggest_config"}; !slices.Equal(names, want) {
		t.Errorf("the tools are %q", names)
	}
	wantText(t, s.InitializeResult().Instructions[:512], "inspect", "autofix", "skipped")
}

func TestCatalogTools(t *testing.T) {
	p := newProject(t, shop+"-- other/.golangci.yml --\nversion: \"2\"\nlinters:\n  default: none\n  enable: [errcheck]\n-- other/a.go --\npackage other\n")
	type table struct {
		Enabled, Disabled map[string]string
		CanFix            []string
	}
	all := unmarshal[report.Linters](t, testenv.Run(t, p.dir, p.environ, "", "linters", "--format", "json").Stdout).Linters
	eachRevision(t, func(t *testing.T, w way) {
		s := p.connect(t, w, plainClient())
		r := s.call(t, "list_linters", nil)
		r.wantSmall(t)
		listed := unmarshal[table](t, r.json)
		for _, linter := range all {
			summary := map[bool]map[string]string{true: listed.Enabled, false: listed.Disabled}[linter.Enabled][linter.Name]
			start := strings.TrimSuffix(summary, "…")
			if start == "" || !strings.HasPrefix(linter.Summary, start) || slices.Contains(listed.CanFix, linter.Name) != linter.CanFix {
				t.Errorf("%+v is listed as %q", linter, summary)
			}
			wantText(t, r.text, linter.Name, summary)
		}
		for _, c := range []struct {
			arguments args
			want      string
		}{
			{args{"state": "enabled"}, "dupword gofmt ineffassign staticcheck"},
			{args{"state": "enabled", "path": "other"}, "errcheck"},
			{args{"filter": "INEFF"}, "ineffassign"},
		} {
			r := s.call(t, "list_linters", c.arguments)
			listed := unmarshal[table](t, r.json)
			if got := strings.Join(slices.Sorted(maps.Keys(listed.Enabled)), " "); got != c.want || strings.Contains(r.text, "…") {
				t.Errorf("%v gives %s", c.arguments, r.text)
			}
		}

		s.call(t, "explain", args{"code": "S1002"}).wantInBoth(t, "boolean constant", "safe", "nolint", "https://")
		s.refuse(t, "explain", args{"code": "errchek"}, "errcheck")

		suggested := s.call(t, "suggest_config", args{"path": "till"})
		suggested.wantSmall(t)
		suggested.wantInBoth(t, "nothing was written", "dupword", "errcheck")
		wantText(t, suggested.text, testenv.Run(t, p.dir, p.environ, "", "suggest-config", "till").Stdout)
	})
}

func TestEachLintersExplanationFits(t *testing.T) {
	s := newProject(t, shop).connect(t, stdio, plainClient())
	for name := range unmarshal[struct{ Disabled map[string]string }](t, s.call(t, "list_linters", nil).json).Disabled {
		s.call(t, "explain", args{"code": name}).wantSmall(t)
	}
}

func (s *session) read(t *testing.T, uri string) string {
	t.Helper()
	result, err := s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
	testenv.Check(t, err)
	return result.Contents[0].Text
}

func (s *session) refuseRead(t *testing.T, uri, reason string) {
	t.Helper()
	_, err := s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != jsonrpc.CodeInvalidParams || !strings.Contains(refusal.Message, reason) {
		t.Errorf("reading %s gives %v, want %q", uri, err, reason)
	}
}

func (s *session) complete(t *testing.T, argument, typed string) []string {
	t.Helper()
	refs := map[string]*mcp.CompleteReference{
		"code":   {Type: "ref/resource", URI: "hotlint://rule/{code}"},
		"path":   {Type: "ref/resource", URI: "hotlint://diagnostics/{+path}"},
		"linter": {Type: "ref/prompt", Name: "adopt_linter"},
	}
	result, err := s.Complete(t.Context(), &mcp.CompleteParams{Ref: refs[argument], Argument: mcp.CompleteParamsArgument{Name: argument, Value: typed}})
	testenv.Check(t, err)
	return result.Completion.Values
}

func TestResourcesAndPrompts(t *testing.T) {
	p := newProject(t, shop+"-- a b/é.go --\n"+safeFile)
	eachWay(t, func(t *testing.T, w way) {
		s := p.connect(t, w, plainClient())
		wantText(t, s.read(t, "hotlint://rule/S1002"), "boolean constant")
		wantText(t, s.read(t, "hotlint://rule/revive%2Fvar-naming"), "var-naming")
		wantText(t, s.read(t, "hotlint://config"), "dupword")
		wantText(t, s.read(t, "hotlint://config/till/till.go"), "dupword")
		if got := findings(unmarshal[*report.Report](t, s.read(t, "hotlint://diagnostics/a%20b/%C3%A9.go"))); !slices.Equal(got, []string{"a b/é.go:5:5 staticcheck"}) {
			t.Errorf("the diagnostics are %q", got)
		}
		s.refuseRead(t, "hotlint://rule/errchek", "errcheck")
		s.refuseRead(t, "hotlint://diagnostics/missing.go", "missing.go")

		for _, c := range [][3]string{
			{"code", "sa400", "SA4000 SA4001 SA4003 SA4004 SA4005 SA4006 SA4008 SA4009"},
			{"linter", "ineff", "ineffassign"},
			{"path", "t", "till/"},
			{"path", "till/", "till/till.go"},
		} {
			if got := strings.Join(s.complete(t, c[0], c[1]), " "); got != c[2] {
				t.Errorf("the %s %q completes to %q", c[0], c[1], got)
			}
		}
		if n := len(s.complete(t, "code", "")); n != 100 {
			t.Errorf("there are %d completions", n)
		}

		for _, c := range []struct{ name, argument, value, want string }{
			{"clean_up_change", "rev", "main", `since \"main\"`},
			{"adopt_linter", "linter", "errorlint", `enable_only [\"errorlint\"]`},
		} {
			prompt, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: c.name, Arguments: map[string]string{c.argument: c.value}})
			testenv.Check(t, err)
			wantText(t, marshal(t, prompt.Messages), c.want, "autofix")
		}
	})
}

func TestSubscription(t *testing.T) {
	p := newProject(t, shop)
	eachWay(t, func(t *testing.T, w way) {
		p.reset(t)
		updates, listening := make(chan string, 100), make(chan bool, 100)
		client := newClient(mcp.ClientOptions{
			ResourceUpdatedHandler: func(_ context.Context, req *mcp.ResourceUpdatedNotificationRequest) { updates <- req.Params.URI },
		})
		client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
				if method == "notifications/subscriptions/acknowledged" {
					listening <- true
				}
				return next(ctx, method, req)
			}
		})
		s := p.connect(t, w, client, "--wait=0") // or the end of a slow first look is an update too
		const uri = "hotlint://diagnostics/open.go"
		for _, uri := range []string{"hotlint://diagnostics/till", uri} {
			testenv.Check(t, s.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
			if w.revision == newRevision {
				receive(t, listening)
			}
		}
		for _, text := range []string{safeFixed, safeFile} {
			p.write(t, "open.new", text) // a look must not find the file half written
			testenv.Check(t, os.Rename(filepath.Join(p.dir, "open.new"), filepath.Join(p.dir, "open.go")))
			if got := receive(t, updates); got != uri {
				t.Errorf("%s was updated", got)
			}
			if got := s.read(t, uri); strings.Contains(got, "S1002") != (text == safeFile) {
				t.Errorf("the diagnostics are %s", got)
			}
		}
		testenv.Check(t, s.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: uri}))
	})
}
