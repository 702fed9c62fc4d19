package parity

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// fsnotifyBuilds include all of its files.
var fsnotifyBuilds = []string{
	"linux/amd64", "linux/amd64+appengine", "darwin/arm64", "windows/amd64",
	"freebsd/amd64", "openbsd/amd64", "netbsd/amd64", "dragonfly/amd64", "solaris/amd64",
}

// TestPlatforms holds --platform all to the joined findings of a run of golangci-lint for each build.
func TestPlatforms(t *testing.T) {
	testenv.NeedFull(t)
	dir, environ := testenv.CopyModule(t, "github.com/fsnotify/fsnotify"), append(testenv.Env(t), "CGO_ENABLED=0")
	// Its tests do not compile under appengine.
	testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), "version: \"2\"\nrun: {tests: false}\n")
	var want findings
	having, including := map[string]int{}, map[string]int{} // builds, by finding and by file
	for _, build := range fsnotifyBuilds {
		port, tags, _ := strings.Cut(build, "+")
		goos, goarch, _ := strings.Cut(port, "/")
		there := slices.Concat(environ, []string{"GOOS=" + goos, "GOARCH=" + goarch, "GOFLAGS=-tags=" + tags})
		for _, finding := range oracleFindings(t, dir, testenv.RunProgram(t, testenv.Oracle(t), dir, there, "", uncapped...)) {
			want = append(want, finding)
			having[finding]++
		}
		files := testenv.RunProgram(t, "go", dir, there, "", "list", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}", "./...").Stdout
		for path := range strings.Lines(files) {
			including[strings.TrimSpace(path)]++
		}
	}
	slices.Sort(want)
	want = slices.DeleteFunc(slices.Compact(want), func(finding string) bool {
		file, _, _ := strings.Cut(finding, ":")
		return strings.HasSuffix(finding, " (unused)") && having[finding] < including[filepath.Join(dir, file)]
	})
	t.Logf("golangci-lint has %d findings, of which %d call code unused that another build uses", len(having), len(having)-len(want))
	compare(t, "all", check(t, dir, environ, "", "--platform=all"), want)
}
