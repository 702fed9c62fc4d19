package mcpserver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/test/testenv"
)

func clientWithRoots(dirs ...string) *mcp.Client {
	client := newClient(mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{RootsV2: &mcp.RootCapabilities{ListChanged: true}}})
	for _, dir := range dirs {
		client.AddRoots(&mcp.Root{URI: "file://" + filepath.ToSlash(dir)})
	}
	return client
}

func TestClientRoots(t *testing.T) {
	p := newProject(t, shop)
	elsewhere := &project{dir: testenv.TempDir(t), environ: p.environ}
	till := filepath.Join(p.dir, "till")
	eachWay(t, func(t *testing.T, w way) {
		elsewhere.connect(t, w, plainClient()).refuse(t, "inspect", args{"paths": []string{till}}, "outside the roots", "--root")

		client := clientWithRoots(till)
		s := elsewhere.connect(t, w, client)
		s.call(t, "inspect", nil).wantFindings(t, filepath.Join(p.dir, unfixableFinding))
		s.call(t, "inspect", args{"paths": []string{"till.go"}}).wantFindings(t, filepath.Join(p.dir, unfixableFinding))
		wantText(t, s.read(t, "hotlint://diagnostics/till.go"), "ineffassign")
		open := args{"paths": []string{filepath.Join(p.dir, "open.go")}}
		s.refuse(t, "inspect", open, "outside the roots")
		client.AddRoots(&mcp.Root{URI: "file://" + p.dir})
		s.call(t, "inspect", open).wantFindings(t, filepath.Join(p.dir, safeFinding))

		p.connect(t, w, clientWithRoots()).call(t, "inspect", open).wantFindings(t, safeFinding)
		if w.http {
			elsewhere.connect(t, w, client, "--no-auth").refuse(t, "inspect", open, "outside the roots")
		}
	})
}

func TestNothingOutsideTheRoots(t *testing.T) {
	const hidden = "Hidden"
	secret := strings.ReplaceAll(safeFile, "lit", "lit"+hidden)
	p := newProject(t, shopHeader+"-- outside/secret.go --\n"+secret+"-- root/till/till.go --\n"+unfixableFile)
	testenv.Check(t, os.Mkdir(filepath.Join(p.dir, "root/linked"), 0o777))
	for link, target := range map[string]string{"root/dirlink": "../outside", "root/linked/link.go": "../../outside/secret.go", "root/dangling.go": "../outside/new.go"} {
		testenv.Check(t, os.Symlink(target, filepath.Join(p.dir, link)))
	}
	far := filepath.Join(testenv.TempDir(t), "far.go") // outside the repository as well
	testenv.WriteFile(t, far, hidden+" is not Go")
	testenv.Check(t, os.Mkdir(filepath.Join(p.dir, "root/far"), 0o777))
	testenv.Check(t, os.Symlink(far, filepath.Join(p.dir, "root/far/link.go")))
	p.commit(t)
	inRoot := &project{dir: filepath.Join(p.dir, "root"), environ: p.environ}
	eachWay(t, func(t *testing.T, w way) {
		s := inRoot.connect(t, w, clientWithRoots(p.dir), "--root", ".")
		s.call(t, "inspect", args{"paths": []string{"till"}}).wantFindings(t, unfixableFinding)
		for _, path := range []string{
			"..", "../...", "../outside/secret.go", "till/../../outside", "missing/../../outside", filepath.Join(p.dir, "outside"), "file://" + p.dir + "/outside",
			"dirlink", "dirlink/secret.go", "dirlink/new.go", "dirlink/..", "linked/link.go", "dangling.go",
		} {
			for _, tool := range []string{"inspect", "autofix"} {
				s.refuse(t, tool, args{"paths": []string{"till", path}}, "outside the roots")
				s.refuse(t, tool, args{"paths": []string{path}, "source_code": safeFile}, "outside the roots")
			}
			s.refuse(t, "list_linters", args{"path": path}, "outside the roots")
			s.refuse(t, "explain", args{"code": "errcheck", "path": path}, "outside the roots")
			s.refuse(t, "suggest_config", args{"path": path}, "outside the roots")
			for _, prefix := range []string{"hotlint://diagnostics/", "hotlint://config/"} {
				s.refuseRead(t, prefix+strings.ReplaceAll(path, ".", "%2E"), "outside the roots")
			}
			if got := s.complete(t, "path", path+"/"); len(got) > 0 {
				t.Errorf("%s completes to %q", path, got)
			}
		}
		for _, tool := range []string{"inspect", "autofix"} {
			if r := s.try(t, tool, args{"paths": []string{"linked", "far"}}); strings.Contains(r.text+r.json, hidden) || len(r.Skipped) < 2 {
				t.Errorf("%s followed a link in the directory: %s", tool, r.text)
			}
		}
		s.refuse(t, "inspect", args{"paths": []string{"till"}, "new_from_rev": "--output=" + filepath.Join(p.dir, "written")}, "no commit")
	})
	if status := testenv.Git(t, p.dir, p.environ, "status", "--porcelain"); status != "" {
		t.Errorf("something was written:\n%s", status)
	}
}
