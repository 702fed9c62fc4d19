package custom

import (
	"os"
	"strings"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// input is a file that went into a build, or the directory of a local plugin's package.
type input struct {
	Path string
	Sum  source.Hash
}

// inputSum identifies a file's text, or the names of the Go files that a directory
// can give to a build.
func inputSum(path string) (source.Hash, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		text, err := source.ReadText(path)
		return source.Sum(text), err
	}
	entries, err := os.ReadDir(path)
	names := new(store.Key)
	for _, entry := range entries {
		if name := entry.Name(); source.IsGoFile(name) && !strings.HasSuffix(name, "_test.go") {
			names.Add(name)
		}
	}
	return names.Sum(), err
}
