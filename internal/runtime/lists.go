package runtime

import (
	"path/filepath"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
)

// union returns a new, sorted list without repeats.
func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// dirsOf returns a job's directories and those of its files, as union does.
func dirsOf(job *api.Job) []string {
	var parents []string
	for _, file := range job.Files {
		parents = append(parents, filepath.Dir(file))
	}
	return union(job.Dirs, parents)
}
