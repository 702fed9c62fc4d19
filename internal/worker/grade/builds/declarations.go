package builds

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// declarations is what one version of a file declares.
type declarations struct {
	hash    source.Hash
	clause  string            // the package's name
	aliases map[string]string // import path → its name here, or "" for the package's own
	// mentions has an entry for each name, in the form of api.Premise, with the
	// names from which its type or constant value follows.
	mentions map[string][]mention
}

// mention is a name, with what stands before its dot if it has one.
type mention struct{ qualifier, name string }

// anExpression is the qualifier of a name that is selected from something longer than a name.
const anExpression = "?"

func (x *Index) of(f *workspace.File) *declarations {
	if last, ok := x.files.Load(f.Path); ok && last.(*declarations).hash == f.Hash {
		return last.(*declarations)
	}
	d := &declarations{hash: f.Hash, aliases: map[string]string{}, mentions: map[string][]mention{}}
	if file, err := parser.ParseFile(token.NewFileSet(), f.Path, string(f.Text), parser.SkipObjectResolution); err == nil {
		d.clause = file.Name.Name
		for _, decl := range file.Decls {
			d.add(decl)
		}
	}
	x.files.Store(f.Path, d)
	return d
}

func (d *declarations) add(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil {
			d.declare("."+decl.Name.Name, decl.Type)
		} else {
			d.declare(decl.Name.Name, decl.Type)
		}
	case *ast.GenDecl:
		var from []ast.Expr // a constant without a value repeats the one above
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				path, _ := strconv.Unquote(spec.Path.Value)
				if d.aliases[path] = ""; spec.Name != nil {
					d.aliases[path] = spec.Name.Name
				}
			case *ast.TypeSpec:
				d.declare(spec.Name.Name, spec.Type, &ast.FuncType{TypeParams: spec.TypeParams})
			case *ast.ValueSpec:
				if spec.Type != nil && decl.Tok == token.VAR {
					from = []ast.Expr{spec.Type}
				} else if spec.Values != nil {
					from = append([]ast.Expr{spec.Type}, spec.Values...)
				}
				for _, name := range spec.Names {
					d.declare(name.Name, from...)
				}
			}
		}
	}
}

// declare records what a name's type or value is made from. The fields and
// methods of a type are declarations of their own.
func (d *declarations) declare(name string, from ...ast.Expr) {
	found := []mention{}
	var visit func(ast.Node) bool
	walk := func(e ast.Expr) {
		if e != nil {
			ast.Inspect(e, visit)
		}
	}
	members := func(list *ast.FieldList) {
		for _, field := range list.List {
			if field.Names == nil {
				walk(field.Type)
			}
			for _, member := range field.Names {
				d.declare("."+member.Name, field.Type)
			}
		}
	}
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found = append(found, mention{name: n.Name})
		case *ast.SelectorExpr:
			qualifier := anExpression
			if id, ok := n.X.(*ast.Ident); ok {
				qualifier = id.Name
			} else {
				walk(n.X)
			}
			found = append(found, mention{qualifier, n.Sel.Name})
		case *ast.StructType:
			members(n.Fields)
		case *ast.InterfaceType:
			members(n.Methods)
		case *ast.Field:
			walk(n.Type)
		case *ast.CompositeLit:
			walk(n.Type)
		case *ast.FuncLit:
			walk(n.Type)
		default:
			return true
		}
		return false
	}
	for _, e := range from {
		walk(e)
	}
	d.mentions[name] = append(found, d.mentions[name]...)
}

// resolve returns the declarations that a mention in this file of pkg may mean.
func (d *declarations) resolve(pkg *workspace.Package, m mention) []declaration {
	var meant []declaration
	for _, imp := range pkg.Imports {
		alias, imported := d.aliases[imp.Path]
		if alias == "" && imp.Package != nil {
			alias = imp.Package.Name
		}
		if imported && (alias == "." && m.qualifier == "" || alias != "" && alias == m.qualifier) {
			meant = append(meant, declaration{imp.Package, m.name})
		}
	}
	if m.qualifier == "" {
		return append(meant, declaration{pkg, m.name})
	}
	if meant == nil { // a field, a method or a name from C. Only by its name is a test's declaration found.
		return []declaration{{pkg, ""}, {pkg, "." + m.name}, {pkg, m.qualifier}}
	}
	return meant
}
