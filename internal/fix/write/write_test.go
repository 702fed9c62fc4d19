package write

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestChangesWritesAllOrNone(t *testing.T) {
	dir := testenv.Module(t, "-- a.go --\nold\n-- b.go --\nsaved since\n")
	a, b := filepath.Join(dir, "a.go"), filepath.Join(dir, "b.go")
	for _, second := range []string{b, filepath.Join(dir, "deleted.go")} {
		err := Changes(t.Context(), []fix.Change{change(a, "old\n", "new\n"), change(second, "old\n", "new\n")})
		if stale, ok := errors.AsType[*StaleError](err); !ok || len(stale.Paths) != 1 || stale.Paths[0] != second {
			t.Errorf("got error %v, want %s to be stale", err, second)
		}
		wantFiles(t, dir, "a.go: old\nb.go: saved since\n")
	}
}

// Both changes pass the first look, and the second fails only at its rename.
func TestChangesUndoesAPartialWrite(t *testing.T) {
	dir := testenv.Module(t, "-- a.go --\nold\n")
	a, link := filepath.Join(dir, "a.go"), filepath.Join(dir, "link.go")
	testenv.Check(t, os.Symlink(a, link))
	if err := Changes(t.Context(), []fix.Change{change(a, "old\n", "one\n"), change(link, "old\n", "two\n")}); err == nil {
		t.Error("both changes to one file were written")
	}
	wantFiles(t, dir, "a.go: old\nlink.go: old\n")
}

func TestChangesSkipsUnsavedText(t *testing.T) {
	dir := testenv.Module(t, "-- a.go --\nold\n")
	c := change(filepath.Join(dir, "a.go"), "old\n", "new\n")
	c.Unsaved = true
	testenv.Check(t, Changes(t.Context(), []fix.Change{c}))
	wantFiles(t, dir, "a.go: old\n")
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	dir := testenv.Module(t, "-- a.go --\n")
	path := filepath.Join(dir, "a.go")
	const writers, lines = 8, 10
	var wg sync.WaitGroup
	for range writers {
		wg.Go(func() {
			for written := 0; written < lines; {
				old, err := os.ReadFile(path)
				if err == nil {
					err = Changes(t.Context(), []fix.Change{change(path, string(old), string(old)+"x\n")})
				}
				if err == nil {
					written++
				} else if _, stale := errors.AsType[*StaleError](err); !stale {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	wantFiles(t, dir, "a.go: "+strings.Repeat("x\n", writers*lines))
}

func change(path, before, after string) fix.Change {
	return fix.Change{Path: path, Old: []byte(before), New: []byte(after)}
}

// wantFiles compares a whole directory, so it also finds a forgotten temporary file.
func wantFiles(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testenv.Check(t, err)
	var got strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&got, "%s: %s", entry.Name(), testenv.ReadFile(t, filepath.Join(dir, entry.Name())))
	}
	if got.String() != want {
		t.Errorf("got files %q, want %q", got.String(), want)
	}
}
