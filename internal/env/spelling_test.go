package env

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fakeSpeller is that of a disk with the given paths.
func fakeSpeller(same func(a, b string) bool, paths ...string) speller {
	return speller{
		exists: func(path string) bool {
			return slices.ContainsFunc(paths, func(p string) bool { return same(p, path) })
		},
		names: func(dir string) (names []string) {
			for _, path := range paths {
				if same(filepath.Dir(path), dir) {
					names = append(names, filepath.Base(path))
				}
			}
			slices.Sort(names)
			return names
		},
	}
}

func TestPathTakesTheDisksSpelling(t *testing.T) {
	s := fakeSpeller(strings.EqualFold, "/Users", "/Users/été", "/Users/été/2027", "/Users/été/2027/till.go", "/Users/été/README")
	for path, want := range map[string]string{
		"/":                       "/",
		"/Users/été/2027/till.go": "/Users/été/2027/till.go",
		"/Users/été/2027/Till.go": "/Users/été/2027/till.go",
		"/users/ÉTÉ/2027/till.go": "/Users/été/2027/till.go",
		"/USERS/Été/2027":         "/Users/été/2027",
		"/Users/été/readme":       "/Users/été/README",
	} {
		if got := s.respell(path); got != want {
			t.Errorf("respell(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestSpellingStaysWhereCaseMatters(t *testing.T) {
	s := fakeSpeller(func(a, b string) bool { return a == b }, "/src", "/src/a.go", "/src/A.GO", "/src/b.go")
	for _, path := range []string{"/src/a.go", "/src/A.GO"} {
		if got := s.respell(path); got != path {
			t.Errorf("respell(%q) = %q", path, got)
		}
	}
	s.names = func(dir string) []string {
		t.Errorf("%s was listed", dir)
		return nil
	}
	s.respell("/src/b.go")
}
