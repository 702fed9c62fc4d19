package changed

import (
	"bytes"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// change is what a patch does to one file.
type change struct {
	oldName string       // empty for a new file
	edited  bool         // more than its name or mode changed
	whole   bool         // every line counts as added
	added   map[int]bool // by line number in the new text
}

// changes maps slash-separated paths, from the directory that was compared, to their change.
type changes map[string]*change

// parsePatch reads a unified diff whose names have git's one-element prefixes.
func parsePatch(patch []byte) (changes, error) {
	files, err := diff.ParseMultiFileDiff(patch)
	if err != nil {
		return nil, err
	}
	all := changes{}
	for _, file := range files {
		name := patchName(file.NewName)
		if all[name] == nil {
			all[name] = &change{oldName: patchName(file.OrigName), added: map[int]bool{}}
		}
		for _, hunk := range file.Hunks {
			all[name].edited = true
			number := int(hunk.NewStartLine)
			for line := range bytes.Lines(hunk.Body) {
				if line[0] == '+' {
					all[name].added[number] = true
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
