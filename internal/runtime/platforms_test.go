package runtime

import (
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestCover(t *testing.T) {
	m := &matrix{own: goSettings{GOOS: "linux", GOARCH: "amd64", CgoEnabled: "1"}}
	// Each file is its name and, after a colon, its constraint or C for an import of that.
	for files, want := range map[string]string{
		"a.go":                           "linux/amd64",
		"a.go, a_windows.go":             "windows/amd64",
		"a_linux.go, a_windows.go":       "linux/amd64, windows/amd64",
		"a.go:!linux, a_windows.go":      "windows/amd64",
		"a.go:unix, b.go:!unix":          "linux/amd64, windows/amd64",
		"a.go:x, b.go:y":                 "linux/amd64+x, linux/amd64+y",
		"a.go:x, b.go:!x":                "linux/amd64, linux/amd64+x",
		"a.go, b.go:ignore, c.go:tools":  "linux/amd64",
		"a.go:C, a_windows.go":           "linux/amd64, windows/amd64",
		"a.go:cgo, b.go:!cgo":            "linux/amd64, linux/amd64 without cgo",
		"a_linux.go, b.go:darwin && cgo": "linux/amd64, darwin/arm64",
		"a_linux.go, a_darwin.go:C":      "linux/amd64, darwin/arm64",
	} {
		var headers []header
		for file := range strings.SplitSeq(files, ", ") {
			name, constraint, constrained := strings.Cut(file, ":")
			text := "package p\n"
			if constraint == "C" {
				text += `import "C"`
			} else if constrained {
				text = "//go:build " + constraint + "\n\n" + text
			}
			headers = append(headers, readHeader("/"+name, []byte(text)))
		}
		var names []string
		for _, b := range m.cover(headers) {
			names = append(names, b.name(m.own))
		}
		testenv.Equal(t, files, strings.Join(names, ", "), want)
	}
}
