package mcpserver_test

import (
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestCheckoutKeepsACallToAWorktree(t *testing.T) {
	p := newProject(t, shop)
	p.commit(t)
	inside, outside := filepath.Join(p.dir, ".claude/worktrees/w"), filepath.Join(testenv.TempDir(t), "far")
	for _, dir := range []string{inside, outside} {
		testenv.Git(t, p.dir, p.environ, "worktree", "add", "-q", dir)
	}
	s := p.connect(t, way{revision: oldRevision}, plainClient())

	fixed := s.call(t, "autofix", args{"paths": []string{"open.go"}, "checkout": inside})
	wantText(t, fixed.text, "checkout: "+inside+"\n")
	wantText(t, fixed.json, `"checkout":`+marshal(t, inside))
	wantText(t, p.read(t, ".claude/worktrees/w/open.go"), "if lit {")
	s.call(t, "inspect", args{"checkout": inside}).wantFindings(t, unsafeFinding, unfixableFinding)
	wantText(t, s.call(t, "inspect", args{"checkout": p.dir}).text, "checkout: "+p.dir+"\n", "open.go:5")

	s.refuse(t, "autofix", args{"paths": []string{filepath.Join(p.dir, "open.go")}, "checkout": inside}, "outside the roots")
	s.refuse(t, "autofix", args{"paths": []string{"open.go"}, "checkout": outside}, "outside the roots")
	s.refuse(t, "explain", args{"code": "S1002", "checkout": "till"}, "not the root of a git worktree")
	p.wantFile(t, "open.go", safeFile)
}
