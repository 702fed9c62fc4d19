// Package screen spots the hook events that cannot concern Go code, cheaply
// enough for the early client. Some agents send one after every tool, in every
// project. The package imports nothing, and package hook has the last word on
// all that it lets through.
package screen

// clues are in any event that names a Go file, a go.mod or a .golangci file,
// even if it escapes a dot or a letter of the name, and in any call of hotlint's own tools.
var clues = []string{".go", "go.mod", "hotlint__", `\u002e`, `\u002E`, `\u006`}

// Irrelevant reports whether a JSON payload is about a tool's use and names no
// file that hotlint cares about.
func Irrelevant(payload []byte) bool {
	for i, b := range payload {
		if b != '.' && b != 'g' && b != 'h' && b != '\\' {
			continue
		}
		for _, clue := range clues {
			if hasPrefix(payload[i:], clue) {
				return false
			}
		}
	}
	return namesTool(payload)
}

// namesTool reports whether the outermost object has a tool's name, or a batch of calls.
func namesTool(payload []byte) bool {
	depth, afterKey := 0, false
	for i := 0; i < len(payload); i++ {
		switch rest := payload[i:]; rest[0] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			afterKey = false
		case '"':
			if afterKey && depth == 1 {
				return !hasPrefix(rest, `""`)
			}
			if depth == 1 && hasPrefix(rest, `"tool_calls":`) {
				return true
			}
			afterKey = depth == 1 && (hasPrefix(rest, `"tool_name"`) || hasPrefix(rest, `"toolName"`))
			for i++; i < len(payload) && payload[i] != '"'; i++ {
				if payload[i] == '\\' {
					i++
				}
			}
		}
	}
	return false
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
