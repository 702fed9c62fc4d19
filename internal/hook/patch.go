package hook

import (
	"slices"
	"strings"
)

// parsePatch lists the files of a patch in the format of the apply_patch tool,
// with each hunk as a replacement. A move is an edit of both its files.
func parsePatch(patch string) []edit {
	if !strings.Contains(patch, "*** Begin Patch") {
		return nil
	}
	var edits []edit
	var before, after strings.Builder
	endHunk := func() {
		if len(edits) > 0 && before.String() != after.String() {
			last := &edits[len(edits)-1]
			last.replacements = append(last.replacements, replacement{before.String(), after.String()})
		}
		before.Reset()
		after.Reset()
	}
	updating := false
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header := strings.TrimSpace(line)
		// Inside an update, a line that starts with a space is context, whatever it says.
		if updating && strings.HasPrefix(line, " ") {
			header = ""
		}
		marker, path, _ := strings.Cut(header, ": ")
		switch {
		case slices.Contains([]string{"*** Add File", "*** Delete File", "*** Update File", "*** Move to"}, marker):
			endHunk()
			updating = marker == "*** Update File" || marker == "*** Move to"
			edits = append(edits, edit{path: strings.TrimSpace(path), created: marker == "*** Add File" || marker == "*** Move to"})
		case !updating:
		case line == "" || line[0] == ' ':
			kept := strings.TrimPrefix(line, " ") + "\n"
			before.WriteString(kept)
			after.WriteString(kept)
		case line[0] == '-':
			before.WriteString(line[1:] + "\n")
		case line[0] == '+':
			after.WriteString(line[1:] + "\n")
		default: // "@@" or an end marker
			endHunk()
		}
	}
	endHunk()
	return edits
}
