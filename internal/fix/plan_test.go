package fix_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/worker"
	"github.com/hotlint/hotlint/internal/worker/engine"
	"github.com/hotlint/hotlint/test/testenv"
)

// TestMain lets the test binary be its own runtime's worker.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != worker.Command {
		m.Run()
		return
	}
	start := func(ctx context.Context, spec api.Spec) (worker.Engine, error) { return engine.New(ctx, spec) }
	if err := worker.Serve(context.Background(), os.Args[2:], start); err != nil {
		panic(err)
	}
}

// watched is the real runtime, with a test looking on between its inspections.
type watched struct {
	api.Service
	dir      string
	requests []api.InspectRequest
	after    func()
}

func (w *watched) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	w.requests = append(w.requests, *req)
	defer w.after()
	return w.Service.Inspect(ctx, req, progress)
}

func (w *watched) path(name string) string { return filepath.Join(w.dir, name) }

func (w *watched) request(name string) *fix.Request {
	return &fix.Request{Inspect: api.InspectRequest{Options: api.Options{Env: os.Environ()}, Paths: []string{w.path(name)}, Recursive: true}}
}

func watch(t *testing.T, files string) *watched {
	t.Helper()
	dir := testenv.Module(t, `
-- go.mod --
module example.com/p

go 1.24
-- .golangci.yml --
version: "2"
linters:
  default: none
  enable: [misspell, nakedret, staticcheck]
  settings:
    nakedret:
      max-func-lines: 1
`+files)
	r := runtime.New(runtime.Settings{Log: t.Output(), Memory: 4 << 30, Idle: time.Hour})
	t.Cleanup(r.Close)
	return &watched{Service: r, dir: dir, after: func() {}}
}

const (
	typo       = "\n// B is seperate.\nvar B int\n" //nolint:misspell // for the fixer to find
	label      = "package p\n\nfunc Label(on bool) bool {\n\treturn on == true\n}\n"
	fixedLabel = "package p\n\nfunc Label(on bool) bool {\n\treturn on\n}\n"
)

func TestFixesThatNeedANewerGoAreNotTriedOneByOne(t *testing.T) {
	const count = 20
	var code strings.Builder
	for i := range count {
		fmt.Fprintf(&code, "\nfunc Flat%d(s string) string {\n\treturn strings.Replace(s, \"a\", \"b\", -1)\n}\n", i)
	}
	w := watch(t, "-- a.go --\npackage p\n\nimport \"strings\"\n"+code.String()+"-- b.go --\n"+label)
	testenv.WriteFile(t, w.path("go.mod"), "module example.com/p\n\ngo 1.11\n")
	outcome, err := fix.Plan(t.Context(), w, w.request("."))
	testenv.Check(t, err)
	if len(outcome.Applied) != 1 || len(outcome.Rejected) != count || len(w.requests) > count/2 {
		t.Errorf("%d applied and %d rejected in %d inspections", len(outcome.Applied), len(outcome.Rejected), len(w.requests))
	}
}

func TestApplyLosesNoSave(t *testing.T) {
	for name, c := range map[string]struct {
		savesAfter func(inspection int) bool
		want       string
	}{
		"a save after the first analysis": {func(n int) bool { return n == 1 }, fixedLabel},
		"a save just before the write":    {func(n int) bool { return n == 2 }, fixedLabel},
		"saves without end":               {func(int) bool { return true }, label},
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t, "-- a.go --\n"+label+"-- b.go --\npackage p\n"+typo)
			saved := ""
			w.after = func() {
				if n := len(w.requests); c.savesAfter(n) {
					line := fmt.Sprintf("// saved %d\n\n", n)
					saved = line + saved
					testenv.WriteFile(t, w.path("a.go"), line+testenv.ReadFile(t, w.path("a.go")))
				}
			}
			outcome, err := write.Apply(t.Context(), w, w.request("."))
			testenv.Check(t, err)
			if got := testenv.ReadFile(t, w.path("a.go")); got != saved+c.want {
				t.Errorf("got %q, want %q", got, saved+c.want)
			}
			if got := testenv.ReadFile(t, w.path("b.go")); !strings.Contains(got, "separate") {
				t.Errorf("the quiet file was not fixed: %q", got)
			}
			if c.want == fixedLabel {
				return
			}
			if r := outcome.Rejected; len(r) != 1 || r[0].Finding.Code != "S1002" || r[0].Reason != fix.ChangedReason {
				t.Errorf("got the rejections %+v", r)
			}

			w.after = func() {}
			_, err = write.Apply(t.Context(), w, w.request("."))
			testenv.Check(t, err)
			if got := testenv.ReadFile(t, w.path("a.go")); got != saved+fixedLabel {
				t.Errorf("a quiet second run left %q", got)
			}
		})
	}
}

func TestBodyFixTakesTwoInspections(t *testing.T) {
	w := watch(t, "-- a.go --\n"+label)
	outcome, err := fix.Plan(t.Context(), w, w.request("a.go"))
	testenv.Check(t, err)
	if len(outcome.Changes) != 1 || string(outcome.Changes[0].New) != fixedLabel {
		t.Errorf("got the changes %+v", outcome.Changes)
	}
	if len(w.requests) != 2 || w.requests[1].Importers {
		t.Errorf("got %d inspections, want two without importers", len(w.requests))
	}
}

func TestPackagesShareTheSearchForOffenders(t *testing.T) {
	const packages, good = 12, 16
	var files strings.Builder
	for p := range packages {
		fmt.Fprintf(&files, "-- p%d/a.go --\npackage p\n\nfunc Bad() (_ int) {\n\treturn\n}\n", p)
		for f := range good {
			fmt.Fprintf(&files, "\nfunc Good%d() (n int) {\n\treturn\n}\n", f)
		}
	}
	w := watch(t, files.String())
	outcome, err := fix.Plan(t.Context(), w, w.request("."))
	testenv.Check(t, err)
	if len(outcome.Applied) != packages*good || len(outcome.Rejected) != packages {
		t.Errorf("got %d applied and %d rejected", len(outcome.Applied), len(outcome.Rejected))
	}
	if len(w.requests) >= packages {
		t.Errorf("%d packages took %d inspections", packages, len(w.requests))
	}
}

func TestLintersWithoutFixesRunLast(t *testing.T) {
	w := watch(t, "-- a.go --\n"+label+"\nvar Global int\n")
	req := w.request(".")
	req.Inspect.Query.Selection.Enable = strings.Fields("asciicheck bidichk cyclop dogsled errcheck funlen gochecknoglobals gochecknoinits gocyclo lll")
	outcome, err := fix.Plan(t.Context(), w, req)
	testenv.Check(t, err)
	if f := outcome.Remaining.Findings; len(outcome.Applied) != 1 || len(f) != 1 || f[0].Linter != "gochecknoglobals" {
		t.Errorf("%d fixes left %+v", len(outcome.Applied), f)
	}
	for i, r := range w.requests {
		if last := i == len(w.requests)-1; slices.Contains(r.Query.Selection.Disable, "lll") == last {
			t.Errorf("inspection %d of %d disabled %q", i+1, len(w.requests), r.Query.Selection.Disable)
		}
	}
}

func TestSelect(t *testing.T) {
	w := watch(t, "-- a.go --\n"+label+typo)
	req := w.request("a.go")
	req.Select = func(f *api.Finding) bool { return f.Linter == "misspell" }
	outcome, err := fix.Plan(t.Context(), w, req)
	testenv.Check(t, err)
	if len(outcome.Changes) != 1 || string(outcome.Changes[0].New) != label+"\n// B is separate.\nvar B int\n" || len(outcome.Rejected) != 0 {
		t.Errorf("got %+v", outcome)
	}
}

func TestTry(t *testing.T) {
	w := watch(t, "-- a.go --\n"+label+"-- a_test.go --\npackage p_test\n\nimport \"example.com/p\"\n\nvar _ = p.Label\n")
	req := w.request("a.go")
	req.Inspect.Query.CompileOnly = true
	for _, c := range []struct{ old, with, want string }{
		{"on == true", `strings.Count("a","b")>0`, "import \"strings\"\n\nfunc Label(on bool) bool {\n\treturn strings.Count(\"a\", \"b\") > 0\n"},
		{"on == true", "off", "it would not compile: a.go:4: undefined: off"},
		{"on == true", "on ==", "it would not compile: a.go:5: syntax error"},
		{"Label", "Title", "it would not compile: a_test.go:5: undefined: p.Label"},
		{"on == true", "on == true", "it changes nothing"},
	} {
		start := strings.Index(label, c.old)
		edit := api.Edit{Path: w.path("a.go"), Start: start, End: start + len(c.old), Text: c.with}
		outcome, err := fix.Try(t.Context(), w, req, &api.Finding{Path: edit.Path}, api.Fix{Edits: []api.Edit{edit}})
		testenv.Check(t, err)
		var got []string
		for _, change := range outcome.Changes {
			got = append(got, string(change.New))
		}
		for _, r := range outcome.Rejected {
			got = append(got, r.Reason)
		}
		if len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%s: got %q, want %q", c.with, got, c.want)
		}
	}
}

// restless offers a fix of a.go at every inspection, and keeps the texts that were vetted.
type restless struct {
	*watched
	vetted []string
}

func (r *restless) Inspect(ctx context.Context, req *api.InspectRequest, progress func(api.Progress)) (*api.Result, error) {
	result, err := r.watched.Inspect(ctx, req, progress)
	if err != nil {
		return nil, err
	}
	path := r.path("a.go")
	if req.Query.Vet {
		r.vetted = append(r.vetted, string(req.Query.Overlay.Files[path]))
	}
	at := strings.Index(fixedLabel, "return ") + len("return ")
	grow := api.Fix{Grade: api.Safe, Edits: []api.Edit{{Path: path, Start: at, End: at, Text: "!"}}}
	result.Findings = append(result.Findings, api.Finding{Path: path, Linter: "restless", Fixes: []api.Fix{grow}})
	return result, nil
}

func TestFixesThatNeverSettleEndOnAVerifiedText(t *testing.T) {
	r := &restless{watched: watch(t, "-- a.go --\n"+fixedLabel)}
	req := r.request("a.go")
	req.Inspect.Query.CompileOnly = true
	outcome, err := fix.Plan(t.Context(), r, req)
	testenv.Check(t, err)
	if len(outcome.Changes) != 1 || !slices.Contains(r.vetted, string(outcome.Changes[0].New)) {
		t.Errorf("the changes %+v are not among the vetted texts", outcome.Changes)
	}
	if got := outcome.Rejected; len(got) != 1 || !strings.Contains(got[0].Reason, "still changing after 40 rounds") {
		t.Errorf("got the rejections %+v", got)
	}
}
