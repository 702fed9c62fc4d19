package custom

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Source holds hotlint's module. Package main sets it, as only the root can embed that.
var Source fs.FS

const (
	// importsFile links the plugins into package main.
	importsFile = "plugins.go"
	// stockSuffix marks the copies of go.mod and go.sum that no plugin has changed.
	stockSuffix = ".stock"
)

// stockFiles returns the files that build hotlint without plugins, by their slash
// paths. A custom build gives the same as the hotlint that made it.
func stockFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(Source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case path.Base(name) == "testdata":
			return fs.SkipDir
		case !entry.IsDir() && name != importsFile && !strings.HasSuffix(name, "_test.go"):
			files[strings.TrimSuffix(name, stockSuffix)], err = fs.ReadFile(Source, name) // a copy comes after its namesake
		}
		return err
	})
}

// sourceSum is equal for the programs that can be each other's workers.
var sourceSum = sync.OnceValues(func() (source.Hash, error) {
	files, err := stockFiles()
	key := new(store.Key)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		key.Add(name).AddHash(source.Sum(files[name]))
	}
	return key.Sum(), err
})
