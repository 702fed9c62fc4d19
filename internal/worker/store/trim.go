package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// trimInterval is the longest that a store which is written to goes untrimmed.
const trimInterval = 6 * time.Hour

// trimIfDue trims after a tenth of the store's size was written by this
// process, and at a process's first write if nobody has trimmed lately.
func (s *Store) trimIfDue(size int64) {
	marker := filepath.Join(s.dir, "trimmed")
	written := s.written.Add(size)
	if written < s.maxSize/10 {
		if written > size {
			return
		}
		if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) < trimInterval {
			return
		}
	}
	s.written.Store(1)
	_ = os.WriteFile(marker, nil, 0o600)
	s.trim()
}

// trim removes the least recently used entries until the rest leave room for
// the writes before the next trim.
func (s *Store) trim() {
	type entry struct {
		path string
		info fs.FileInfo
	}
	var entries []entry
	names, _ := fs.Glob(os.DirFS(s.dir), "??/*")
	for _, name := range names {
		path := filepath.Join(s.dir, name)
		if info, err := os.Lstat(path); err == nil {
			entries = append(entries, entry{path, info})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	room := s.maxSize - s.maxSize/10
	for _, e := range entries {
		if room -= e.info.Size(); room < 0 {
			_ = os.Remove(e.path)
		}
	}
}
