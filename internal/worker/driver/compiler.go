package driver

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// The errors here are those that the compiler reports and go/types does not.
// None of them harms the package's types.

// functionDirectives must stand directly before a function.
var functionDirectives = []string{
	"//go:noescape", "//go:norace", "//go:nosplit", "//go:noinline", "//go:nocheckptr", "//go:nointerface",
	"//go:uintptrescapes", "//go:cgo_unsafe_args", "//go:wasmimport", "//go:wasmexport",
}

func (u *unit) checkAsCompiler(s *workspace.Syntax, linknamed workspace.Names) {
	if s.AST.Name.Name == "_" {
		u.addError(s.AST.Name.Pos(), "invalid package name _", sound)
	}
	embedded := map[ast.Node][]string{}
	for _, comment := range directives(s, "//go:") {
		u.checkDirective(s, comment, embedded)
	}
	for _, decl := range s.AST.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if ok && fn.Recv == nil && isTestFile(s) {
			u.checkTestSignature(fn)
		}
		if ok && fn.Body == nil && (fn.Recv != nil || !linknamed[fn.Name.Name]) && !u.mayLackBody(s.AST, fn) {
			at := fn.Name.Pos()
			if fn.Recv != nil {
				at = fn.Recv.Pos()
			}
			u.addError(at, "missing function body", sound)
		}
	}
}

// directives returns a file's comments that have a prefix.
func directives(s *workspace.Syntax, prefix string) (found []*ast.Comment) {
	if !bytes.Contains(s.File.Text, []byte(prefix)) {
		return nil
	}
	for _, group := range s.AST.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, prefix) {
				found = append(found, comment)
			}
		}
	}
	return found
}

func isTestFile(s *workspace.Syntax) bool { return strings.HasSuffix(s.File.Path, "_test.go") }

var testName = regexp.MustCompile(`^(Test|Benchmark|Fuzz)($|\P{Ll})`)

// checkTestSignature judges by syntax alone, as go test does.
func (u *unit) checkTestSignature(fn *ast.FuncDecl) {
	if !testName.MatchString(fn.Name.Name) {
		return
	}
	var given string // the name of the one parameter's type
	if params := fn.Type.Params; params.NumFields() == 1 && fn.Type.Results.NumFields() == 0 {
		if pointer, ok := params.List[0].Type.(*ast.StarExpr); ok {
			given = types.ExprString(pointer.X)
			given = given[strings.IndexByte(given, '.')+1:]
		}
	}
	wanted := fn.Name.Name[:1]
	if fn.Name.Name == "TestMain" && given != "T" {
		wanted = "M"
	}
	want := fmt.Sprintf("func %s(%s *testing.%s)", fn.Name.Name, strings.ToLower(wanted), wanted)
	if fn.Type.TypeParams != nil {
		u.addError(fn.Pos(), fn.Name.Name+" has type parameters, signature must be: "+want, sound)
	} else if given != wanted {
		u.addError(fn.Pos(), "wrong signature for "+fn.Name.Name+", must be: "+want, sound)
	}
}

// checkWithoutTests finds the uses of test files' declarations in other files,
// since the package's test variant stands in for the package itself.
func (u *unit) checkWithoutTests() {
	if !slices.ContainsFunc(u.parsed.syntax, isTestFile) {
		return
	}
	testOnly := func(id *ast.Ident) bool {
		object := u.info.Uses[id]
		return object != nil && object.Pkg() == u.pkg && u.declaredInTest(object)
	}
	for _, s := range u.views[File].reported {
		if isTestFile(s) {
			continue
		}
		for node := range ast.Preorder(s.AST) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				if selection := u.info.Selections[node]; selection != nil && testOnly(node.Sel) && !u.hidesPromoted(selection) {
					u.addError(node.Sel.Pos(), fmt.Sprintf("%s undefined (type %s has no field or method %s)",
						types.ExprString(node), types.TypeString(selection.Recv(), types.RelativeTo(u.pkg)), node.Sel.Name), sound)
				}
			case *ast.Ident:
				if testOnly(node) && u.info.Uses[node].Parent() == u.pkg.Scope() && types.Universe.Lookup(node.Name) == nil {
					u.addError(node.Pos(), "undefined: "+node.Name, sound)
				}
			}
		}
	}
}

// hidesPromoted reports whether a selection would find an embedded field's member if
// its own were not there.
func (u *unit) hidesPromoted(selection *types.Selection) bool {
	method, ok := selection.Obj().(*types.Func)
	if !ok {
		return false
	}
	receiver := method.Signature().Recv().Type()
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	promoted, _, _ := types.LookupFieldOrMethod(receiver.Underlying(), true, u.pkg, method.Name())
	return promoted != nil && !u.declaredInTest(promoted)
}

func (u *unit) declaredInTest(object types.Object) bool {
	at := workspace.IndexAt(u.parsed.syntax, object.Pos())
	return at >= 0 && isTestFile(u.parsed.syntax[at])
}

func (u *unit) mayLackBody(file *ast.File, fn *ast.FuncDecl) bool {
	pkg := u.node.pkg
	reportedAlready := fn.Name.Name == "init" && fn.Recv == nil || fn.Type.TypeParams != nil
	return reportedAlready || fn.Name.Name == "_" || pkg.Cgo || pkg.Objects ||
		slices.ContainsFunc(pkg.Other, func(f *workspace.File) bool { return filepath.Ext(f.Path) != ".h" }) ||
		gofile.HasDirective(file, fn, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:wasmimport ") })
}

// allows reports whether the module's go line is at least a version.
func (u *unit) allows(least string) bool {
	return version.Compare(u.run.driver.goVersion(u.node.pkg), least) >= 0
}

// checkDirective adds to embedded the files that it finds for each variable.
func (u *unit) checkDirective(s *workspace.Syntax, comment *ast.Comment, embedded map[ast.Node][]string) {
	verb := strings.Fields(comment.Text)[0]
	at := comment.Pos() + token.Pos(len("//"))
	before := s.File.Text[:s.Token.Offset(comment.Pos())]
	alone := len(bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])) == 0
	subject := directiveSubject(s.AST, comment.Pos())
	fn, beforeFunction := subject.(*ast.FuncDecl)
	switch {
	case !alone,
		constraint.IsGoBuild(comment.Text) && comment.Pos() > s.AST.Package,
		slices.Contains(functionDirectives, verb) && !beforeFunction:
		u.addError(at, "misplaced compiler directive", sound)
	case strings.HasPrefix(comment.Text, "//go:linkname ") && !slices.Contains([]int{2, 3}, len(strings.Fields(comment.Text))):
		u.addError(at, "usage: //go:linkname localname [linkname]", sound)
	case verb == "//go:noescape" && fn.Body != nil:
		u.addError(fn.Name.Pos(), "can only use //go:noescape with external func implementations", sound)
	case verb == "//go:embed":
		embedded[subject] = append(embedded[subject], u.embeddedFiles(comment, at)...)
		u.checkEmbed(s.AST, at, subject, embedded[subject])
	}
}

func (u *unit) embeddedFiles(comment *ast.Comment, at token.Pos) (files []string) {
	directive, _ := ast.ParseDirective(comment.Pos(), comment.Text)
	patterns, err := directive.ParseArgs()
	if err != nil {
		u.addError(at, err.Error(), sound)
	} else if len(patterns) == 0 {
		u.addError(at, "usage: //go:embed pattern...", sound)
	}
	for _, embed := range u.node.pkg.Embeds {
		if slices.ContainsFunc(patterns, func(pattern ast.DirectiveArg) bool { return pattern.Arg == embed.Pattern }) {
			files = append(files, embed.Files...)
		}
	}
	return files
}

// directiveSubject returns the function or the variables that a top-level
// comment stands before, or nil.
func directiveSubject(file *ast.File, pos token.Pos) ast.Node {
	if pos < file.Package {
		return nil
	}
	switch decl := gofile.DeclarationFrom(file, pos).(type) {
	case *ast.FuncDecl:
		if pos < decl.Pos() {
			return decl
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec.End() > pos && decl.Tok == token.VAR {
				if pos < spec.Pos() && decl.Lparen < pos {
					return spec
				}
				break
			}
		}
	}
	return nil
}

func (u *unit) checkEmbed(file *ast.File, at token.Pos, subject ast.Node, files []string) {
	spec, ok := subject.(*ast.ValueSpec)
	switch {
	case !ok:
		u.addError(at, "misplaced go:embed directive", sound)
	case !imports(file, "embed"):
		u.addError(at, `go:embed only allowed in Go files that import "embed"`, sound)
	case len(spec.Names) > 1:
		u.addError(at, "go:embed cannot apply to multiple vars", sound)
	case len(spec.Values) > 0:
		u.addError(at, "go:embed cannot apply to var with initializer", sound)
	case !u.allows("go1.16"):
		u.addError(at, fmt.Sprintf("go:embed requires go1.16 or later (-lang was set to %s; check go.mod)", version.Lang(u.run.driver.goVersion(u.node.pkg))), sound)
	case u.info.Defs[spec.Names[0]] != nil:
		v := u.info.Defs[spec.Names[0]]
		name := types.TypeString(v.Type(), types.RelativeTo(u.pkg))
		switch {
		case types.Unalias(v.Type()).String() == "embed.FS":
		case !holdsFile(v.Type()):
			u.addError(v.Pos(), "go:embed cannot apply to var of type "+name, sound)
		case slices.ContainsFunc(files, func(file string) bool { return file != files[0] }):
			u.addError(v.Pos(), "invalid go:embed: multiple files for type "+name, sound)
		}
	}
}

func holdsFile(t types.Type) bool {
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		return underlying.Kind() == types.String || underlying.Kind() == types.Invalid
	case *types.Slice:
		return types.Identical(underlying.Elem().Underlying(), types.Typ[types.Byte])
	}
	return false
}

func imports(file *ast.File, path string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return strings.Trim(spec.Path.Value, "\"`") == path })
}
