package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// Place returns "path:line:column".
func Place(dir, path string, at api.Position) string {
	return fmt.Sprintf("%s:%d:%d", env.Relative(dir, path), at.Line, at.Column)
}

// Shorten does what [env.Relative] does to each path in a sentence.
func Shorten(dir, sentence string) string {
	if filepath.Dir(dir) == dir {
		return sentence
	}
	var short strings.Builder
	prefix := dir + string(filepath.Separator)
	for {
		before, after, found := strings.Cut(sentence, prefix)
		short.WriteString(before)
		if !found {
			return short.String()
		}
		if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n\"'`([=") {
			short.WriteString(prefix) // the middle of a longer path
		}
		sentence = after
	}
}
