package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestReadFile(t *testing.T) {
	dir := testenv.Module(t, "-- small --\ntext\r\n-- large --\n")
	testenv.Check(t, os.Truncate(filepath.Join(dir, "large"), source.MaxSize+1))
	if raw, err := source.ReadFile(filepath.Join(dir, "small")); string(raw) != "text\r\n" {
		t.Errorf("got %q, %v", raw, err)
	}
	for name, want := range map[string]string{"large": "over the limit of 64 MB", ".": "not a regular file", "missing": "no such file"} {
		if _, err := source.ReadFile(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", name, err, want)
		}
	}
}
