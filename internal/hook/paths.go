package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

func isGo(path string) bool { return strings.HasSuffix(path, ".go") }

// isChecked reports whether linters have anything to say about a file.
func isChecked(path string) bool { return isGo(path) || filepath.Base(path) == "go.mod" }

func isConfig(path string) bool { return slices.Contains(api.ConfigNames, filepath.Base(path)) }

// isForeign reports whether a file below dir is a vendored copy or a fixture.
func isForeign(dir, path string) bool {
	below, ok := strings.CutPrefix(path, dir+string(filepath.Separator))
	return ok && slices.ContainsFunc(strings.Split(below, string(filepath.Separator)), isForeignDir)
}

func isForeignDir(name string) bool { return name == "vendor" || name == "testdata" }

// unitOf returns what is checked as a whole when a file changes: a Go file's
// directory, and any other file itself.
func unitOf(path string) string {
	if isGo(path) {
		return filepath.Dir(path)
	}
	return path
}

func moduleRoot(dir string) string { return env.Nearest(dir, "go.mod", "go.work") }

// readText returns a file's normalised text. Throughout this package an empty
// text stands for a file that does not exist.
func readText(path string) []byte {
	text, _ := source.ReadText(path)
	return text
}
