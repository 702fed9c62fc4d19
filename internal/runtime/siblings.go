package runtime

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// unusedName takes the name from a message such as "func (*T).m is unused".
var unusedName = regexp.MustCompile(`([\pL\pN_]+)\W* is unused$`)

// spareUsedElsewhere drops unused's findings for the declarations that a file of
// another build mentions, directly or through others. It goes by names alone, since
// checking that build would cost as much again, so it may spare too many.
func (c checker) spareUsedElsewhere(ctx context.Context, t *target, job *api.Job, result *api.Result) error {
	if !slices.ContainsFunc(result.Findings, func(f api.Finding) bool { return f.Linter == "unused" }) {
		return nil
	}
	m, err := c.matrix(ctx, t, job)
	if err != nil {
		return err
	}
	used := map[string]map[declared]bool{} // by directory
	result.Findings = slices.DeleteFunc(result.Findings, func(f api.Finding) bool {
		if f.Linter != "unused" {
			return false
		}
		dir := filepath.Dir(f.Path)
		if used[dir] == nil {
			used[dir] = m.usedElsewhere(dir)
		}
		name := unusedName.FindStringSubmatch(f.Message)
		return name != nil && used[dir][declared{f.Path, name[1]}]
	})
	return nil
}

// declared is a name in the file that declares it.
type declared struct{ path, name string }

// usedElsewhere returns what the other builds of a directory use of the files that
// they share with the caller's.
func (m *matrix) usedElsewhere(dir string) map[declared]bool {
	used, headers := map[declared]bool{}, m.headers([]string{dir})
	for _, b := range m.callFor(headers)[1:] {
		var shared []string
		var roots []ast.Decl
		declaring := map[string][]ast.Decl{}
		for i := range headers {
			switch h := &headers[i]; {
			case !m.includes(h, b) && !m.needsCgoOn(h, b):
			case !m.includes(h, buildContext{}):
				roots = append(roots, m.declarations(h.path)...)
			default:
				shared = append(shared, h.path)
				for _, decl := range m.declarations(h.path) {
					for _, name := range leadingTo(decl) {
						declaring[name] = append(declaring[name], decl)
					}
				}
			}
		}
		for name := range mentioned(roots, declaring) {
			for _, path := range shared {
				used[declared{path, name}] = true
			}
		}
	}
	return used
}

// declarations returns as many as can be parsed.
func (m *matrix) declarations(path string) []ast.Decl {
	text, _ := m.view.overlay.Text(path) // a worker reports a file that cannot be read
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	return file.Decls
}

// leadingTo returns the names whose use may need a declaration. An interface may
// call any method of a type that is used.
func leadingTo(decl ast.Decl) []string {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
		return []string{fn.Name.Name, gofile.Receiver(fn)}
	}
	return gofile.Names(decl)
}

// mentioned returns the names in some declarations, and in those that they lead to.
func mentioned(roots []ast.Decl, declaring map[string][]ast.Decl) map[string]bool {
	names := map[string]bool{}
	for i := 0; i < len(roots); i++ {
		for _, name := range gofile.Identifiers(roots[i]) {
			if name != "_" && !names[name] {
				names[name], roots = true, append(roots, declaring[name]...)
			}
		}
	}
	return names
}
