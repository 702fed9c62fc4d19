package adapt

// Each function here finds, in one file, what takes an analyzer past its scope.
// It may find too much, which costs only speed.

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"go/version"
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis/passes/printf"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/worker/driver"
)

// each yields the nodes of one type at and below a cursor.
func each[N ast.Node](root inspector.Cursor) iter.Seq2[inspector.Cursor, N] {
	return func(yield func(inspector.Cursor, N) bool) {
		for at := range root.Preorder(*new(N)) {
			if !yield(at, at.Node().(N)) {
				return
			}
		}
	}
}

// has reports whether a test holds for any node of one type at or below a cursor.
func has[N ast.Node](root inspector.Cursor, test func(inspector.Cursor, N) bool) bool {
	for at, node := range each[N](root) {
		if test(at, node) {
			return true
		}
	}
	return false
}

// objectOf returns what a name or a selector denotes, or nil.
func objectOf(info *types.Info, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.ObjectOf(e)
	case *ast.SelectorExpr:
		return info.ObjectOf(e.Sel)
	}
	return nil
}

func isPackageVariable(info *types.Info, e ast.Expr) bool {
	v, ok := objectOf(info, e).(*types.Var)
	return ok && v.Pkg() != nil && v.Parent() == v.Pkg().Scope()
}

// isFrom reports whether an object, which may be nil, belongs to one of some packages.
func isFrom(object types.Object, paths ...string) bool {
	return object != nil && object.Pkg() != nil && slices.Contains(paths, object.Pkg().Path())
}

// noReturnLink: ctrlflow tells SSA that a function without a body never returns
// only if some statement in the package consists of a call to it.
func noReturnLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: has(f.Root, func(at inspector.Cursor, call *ast.CallExpr) bool {
		switch at.ParentEdgeKind() {
		case edge.ExprStmt_X, edge.GoStmt_Call, edge.DeferStmt_Call:
			return false
		}
		fn := typeutil.StaticCallee(f.Info, call)
		return fn != nil && f.HasFact(fn)
	}) || has(f.Root, func(at inspector.Cursor, id *ast.Ident) bool {
		fn, ok := f.Info.Uses[id].(*types.Func)
		return ok && !isCalled(at) && f.HasFact(fn) && has(enclosingDeclaration(at), func(_ inspector.Cursor, call *ast.CallExpr) bool {
			return driver.MayBecomeStatic(f.Info, call)
		})
	})}
}

// isCalled reports whether a function's name stands where it is called.
func isCalled(name inspector.Cursor) bool {
	for at := name; ; at = at.Parent() {
		switch at.ParentEdgeKind() {
		case edge.SelectorExpr_Sel, edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X:
		default:
			return at.ParentEdgeKind() == edge.CallExpr_Fun
		}
	}
}

func enclosingDeclaration(at inspector.Cursor) inspector.Cursor {
	for at.ParentEdgeKind() != edge.File_Decls {
		at = at.Parent()
	}
	return at
}

// hostportLink: the check follows the address in a call of Dial to its declaration.
func hostportLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: has(f.Root, func(_ inspector.Cursor, call *ast.CallExpr) bool {
		return len(call.Args) > 1 && isPackageVariable(f.Info, call.Args[1]) && isFrom(typeutil.Callee(f.Info, call), "net")
	})}
}

// printfLink: an interface's method, a field or a variable becomes a wrapper
// through an assignment, which may be anywhere. And the kind of a wrapper with two
// kinds of callee depends on the order in which theirs become known. That of one which the
// settings list goes by its body if that is shown, and otherwise by its name.
func printfLink(f *driver.CheckedFile) driver.Link {
	release := f.Info.FileVersions[f.AST]
	methodsWrap := release == "" || version.Compare(release, "go1.26") >= 0
	return driver.Link{Whole: has(f.Root, func(_ inspector.Cursor, literal *ast.InterfaceType) bool {
		return methodsWrap && hasPrintMethod(f.Types, f.Info.TypeOf(literal))
	}) || has(f.Root, func(at inspector.Cursor, literal *ast.FuncLit) bool {
		arguments := printArguments(f.Info.TypeOf(literal).(*types.Signature))
		target := assignedVariable(f.Info, at)
		return arguments != nil && target != nil && (target.IsField() || isReassignment(at.Parent().Node()) || target.Kind() == types.PackageVar || forwardsBothWays(f, at, arguments))
	}) || has(f.Root, func(at inspector.Cursor, decl *ast.FuncDecl) bool {
		fn := f.Info.Defs[decl.Name].(*types.Func)
		arguments := printArguments(fn.Signature())
		return arguments != nil && (forwardsBothWays(f, at, arguments) || isListedPrinter(fn))
	})}
}

func isReassignment(node ast.Node) bool {
	assign, ok := node.(*ast.AssignStmt)
	return ok && (assign.Tok == token.ASSIGN || len(assign.Lhs) > 1)
}

func isListedPrinter(fn *types.Func) bool {
	listed := strings.Split(printf.Analyzer.Flags.Lookup("funcs").Value.String(), ",")
	return slices.Contains(listed, fn.FullName()) || slices.Contains(listed, strings.ToLower(fn.Name()))
}

// printArguments returns a signature's last parameter if that is ...any, or nil.
func printArguments(signature *types.Signature) *types.Var {
	if !signature.Variadic() {
		return nil
	}
	last := signature.Params().At(signature.Params().Len() - 1)
	if element, ok := types.Unalias(last.Type().(*types.Slice).Elem()).(*types.Interface); ok && element.Empty() {
		return last
	}
	return nil
}

// assignedVariable returns the variable or field that a value is assigned to, or nil.
func assignedVariable(info *types.Info, value inspector.Cursor) *types.Var {
	var target ast.Expr
	switch kind, i := value.ParentEdge(); kind {
	case edge.ValueSpec_Values:
		target = value.Parent().Node().(*ast.ValueSpec).Names[i]
	case edge.AssignStmt_Rhs:
		target = value.Parent().Node().(*ast.AssignStmt).Lhs[i]
	}
	v, _ := objectOf(info, target).(*types.Var)
	return v
}

// forwardsBothWays reports whether a function may hand its arguments both to one like
// Print and to one like Printf, or forgets to spread them, which is reported for each
// kind that the callee passes through.
func forwardsBothWays(f *driver.CheckedFile, function inspector.Cursor, arguments *types.Var) bool {
	var plain, formatted, unknown int
	for _, call := range each[*ast.CallExpr](function) {
		if len(call.Args) == 0 || objectOf(f.Info, call.Args[len(call.Args)-1]) != arguments {
			continue
		}
		if signature, ok := f.Info.TypeOf(call.Fun).(*types.Signature); ok && !call.Ellipsis.IsValid() && signature.Variadic() {
			return true
		}
		switch callee := typeutil.Callee(f.Info, call).(type) {
		case *types.Var:
			unknown++
		case *types.Func:
			listed, fact := isListedPrinter(callee), f.Fact(callee)
			if listed && strings.HasSuffix(callee.Name(), "f") || !listed && fact != nil && fmt.Sprint(fact) != "printWrapper" {
				formatted = 1
			} else if listed || fact != nil {
				plain = 1
			}
		}
	}
	return plain+formatted+unknown > 1
}

// goroutineLink: testinggoroutine and SA2002 follow `go f()` into f, in search of
// a call that ends a test.
func goroutineLink(f *driver.CheckedFile) (link driver.Link) {
	for at, statement := range each[*ast.GoStmt](f.Root) {
		if fn := typeutil.StaticCallee(f.Info, statement.Call); fn != nil {
			link.Follows = append(link.Follows, fn)
		} else if _, literal := statement.Call.Fun.(*ast.FuncLit); !literal {
			for _, id := range each[*ast.Ident](enclosingDeclaration(at)) { // it may be in a variable
				if fn, ok := f.Info.Uses[id].(*types.Func); ok {
					link.Follows = append(link.Follows, fn)
				}
			}
		}
	}
	for at, decl := range each[*ast.FuncDecl](f.Root) {
		if has(at, func(_ inspector.Cursor, selector *ast.SelectorExpr) bool {
			return slices.Contains(testEnders, selector.Sel.Name) && isFrom(f.Info.Uses[selector.Sel], "testing")
		}) {
			link.Holds = append(link.Holds, f.Info.Defs[decl.Name].(*types.Func))
		}
	}
	return link
}

var testEnders = []string{"FailNow", "Fatal", "Fatalf", "Skip", "Skipf", "SkipNow"}

// exampleLink: an example's name refers to declarations, of the package or of any import.
func exampleLink(f *driver.CheckedFile) (link driver.Link) {
	for _, decl := range each[*ast.FuncDecl](f.Root) {
		if subject, ok := strings.CutPrefix(decl.Name.Name, "Example"); ok {
			link.Names, link.Imports = append(link.Names, strings.Split(subject, "_")...), true
			// An import's unexported type counts once any exported declaration leads to it.
			link.Declarations = link.Declarations || subject != "" && subject[0] != '_' && !token.IsExported(subject)
		}
	}
	return link
}

// errorTextLink: ST1005 excuses a capital that starts the name of a function or a type.
func errorTextLink(f *driver.CheckedFile) (link driver.Link) {
	if !slices.Contains(f.Identifiers(), "New") && !slices.Contains(f.Identifiers(), "Errorf") {
		return link
	}
	for at := range f.Root.Preorder((*ast.BasicLit)(nil), (*ast.Ident)(nil), (*ast.SelectorExpr)(nil), (*ast.BinaryExpr)(nil)) {
		if value := f.Info.Types[at.Node().(ast.Expr)].Value; value != nil && value.Kind() == constant.String {
			if word, _, more := strings.Cut(constant.StringVal(value), " "); more && token.IsExported(word) {
				link.Names = append(link.Names, strings.Clone(strings.TrimRightFunc(word, unicode.IsPunct)))
			}
		}
	}
	return link
}

// oldTestMainLink: before Go 1.15, SA3000 credits TestMain with an os.Exit in any earlier initialiser.
func oldTestMainLink(f *driver.CheckedFile) driver.Link {
	isOld := func(release string) bool { return release != "" && version.Compare(release, "go1.15") < 0 }
	return driver.Link{Whole: (isOld(f.Types.GoVersion()) || isOld(f.AST.GoVersion)) && slices.Contains(f.Identifiers(), "TestMain")}
}

// sortAliasLink: SA4029 follows an alias to one of sort's types, but only starts if
// some file that it is shown imports that package.
func sortAliasLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: has(f.Root, func(_ inspector.Cursor, call *ast.CallExpr) bool {
		alias, ok := f.Info.TypeOf(call.Fun).(*types.Alias)
		if !ok {
			return false
		}
		named, ok := types.Unalias(alias).(*types.Named)
		return ok && isFrom(named.Obj(), "sort")
	})}
}

// sharedParametersLink: SA5012 keeps facts on parameters, and instances with equal
// signatures all have those of the one that was built first.
func sharedParametersLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: has(f.Root, func(_ inspector.Cursor, id *ast.Ident) bool {
		fn, ok := f.Info.Uses[id].(*types.Func)
		return ok && (fn.Origin() != fn || fn.Signature().TypeParams().Len() > 0) && f.HasFact(fn)
	})}
}

// renamedImportLink: varnamelen spells the conventional declarations, such as
// t *testing.T, with the names that any file gives those packages, or others of those names.
func renamedImportLink(f *driver.CheckedFile) driver.Link {
	return driver.Link{Whole: slices.ContainsFunc(f.AST.Imports, func(spec *ast.ImportSpec) bool {
		name := f.Info.PkgNameOf(spec)
		return name != nil && name.Name() != name.Imported().Path() &&
			slices.ContainsFunc([]string{name.Name(), name.Imported().Path()}, func(word string) bool { return word == "testing" || word == "context" })
	})}
}

// hasPrintMethod reports whether a type is an interface with a method that the package declares, and that could wrap a printer.
func hasPrintMethod(pkg *types.Package, t types.Type) bool {
	methods, ok := t.(*types.Interface)
	return ok && slices.ContainsFunc(slices.Collect(methods.Methods()), func(method *types.Func) bool {
		return method.Pkg() == pkg && printArguments(method.Signature()) != nil
	})
}

// rowsLink: rowserrcheck looks up Rows in the imports that its settings list. If that is
// an interface, code need not name it.
func rowsLink(*driver.CheckedFile) driver.Link { return driver.Link{Names: []string{"Rows"}} }
