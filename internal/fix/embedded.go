package fix

import (
	"bytes"
	"go/ast"
	"path"
	"path/filepath"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// embedded reports whether a //go:embed line names a file or a directory above it.
// The line may be of any build, and its package need not be among those inspected.
func (s *session) embedded(file string) bool {
	root := env.Nearest(filepath.Dir(file), "go.mod")
	for dir := file; root != "" && dir != root; {
		dir = filepath.Dir(dir)
		elements := strings.Split(filepath.ToSlash(env.Relative(dir, file)), "/")
		for _, pattern := range s.embedPatterns(dir) {
			depth := min(strings.Count(pattern, "/")+1, len(elements))
			if matches, _ := path.Match(pattern, path.Join(elements[:depth]...)); matches {
				return true
			}
		}
	}
	return false
}

func (s *session) embedPatterns(dir string) []string {
	if patterns, known := s.embeds[dir]; known {
		return patterns
	}
	s.embeds[dir] = nil
	for _, file := range s.goFiles(dir) {
		if text := s.siblingText(file); bytes.Contains(text, []byte("//go:embed")) {
			for _, comment := range gofile.Skim(text).Comments() {
				if directive, _ := ast.ParseDirective(0, comment.Text); directive.Tool == "go" && directive.Name == "embed" {
					args, _ := directive.ParseArgs() // a malformed line is in no build that works
					for _, arg := range args {
						s.embeds[dir] = append(s.embeds[dir], strings.TrimPrefix(arg.Arg, "all:"))
					}
				}
			}
		}
	}
	return s.embeds[dir]
}
