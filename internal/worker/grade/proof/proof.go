// Package proof reviews fixes of code while its syntax and types are at hand. It
// marks the ones that are plainly wrong, and grades safe the ones that their
// rule's guard admits. The table in package grade says in words what each admits.
//
// A verdict is cached with its issue, so it depends only on the file and on the
// types of what that mentions. The declarations from which those types come are
// recorded as the fix's premises, for package builds to look at.
package proof

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// guard reports whether a fix has a shape that keeps behaviour. It may assume
// what its rule's source checks. It may also find the fix flawed.
type guard func(*site) bool

// guards has the guards by linter and rule.
var guards = map[string]map[string]guard{
	"gocritic":      gocritic,
	"govet":         {"composites": keysFields},
	"mirror":        {"mirror": readsSameBytes},
	"modernize":     modernize,
	"perfsprint":    perfsprint,
	"staticcheck":   staticcheck,
	"usestdlibvars": {"usestdlibvars": namesHTTPConstant},
}

// Reviewer returns the driver.Traits.Review for a linter's analyzers of a scope.
func Reviewer(linter string, scope driver.Scope) func(*driver.Pass, *api.Issue) {
	rules := guards[linter]
	return func(pass *driver.Pass, issue *api.Issue) {
		admits := rules[issue.Analyzer]
		if admits == nil {
			rule, _, _ := strings.Cut(issue.Text, ": ")
			admits = rules[rule]
		}
		for i := range issue.Fixes {
			s := newSite(pass, issue, &issue.Fixes[i])
			if s == nil {
				continue
			}
			if scope == driver.Text { // its verdict is kept even while the package has no types
				s.info = nil
			}
			if linter == "gocritic" && s.file.Token.Position(s.file.AST.Pos()).Filename != s.file.Token.Name() {
				s.Fix.Flaw = "gocritic has taken its text from the file that a //line directive names"
				continue
			}
			if s.Fix.Flaw = cmp.Or(s.regrouping(), s.lostSpread(), s.newerBuiltin()); s.Fix.Flaw != "" {
				continue
			}
			if admits != nil && s.info != nil && !slices.ContainsFunc(s.file.AST.Imports, hasDot) &&
				!slices.ContainsFunc(s.Fix.Edits, s.meetsSpecialCall) && !slices.ContainsFunc(s.Fix.Edits, s.isUnderPragma) &&
				admits(s) && s.meansBuiltins() && !s.unfounded {
				s.Fix.Grade, s.Fix.Premises = api.Safe, s.premises
			}
		}
	}
}

// site is one fix in its file.
type site struct {
	Offer

	pass  *driver.Pass
	info  *types.Info
	file  *workspace.Syntax
	issue *api.Issue

	premises []api.Premise
	followed []types.Object // the local names whose premises are among those
	// unfounded says that the premises could not all be found.
	unfounded bool
}

// newSite returns nil unless the fix lies in one file. A //line directive can put its issue in another.
func newSite(pass *driver.Pass, issue *api.Issue, fix *api.Fix) *site {
	if len(fix.Edits) == 0 {
		return nil
	}
	path := fix.Edits[0].Path
	at := slices.IndexFunc(pass.Syntax, func(s *workspace.Syntax) bool { return s.File.Path == path })
	if at < 0 {
		return nil
	}
	file := pass.Syntax[at]
	if slices.ContainsFunc(fix.Edits, func(e api.Edit) bool {
		return e.Path != path || e.Start < 0 || e.End < e.Start || e.End > len(file.File.Text)
	}) {
		return nil
	}
	return &site{Offer: Offer{Fix: fix, Text: file.File.Text}, pass: pass, info: pass.TypesInfo, file: file, issue: issue}
}

// pure matches the functions that rules rewrite, and that are called only for their results.
var pure = regexp.MustCompile(`^(?:fmt\.Sprint|fmt\.Errorf|errors\.|strings\.|bytes\.|\(time\.Time\))`)

// meetsSpecialCall reports whether an edit rewrites the call of a defer or go statement,
// which would move work between the statement and the call. Or it rewrites a statement
// that drops a pure result, a slip that other linters may not see in the new form.
func (s *site) meetsSpecialCall(e api.Edit) bool {
	pos := s.file.Token.Pos(e.Start)
	x := s.indexAt(pos)
	switch stmt := x.statement(x.starting[pos]).(type) {
	case *ast.DeferStmt:
		return stmt.Call.Pos() == pos
	case *ast.GoStmt:
		return stmt.Call.Pos() == pos
	case *ast.ExprStmt:
		return pure.MatchString(s.callee(stmt.X))
	}
	return false
}

// isUnderPragma reports whether an edit is in a function that the compiler treats apart.
// Under //go:nosplit, say, a new call can be too much for the stack.
func (s *site) isUnderPragma(e api.Edit) bool {
	fn := around[*ast.FuncDecl](s, e.Start)
	return fn != nil && gofile.HasDirective(s.file.AST, fn, isPragma)
}

func isPragma(c *ast.Comment) bool {
	return strings.HasPrefix(c.Text, "//go:") && !strings.HasPrefix(c.Text, "//go:generate")
}

// hasDot reports whether an import brings in bare names. A local can hide one that a rule
// writes, and in another build one can stand for a name of the package's own.
func hasDot(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }

func always(*site) bool { return true }

// text returns a node's source.
func (s *site) text(n ast.Node) string {
	return string(s.file.File.Text[s.file.Token.Offset(n.Pos()):s.file.Token.Offset(n.End())])
}

// newBuiltins returns the predeclared names that an edit writes and that the text it replaces lacks.
func (s *site) newBuiltins(e api.Edit) []string {
	return slices.DeleteFunc(builtinsIn(e.Text), func(name string) bool { return slices.Contains(builtinsIn(s.Old(e)), name) })
}

// builtinsIn lists, once each, the predeclared names in a fragment of code.
func builtinsIn(code string) (names []string) {
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for last := token.ILLEGAL; last != token.EOF; {
		_, tok, lit := scan.Scan()
		if tok == token.IDENT && last != token.PERIOD && types.Universe.Lookup(lit) != nil && !slices.Contains(names, lit) {
			names = append(names, lit)
		}
		last = tok
	}
	return names
}

// meansBuiltins reports whether each predeclared name that the fix brings in has
// that meaning there. Another build could declare it, or one that goes, so both are premises.
func (s *site) meansBuiltins() bool {
	for _, e := range s.Fix.Edits {
		pos, fileScope := s.file.Token.Pos(e.Start), s.info.Scopes[s.file.AST]
		hides := func(local types.Object) bool { return local.Pos() < pos && local.Parent().Contains(pos) }
		for _, name := range s.newBuiltins(e) {
			if fileScope == nil || fileScope.Lookup(name) != nil || s.pass.Pkg.Scope().Lookup(name) != nil ||
				slices.ContainsFunc(s.indexAt(pos).locals[name], hides) {
				return false
			}
		}
		for _, name := range builtinsIn(s.Old(e) + "\n" + e.Text) {
			s.addPremise(s.pass.Pkg, name)
		}
	}
	return true
}
