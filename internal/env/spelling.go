package env

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/stamp"
)

// speller gives paths the case that the disk has. A file system that ignores
// case finds a file under any spelling, but git and the go command know only one.
type speller struct {
	exists func(path string) bool
	names  func(dir string) []string // sorted
}

var listings stamp.Cache[[]string]

var diskSpeller = speller{exists: Exists, names: func(dir string) []string {
	names, _ := listings.Get(dir, func(dir string) ([]string, error) { // a private directory is taken as spelt
		entries, err := os.ReadDir(dir)
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
		}
		return names, err
	})
	return names
}}

// respell takes a clean path that exists. Where case matters it lists nothing,
// and costs one stat.
func (s speller) respell(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if dir == path {
		return path
	}
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if other != name {
		if !s.exists(filepath.Join(dir, other)) {
			return path
		}
		names := s.names(dir)
		if _, exact := slices.BinarySearch(names, name); !exact {
			if at := slices.IndexFunc(names, func(listed string) bool { return strings.EqualFold(listed, name) }); at >= 0 {
				name = names[at]
			}
		}
	}
	return filepath.Join(s.respell(dir), name)
}
