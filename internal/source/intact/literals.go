package intact

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// literals lists a file's strings, its struct tags, and the imports and code that no type
// checker would miss. Formatters that go line by line reach into raw strings.
func literals(f *gofile.File, exactTags bool) []item {
	var items []item
	add := func(n ast.Node, kind, value string) {
		span := f.Span(n)
		items = append(items, item{gofile.Comment{Span: span, Text: string(f.Text[span.Start:span.End])}, value, kind})
	}
	// As := a declaration of several names would assign to one that its block has already.
	addVariables := func(declaration ast.Node, names []*ast.Ident) {
		for _, id := range names {
			if len(names) > 1 && id.Obj != nil && id.Obj.Decl == declaration {
				add(id, "declaration", id.Name)
			}
		}
	}
	tags := make(map[*ast.BasicLit]bool) // true where the layout is free
	blank := make(map[string]bool)
	var arrayEnd token.Pos // of the operands of range, len and cap that only a call in them may get evaluated
	var cgoEnd token.Pos   // of the calls in which cgo goes by syntax to choose the memory that it checks
	ast.Inspect(f.Syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			if path := n.Path.Value; !blank[path] && (path == `"C"` || n.Name != nil && n.Name.Name == "_") {
				blank[path] = true
				add(n.Path, "import", path)
			}
			return false
		case *ast.ReturnStmt: // naming the results would turn a compile error into a bug, or add a write
			switch at := (api.Edit{Start: f.Span(n).Start, End: f.Span(n).End}); {
			case len(n.Results) > 0:
			case f.HidesResult(at):
				add(n, "return under a hidden result", "")
			case f.InRange(at):
				add(n, "return in a range loop", "")
			}
		case *ast.CallExpr: // simplifying drops calls of len, which it knows only by its name
			id, ok := ast.Unparen(n.Fun).(*ast.Ident)
			if ok && id.Name == "len" && (id.Obj != nil || n.Pos() < arrayEnd) {
				add(n, "call", "")
			}
			if ok && (id.Name == "len" || id.Name == "cap") && len(n.Args) == 1 && mayPanicAsArray(n.Args[0]) {
				arrayEnd = max(arrayEnd, n.End())
			}
			if fun, ok := ast.Unparen(n.Fun).(*ast.SelectorExpr); ok && gofile.BaseType(fun.X) == "C" {
				cgoEnd = max(cgoEnd, n.End())
			}
			for _, part := range append([]ast.Expr{n.Fun}, n.Args...) { // without them vet may see a printf wrapper, in any build
				if _, ok := part.(*ast.ParenExpr); ok && n.Ellipsis.IsValid() {
					add(part, "parentheses in a call with ...", "")
				}
			}
		case *ast.ValueSpec:
			addVariables(n, n.Names)
		case *ast.AssignStmt:
			var names []*ast.Ident
			for i, target := range n.Lhs {
				if _, ok := target.(*ast.ParenExpr); ok && i < len(n.Rhs) && gofile.IsVariadic(ast.Unparen(n.Rhs[i])) {
					add(target, "parentheses around what is given a variadic function", "")
				}
				if id, ok := target.(*ast.Ident); ok && n.Tok == token.DEFINE {
					names = append(names, id)
				}
			}
			addVariables(n, names)
		case *ast.ParenExpr:
			if n.Pos() < cgoEnd {
				add(n, "argument for C", "")
			} else if gofile.IsVariadic(ast.Unparen(n)) { // as in a call with ...
				add(n, "parentheses around a variadic function", "")
			}
		case *ast.InterfaceType: // gofumpt takes methods on one line for parameters, and prints only the first
			for _, method := range n.Methods.List {
				for _, name := range method.Names {
					add(name, "method", name.Name)
				}
			}
		case *ast.RangeStmt: // simplifying drops a blank second variable, and with it an array's evaluation
			if !mayPanicAsArray(n.X) {
				break
			}
			arrayEnd = max(arrayEnd, n.X.End())
			if value, ok := n.Value.(*ast.Ident); ok && value.Name == "_" {
				header := gofile.Span{Start: f.Span(n).Start, End: f.Span(n.X).End}
				items = append(items, item{gofile.Comment{Span: header, Text: string(f.Text[header.Start:header.End])}, "", "evaluation of the range"})
			}
		case *ast.GenDecl:
			items = append(items, counters(f, n)...)
		case *ast.TypeSpec:
			// In a struct type without a name, even a tag's spaces are part of its identity.
			if s, ok := n.Type.(*ast.StructType); ok && !n.Assign.IsValid() {
				for _, field := range s.Fields.List {
					tags[field.Tag] = !exactTags
				}
			}
		case *ast.Field:
			if _, seen := tags[n.Tag]; !seen {
				tags[n.Tag] = false
			}
		case *ast.BasicLit:
			value, _ := strconv.Unquote(n.Value)
			switch free, isTag := tags[n]; {
			case free:
				add(n, "struct tag", TagMeaning(value))
			case isTag:
				add(n, "struct tag", value)
			case n.Kind == token.STRING:
				add(n, "string", value)
			}
		}
		return true
	})
	return items
}

// mayPanicAsArray reports whether, for all that syntax tells, an expression is an
// array whose length is known without the evaluation that could panic.
func mayPanicAsArray(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident, *ast.BasicLit, *ast.SliceExpr:
		return false
	case *ast.CompositeLit:
		list, isList := e.Type.(*ast.ArrayType)
		_, isMap := e.Type.(*ast.MapType)
		return !isMap && (!isList || list.Len != nil)
	case *ast.CallExpr:
		return len(e.Args) == 1 // perhaps a conversion
	}
	return true
}

// counters lists the constants that use iota, each with its value of that. gofumpt
// joins declarations.
func counters(f *gofile.File, decl *ast.GenDecl) (items []item) {
	for i := 0; decl.Tok == token.CONST && i < len(decl.Specs); i++ {
		spec := decl.Specs[i].(*ast.ValueSpec)
		for n := range ast.Preorder(spec) {
			if id, ok := n.(*ast.Ident); ok && id.Name == "iota" {
				name := spec.Names[0].Name
				items = append(items, item{gofile.Comment{Span: f.Span(spec), Text: name}, name + " " + strconv.Itoa(i), "value of iota"})
			}
		}
	}
	return items
}

var (
	tagPair = regexp.MustCompile(`[^\s:"]+:"(?:\\.|[^"\\])*"`)
	// Package reflect stops reading a tag where it departs from this.
	conventionalTag = regexp.MustCompile(`^ *(?:` + tagPair.String() + `(?: +|$))*$`)
)

// TagMeaning is the same for well-formed tags that differ only in the order of their
// keys and the spaces between them. The values of a repeated key keep their order.
func TagMeaning(tag string) string {
	if !conventionalTag.MatchString(tag) {
		return tag
	}
	pairs := tagPair.FindAllString(tag, -1)
	key := func(pair string) string { return pair[:strings.IndexByte(pair, ':')] }
	slices.SortStableFunc(pairs, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	return strings.Join(pairs, " ")
}
