package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestWatchSeesAChangeThatWasUndone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.go")
	testenv.WriteFile(t, path, "package a\n")
	held := ReadFile(path).Watch()
	if !held() {
		t.Fatal("an untouched file counts as changed")
	}
	testenv.Check(t, os.Link(path, path+".old")) // so that its inode is not used again
	for _, text := range []string{"package b\n", "package a\n"} {
		testenv.WriteFile(t, path+".new", text)
		testenv.Check(t, os.Rename(path+".new", path))
	}
	if held() {
		t.Error("the change was missed")
	}
}
