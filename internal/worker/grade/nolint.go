package grade

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// readsTarget matches the directives that cover a linter whose findings depend on
// GOOS or the size of int, even in code that is the same in every build.
var readsTarget = regexp.MustCompile(`(?:is unused|for linter "(?:gosec|govet|staticcheck)")$`)

// removesUnusedNolint admits the removal of a directive that no build needs.
func (s *site) removesUnusedNolint() bool {
	if !strings.Contains(s.finding.Message, "` is unused for linter") && !strings.HasSuffix(s.finding.Message, "` is unused") {
		return false
	}
	e := s.edits[0]
	comments := s.file.Touching(gofile.Span{Start: e.Start, End: e.Start})
	if len(comments) == 0 {
		return false
	}
	directive := comments[len(comments)-1]
	// Only a comment's first "nolint" is a directive.
	_, explanation, _ := strings.Cut(directive.Text[len("//"):], "//")
	if gofile.Marked("//" + strings.ReplaceAll(explanation, "nolint", "")) {
		return s.Flawed("it would delete another tool's marker along with the directive")
	}
	s.Fix.Premises = []api.Premise{{}}
	// An indented directive leaves an empty line, which cuts off the comment above it.
	cutsOff := e.End == directive.End && directive.Group.Start < directive.Start
	return !cutsOff && !readsTarget.MatchString(s.finding.Message) && !s.inExample(e)
}

// inExample reports whether an edit lies in an example, whose last comment decides whether it runs.
func (s *site) inExample(e api.Edit) bool {
	return slices.ContainsFunc(s.file.Around(e), func(n ast.Node) bool {
		fn, ok := n.(*ast.FuncDecl)
		return ok && strings.HasPrefix(fn.Name.Name, "Example")
	})
}
