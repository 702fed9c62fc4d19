package runtime

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

const tree = `
-- home/.golangci.toml --
-- w/go.work --
use (
	./a
	./b
)
-- w/a/go.mod --
module a
ignore (
	./gen
	node_modules
)
-- w/a/.golangci.yml --
-- w/a/a.go --
-- w/a/_draft.go --
-- w/a/notes.txt --
-- w/a/gen/x.go --
-- w/a/sub/gen/x.go --
-- w/a/sub/node_modules/x.go --
-- w/a/docs/.golangci.json --
-- w/a/docs/.golangci.yml --
-- w/a/docs/x.go --
-- w/a/testdata/x.go --
-- w/a/vendor/x.go --
-- w/a/.hidden/x.go --
-- w/a/_old/x.go --
-- w/a/nested/go.mod --
module nested
-- w/a/nested/x.go --
-- w/b/go.mod --
module b
-- w/b/x.go --
-- loose/x.go --
-- loose/more/x.go --
-- future/go.mod --
module future
go 1.99
-- future/x.go --
`

// describe lists a plan's shares and skips, with paths from the root.
func describe(p *plan, root string) []string {
	var lines []string
	for _, s := range p.shares {
		if s.err != nil {
			lines = append(lines, s.root+" fails: "+strings.Split(s.err.Error(), ",")[0])
			continue
		}
		line := fmt.Sprint(s.root, " ", s.target.spec.Config, " ", s.target.goWork, ": ", slices.Concat(s.job.Dirs, s.job.Files))
		if s.job.Candidates != nil {
			line += fmt.Sprint(" ", s.job.Candidates, " importing ", s.job.Imported)
		}
		lines = append(lines, line)
	}
	for _, skip := range p.known.Skipped {
		lines = append(lines, fmt.Sprint(skip.Path, " ", skip.Kind, ": ", strings.Split(skip.Reason, ";")[0]))
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], root+"/", "")
	}
	slices.Sort(lines)
	return lines
}

func TestPlan(t *testing.T) {
	root := testenv.Module(t, tree)
	testenv.Check(t, os.Symlink("..", filepath.Join(root, "w/a/sub/loop")))
	at := func(paths ...string) []string {
		for i := range paths {
			paths[i] = filepath.Join(root, paths[i])
		}
		return paths
	}
	unsaved := api.Query{Overlay: api.Overlay{Files: map[string][]byte{root + "/w/b/new/deep/y.go": nil}, Absent: at("w/b/x.go")}}
	for name, test := range map[string]struct {
		req  api.InspectRequest
		want []string
	}{
		"recursive": {api.InspectRequest{Paths: at("w", "w/a/sub"), Recursive: true}, []string{
			"w/a w/a/.golangci.yml w/go.work: [w/a w/a/sub/gen]",
			"w/a w/a/docs/.golangci.json w/go.work: [w/a/docs]",
			"w/a/nested w/a/.golangci.yml off: [w/a/nested]",
			"w/b home/.golangci.toml w/go.work: [w/b]",
		}},
		"named though not walked": {api.InspectRequest{Paths: at("w/a/testdata", "w/a/gen/x.go", "w/a/go.mod")}, []string{
			"w/a w/a/.golangci.yml w/go.work: [w/a/testdata w/a/gen/x.go w/a/go.mod]",
		}},
		"one config for all": {api.InspectRequest{Paths: at("w/a", "w/a/docs"), Options: api.Options{NoConfig: true, Env: []string{"GOWORK=off"}}}, []string{
			"w/a  off: [w/a w/a/docs]",
		}},
		"no module": {api.InspectRequest{Paths: at("loose"), Recursive: true}, []string{
			"loose home/.golangci.toml off: [loose]",
			"loose/more home/.golangci.toml off: [loose/more]",
		}},
		"overlay": {api.InspectRequest{Paths: at("w/b", "w/b/new/deep/y.go", "w/b/x.go"), Recursive: true, Query: unsaved}, []string{
			"w/b home/.golangci.toml w/go.work: [w/b/new/deep w/b/new/deep/y.go]",
			"w/b/x.go failed: there is no such file or directory",
		}},
		"importers": {api.InspectRequest{Paths: at("w/b/x.go"), Importers: true}, []string{
			"w/a w/a/.golangci.yml w/go.work: [] [w/a w/a/sub/gen] importing [w/b]",
			"w/a w/a/docs/.golangci.json w/go.work: [] [w/a/docs] importing [w/b]",
			"w/b home/.golangci.toml w/go.work: [w/b/x.go] [w/b] importing [w/b]",
		}},
		"unusable paths": {api.InspectRequest{Paths: at("future", "nowhere", "w", "w/a/_draft.go", "w/a/notes.txt", "w/a/a.go/x.go")}, []string{
			"future fails: go.mod asks for go1.99",
			"nowhere failed: there is no such file or directory",
			"w failed: it holds no Go files of its own",
			`w/a/_draft.go excluded: the go command ignores files whose names begin with "_" or "."`,
			"w/a/a.go/x.go failed: it cannot be read: not a directory",
			"w/a/notes.txt failed: it is not a Go file",
		}},
		"no go command": {api.InspectRequest{Paths: at("w/b"), Options: api.Options{Env: []string{"PATH=" + root}}}, []string{
			"w/b fails: the go command is not on the PATH; install Go (https://go.dev/dl) or add its bin directory to the PATH",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			test.req.Options.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + root + "/home"}, test.req.Options.Env...)
			if got := describe(newPlan(&layout{}, &test.req, ""), root); !slices.Equal(got, test.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(test.want, "\n"))
			}
		})
	}
}

func TestCallersShareAWorkerUnlessFindingsMayDiffer(t *testing.T) {
	root := testenv.Module(t, "-- go.mod --\nmodule m\n-- .git/HEAD --\n")
	key := func(options api.Options) string {
		options.Env = append([]string{"PATH=" + os.Getenv("PATH"), "GOENV=" + root + "/go.env"}, options.Env...)
		v := newView(&layout{}, &options, &api.Overlay{})
		target, err := v.targetOf(root, v.ownerOf(root), "")
		testenv.Check(t, err)
		return target.key()
	}
	plain := key(api.Options{})
	for _, same := range []api.Options{
		{Env: []string{"TERM=xterm", "GOOGLE_API_KEY=x", "GOMAXPROCS=1", "GOOS=plan9", "GOOS="}},
		{Env: []string{"PATH=" + root + ":" + os.Getenv("PATH")}},
		{Roots: []string{root, root + "/sub"}},
	} {
		if key(same) != plain {
			t.Errorf("%+v gets a worker of its own", same)
		}
	}
	for _, other := range []api.Options{
		{Env: []string{"GOFLAGS=-tags=x"}}, {Env: []string{"GOOS=plan9"}}, {Env: []string{"CGO_ENABLED=0"}},
		{Env: []string{"HOTLINT_VERIFY=1"}},
		{Env: []string{"GOTOOLCHAIN=go1.25.0"}}, {BuildTags: []string{"x"}}, {Roots: []string{filepath.Dir(root)}},
	} {
		if key(other) == plain {
			t.Errorf("%+v shares a worker", other)
		}
	}
	testenv.WriteFile(t, root+"/go.env", "GOOS=plan9\n")
	if key(api.Options{}) == plain {
		t.Error("go env -w goes unnoticed")
	}
}

func TestOnlyAShimIsAskedWhichGoItStarts(t *testing.T) {
	root := testenv.Module(t, "-- sdk/bin/go --\n-- sdk/src/runtime/x.go --\n-- shims/go --\n-- manager/bin/run --\n-- links/x --\n-- linked-shims/x --\n")
	for _, program := range []string{"sdk/bin/go", "shims/go", "manager/bin/run"} {
		testenv.Check(t, os.Chmod(filepath.Join(root, program), 0o777))
	}
	testenv.Check(t, os.Symlink("../sdk/bin/go", root+"/links/go"))
	testenv.Check(t, os.Symlink("../manager/bin/run", root+"/linked-shims/go"))
	for dir, want := range map[string]bool{"sdk/bin": false, "links": false, "shims": true, "linked-shims": true} {
		command, err := new(layout).goCommand([]string{"PATH=" + filepath.Join(root, dir)})
		testenv.Check(t, err)
		found := &target{goCommand: command}
		if asked := found.throughShim(t.Context()) != found; asked != want {
			t.Errorf("the go in %s: asked is %v", dir, asked)
		}
	}
}

func TestCheckRequest(t *testing.T) {
	largest := make([]byte, source.MaxSize+1)
	overlay := func(n, size int) api.Query {
		files := map[string][]byte{}
		for i := range n {
			files[fmt.Sprintf("/%d.go", i)] = largest[:size]
		}
		return api.Query{Overlay: api.Overlay{Files: files}}
	}
	testenv.Check(t, CheckRequest(&api.InspectRequest{Paths: slices.Repeat([]string{"/a"}, MaxPaths), Query: overlay(4, source.MaxSize)}))
	for want, req := range map[string]*api.InspectRequest{
		"limit is 100000": {Paths: slices.Repeat([]string{"/a"}, MaxPaths+1)},
		"limit of 64 MB":  {Query: overlay(1, source.MaxSize+1)},
		"limit is 256 MB": {Query: overlay(5, source.MaxSize)},
		"absolute":        {Paths: []string{"a.go"}},
	} {
		if usage, ok := errors.AsType[*api.UsageError](CheckRequest(req)); !ok || !strings.Contains(usage.Message, want) {
			t.Errorf("got %v, want %q", usage, want)
		}
	}
}
