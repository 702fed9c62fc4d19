package driver

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// An issue that quotes a place outside its file goes stale when the text there moves.

var (
	// A //line directive can give a file any extension, or none; structtag's words then tell.
	endOfPosition  = regexp.MustCompile(`(\.\w+|also at \S+):[0-9]`)
	quotedPosition = regexp.MustCompile("([^\\s`\"(]+\\.\\w+|also at \\S+):[0-9]+-?")
)

// quotesBareLine reports whether a text has the number of a line, and not its file.
func quotesBareLine(text string) bool {
	return strings.Contains(text, " at line ") || strings.Contains(text, "nil (line")
}

// spansFiles reports whether an issue says anything about another file.
func spansFiles(issue api.Issue) bool {
	return endOfPosition.MatchString(issue.Text) || quotesBareLine(issue.Text) || spellsInstance(issue) ||
		slices.ContainsFunc(issue.Related, func(note api.Related) bool { return note.Path != issue.Path }) ||
		slices.ContainsFunc(issue.Fixes, func(fix api.Fix) bool {
			return slices.ContainsFunc(fix.Edits, func(edit api.Edit) bool { return edit.Path != issue.Path })
		})
}

// quotesDependency reports whether an issue lies outside the package, or its
// text may have a position there. There is no telling where a relative path starts,
// but only the package's own code is quoted by a range of lines.
func (p *parsed) quotesDependency(issue api.Issue) bool {
	if strings.HasSuffix(issue.Path, ".go") && filepath.Dir(issue.Path) != p.pkg.Dir || quotesBareLine(issue.Text) && p.takesImportedVariable() {
		return true
	}
	return endOfPosition.MatchString(issue.Text) && slices.ContainsFunc(quotedPosition.FindAllString(issue.Text, -1), func(quote string) bool {
		name := filepath.FromSlash(quote[:strings.LastIndexByte(quote, ':')])
		return !strings.HasSuffix(quote, "-") && !slices.ContainsFunc(p.pkg.Files, func(f *workspace.File) bool { return f.Path == name })
	})
}

// findImportedVariable reports whether a file may have an import's variable, and not only its
// value: it has a dot import, or takes such an address. Only then can a bare line be that variable's.
func (p *parsed) findImportedVariable() bool {
	p.trees.RLock()
	defer p.trees.RUnlock()
	for _, s := range p.syntax {
		for node := range ast.Preorder(s.AST) {
			switch node := node.(type) {
			case *ast.ImportSpec:
				if node.Name.String() == "." {
					return true
				}
			case *ast.UnaryExpr:
				if selector, ok := ast.Unparen(node.X).(*ast.SelectorExpr); ok && node.Op == token.AND {
					if id, ok := selector.X.(*ast.Ident); ok && id.Obj == nil && selector.Sel.IsExported() {
						return true
					}
				}
			}
		}
	}
	return false
}
