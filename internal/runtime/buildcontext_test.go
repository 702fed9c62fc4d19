package runtime

import (
	"strings"
	"testing"
)

var onLinux = &matrix{own: goSettings{GOOS: "linux", GOARCH: "amd64", CgoEnabled: "0"}}

func TestSolve(t *testing.T) {
	for _, test := range []struct {
		name, header string
		want         buildContext // zero if there is none, or none is needed
	}{
		{"a.go", "", buildContext{}},
		{"a.go", "//go:build e2e", buildContext{tags: "e2e"}},
		{"a.go", "// +build e2e,slow", buildContext{tags: "e2e slow"}},
		{"a.go", "//go:build (a && b) || (c && !d)", buildContext{tags: "c"}},
		{"a.go", "//go:build windows || e2e", buildContext{tags: "e2e"}},
		{"a.go", "//go:build !unix && e2e", buildContext{port: "windows/amd64", tags: "e2e"}},
		{"a.go", "//go:build !linux", buildContext{port: "darwin/arm64"}},
		{"a_windows_test.go", "", buildContext{port: "windows/amd64"}},
		{"a_s390x.go", "", buildContext{port: "linux/s390x"}},
		{"a_js.go", "//go:build wasm", buildContext{port: "js/wasm"}},
		{"gen.go", "//go:build ignore && tools", buildContext{tags: "tools", script: "/gen.go"}},
		{"a_linux.go", "//go:build windows", buildContext{}},
		{"a.go", "//go:build go1.99", buildContext{}},
		{"a.go", "//go:build a &&", buildContext{}},
	} {
		got, ok := onLinux.solve(new(readHeader("/"+test.name, []byte(test.header+"\n\npackage p\n\nfunc broken( {"))))
		if got != test.want || ok != (test.want != buildContext{}) {
			t.Errorf("%s with %q: got %+v, %v, want %+v", test.name, test.header, got, ok, test.want)
		}
	}
}

func FuzzSolve(f *testing.F) {
	f.Add("//go:build a && !windows\n\npackage p\n")
	f.Add("//line x.go:9\r\n// +build ignore\r\n\r\npackage")
	f.Fuzz(func(t *testing.T, text string) {
		if found, _ := onLinux.solve(new(readHeader("/a.go", []byte(text)))); !strings.Contains(text, "build") && found != (buildContext{}) {
			t.Errorf("got %+v for a file without constraints", found)
		}
	})
}
