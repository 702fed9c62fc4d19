package git

import (
	"bytes"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// Change is what a patch does to one file.
type Change struct {
	OldName string       // empty for a new file
	Edited  bool         // more than its name or mode changed
	Whole   bool         // every line counts as added
	Added   map[int]bool // by line number in the new text
}

// Changes maps slash-separated paths, from the directory that was compared, to their change.
type Changes map[string]*Change

// ParsePatch reads a unified diff whose names have git's one-element prefixes.
func ParsePatch(patch []byte) (Changes, error) {
	files, err := diff.ParseMultiFileDiff(patch)
	if err != nil {
		return nil, err
	}
	all := Changes{}
	for _, file := range files {
		name := patchName(file.NewName)
		if all[name] == nil {
			all[name] = &Change{OldName: patchName(file.OrigName), Added: map[int]bool{}}
		}
		for _, hunk := range file.Hunks {
			all[name].Edited = true
			number := int(hunk.NewStartLine)
			for line := range bytes.Lines(hunk.Body) {
				if line[0] == '+' {
					all[name].Added[number] = true
				}
				if line[0] != '-' {
					number++
				}
			}
		}
	}
	return all, nil
}

func patchName(name string) string {
	if name == "/dev/null" {
		return ""
	}
	_, name, _ = strings.Cut(name, "/")
	return name
}
