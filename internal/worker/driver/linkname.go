package driver

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// linkname is a well-formed //go:linkname directive.
type linkname struct {
	at            token.Pos
	local, remote string
}

func linknames(s *workspace.Syntax) (found []linkname) {
	for _, comment := range directives(s, "//go:linkname ") {
		if names := strings.Fields(comment.Text)[1:]; len(names) == 1 || len(names) == 2 {
			found = append(found, linkname{comment.Pos() + token.Pos(len("//")), names[0], strings.Join(names[1:], "")})
		}
	}
	return found
}

// checkLinknames finds the compiler's objections to those of the edited files. It
// returns the names that have one anywhere in the package.
func (u *unit) checkLinknames() workspace.Names {
	linked := workspace.Names{}
	for i, s := range u.parsed.syntax {
		for _, l := range linknames(s) {
			if message := u.objectionTo(l, s, linked[l.local]); message != "" && u.edited[i] {
				u.addError(l.at, message, sound)
			}
			linked[l.local] = true
		}
	}
	return linked
}

func (u *unit) objectionTo(l linkname, s *workspace.Syntax, repeated bool) string {
	object := u.pkg.Scope().Lookup(l.local)
	_, isFunction := object.(*types.Func)
	_, isVariable := object.(*types.Var)
	declared := (isFunction || isVariable) && (isTestFile(s) || !u.declaredInTest(object))
	switch {
	case !imports(s.AST, "unsafe"):
		return `//go:linkname only allowed in Go files that import "unsafe"`
	case strings.Contains(l.remote, "[") && strings.Contains(l.remote, "]"):
		return "//go:linkname reference of an instantiation is not allowed"
	case declared && repeated:
		return "duplicate //go:linkname for " + l.local
	case !declared && u.allows("go1.18"):
		return "//go:linkname must refer to declared function or variable"
	}
	return ""
}
