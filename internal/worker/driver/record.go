package driver

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// record is what the next version of a package needs to know about one file of
// this one, in terms that outlast its syntax and its types.
type record struct {
	sketch *sketch
	// implied are the names that the file depends on without an identifier for them.
	implied      []string
	mindsImports bool        // see Link.Imports
	functions    []*function // in order
	typesUse     []string    // as function.uses, for its types: an array's length can hold code
	generics     generics
	literals     []literal
	// doubtful says that it has an error, or may have one that another error hid.
	// go/types reports less after its first, so such files are always checked together.
	doubtful bool
	links    map[*analysis.Analyzer]recordedLink
}

// function is a function, or the initialiser of a variable or a constant.
type function struct {
	key                  string // its objectKey
	file                 string
	initialiser, generic bool
	text                 source.Hash
	// affected says that it mentions something that had changed when it was recorded.
	affected bool
	// uses are the keys of the package's functions, variables and constants that it
	// refers to, sorted. calls are those that it may call statically, outside function
	// literals, and values those of the methods that it takes as values.
	uses, calls, values []string
	leafFor             []*analysis.Analyzer // see Traits.Leaf
	facts               []functionFact
}

// functionFact is about a function or about one of its parameters.
type functionFact struct {
	parameter int // from 1, or 0 for the function itself
	value     analysis.Fact
}

func (f functionFact) String() string { return strconv.Itoa(f.parameter) + " " + describe(f.value) }

func describeAll(facts []functionFact) string {
	var texts []string
	for _, f := range facts {
		texts = append(texts, f.String())
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

func sameFacts(a, b []functionFact) bool {
	return len(a) == len(b) && (slices.Equal(a, b) || describeAll(a) == describeAll(b))
}

func isFactOf(analyzer *analysis.Analyzer, value analysis.Fact) bool {
	return slices.ContainsFunc(analyzer.FactTypes, func(example analysis.Fact) bool { return reflect.TypeOf(example) == reflect.TypeOf(value) })
}

func hasFactOf(analyzer *analysis.Analyzer, facts []functionFact) bool {
	return slices.ContainsFunc(facts, func(f functionFact) bool { return isFactOf(analyzer, f.value) })
}

// objectKey names an object within its package.
func objectKey(object types.Object) string {
	switch object := object.(type) {
	case nil:
		return ""
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil {
			t := types.Unalias(receiver.Type())
			if pointer, ok := t.(*types.Pointer); ok {
				t = types.Unalias(pointer.Elem())
			}
			if named, ok := t.(*types.Named); ok {
				return named.Obj().Name() + "." + object.Name()
			}
			return "." + object.Name()
		}
	}
	return object.Name()
}

// nameInKey returns the identifier by which code refers to the object with a key.
func nameInKey(key string) string { return key[strings.IndexByte(key, '.')+1:] }

// records returns one for each file, new for those that were analysed in full.
// Where the unit does not compile they have neither facts nor links.
func (a *analysisState) records() []*record {
	u := a.partial
	if u.records != nil {
		return u.records
	}
	if u.health == sound {
		u.functionFacts = a.recordedFacts()
	}
	a.parsed.trees.RLock()
	defer a.parsed.trees.RUnlock()
	for i, s := range a.parsed.syntax {
		if u.edited[i] {
			u.records = append(u.records, u.newRecord(s))
		} else {
			u.records = append(u.records, a.edit.records[i])
		}
	}
	return u.records
}

// recordedFacts runs the analyzers whose facts records hold, and returns those
// facts by their function's key.
func (a *analysisState) recordedFacts() map[string][]functionFact {
	var group sync.WaitGroup
	found := make([]map[string][]functionFact, len(a.run.driver.recordedAnalyzers))
	for i, analyzer := range a.run.driver.recordedAnalyzers {
		group.Go(func() {
			defer recovered(new(error)) // it comes again in addSummary
			u := a.unitFor(analyzer)
			found[i] = map[string][]functionFact{}
			for about, value := range u.do(analyzer, nil).facts {
				// Functions that nothing can call need no facts, and share their keys.
				if fn, parameter := u.functionOf(about.object); fn != nil && fn.Name() != "_" && objectKey(fn) != "init" {
					found[i][objectKey(fn)] = append(found[i][objectKey(fn)], functionFact{parameter, value})
				}
			}
		})
	}
	group.Wait()
	all := map[string][]functionFact{}
	for _, ofAnalyzer := range found {
		for key, facts := range ofAnalyzer {
			all[key] = append(all[key], facts...)
		}
	}
	return all
}

// functionOf returns the function or concrete method that an object is, with 0,
// or of which it is a parameter, with its number. For others it returns nil.
func (u *unit) functionOf(object types.Object) (*types.Func, int) {
	switch object := object.(type) {
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver == nil || !types.IsInterface(receiver.Type()) {
			return object, 0
		}
	case *types.Var:
		if object.Kind() != types.ParamVar {
			break
		}
		if fn := u.parameterOwners()[object]; fn != nil {
			return fn, 1 + slices.Index(slices.Collect(fn.Signature().Params().Variables()), object)
		}
	}
	return nil, 0
}

func (u *unit) findParameterOwners() map[*types.Var]*types.Func {
	owners := map[*types.Var]*types.Func{}
	for _, file := range u.views[Declarations].files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				fn := u.info.Defs[decl.Name].(*types.Func)
				for parameter := range fn.Signature().Params().Variables() {
					owners[parameter] = fn
				}
			}
		}
	}
	return owners
}

func (u *unit) newRecord(s *workspace.Syntax) *record {
	r := &record{sketch: sketchOf(s), generics: u.genericsOf(s), literals: u.literalsOf(s)}
	r.doubtful = len(u.errors) > 0 && (slices.ContainsFunc(u.errors, func(e api.Issue) bool { return e.Path == s.File.Path }) || u.mayHideError(s))
	r.sketch.MindsAll = slices.ContainsFunc(s.AST.Imports, func(spec *ast.ImportSpec) bool { return spec.Name.String() == "." })
	for _, linkname := range linknames(s) {
		r.implied = append(r.implied, linkname.local)
	}
	if u.health == sound {
		u.addLinks(r, s)
	}
	r.sketch.Linking, r.sketch.Facts = u.run.linkingNames, map[string]string{}
	r.sketch.Exported = slices.Clone(slices.DeleteFunc(slices.Concat(s.Identifiers(), r.implied), func(name string) bool { return !token.IsExported(name) }))
	for _, decl := range s.AST.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.functions = append(r.functions, u.newFunctions(s, decl, decl.Name)...)
		case *ast.GenDecl:
			if decl.Tok == token.TYPE {
				r.typesUse = append(r.typesUse, u.references(decl).uses...)
			}
			var code *ast.ValueSpec
			for i := 0; (decl.Tok == token.VAR || decl.Tok == token.CONST) && i < len(decl.Specs); i++ {
				spec := decl.Specs[i].(*ast.ValueSpec)
				if decl.Tok == token.VAR || len(spec.Values) > 0 || code == nil { // or it repeats the last
					code = spec
				}
				r.functions = append(r.functions, u.newFunctions(s, code, spec.Names...)...)
			}
		}
	}
	for _, fn := range r.functions {
		if len(fn.facts) > 0 {
			r.sketch.Facts[fn.key] = describeAll(fn.facts)
		}
	}
	return r
}

// sketchOf returns a file's sketch as far as its syntax tells.
func sketchOf(s *workspace.Syntax) *sketch {
	return &sketch{Name: baseName(s.File), Shape: s.Outline().Shape}
}

// mayHideError reports whether a file has a constant with words that make go/types,
// once it has had any error, drop one that quotes them.
func (u *unit) mayHideError(s *workspace.Syntax) bool {
	for node := range ast.Preorder(s.AST) {
		e, _ := node.(ast.Expr)
		if value := u.info.Types[e].Value; value != nil && value.Kind() == constant.String {
			if text := constant.StringVal(value); strings.Contains(text, "invalid type") || strings.Contains(text, "invalid operand") {
				return true
			}
		}
	}
	return false
}

// newFunctions returns one for each name that a piece of code declares, unless that
// is an initialiser which refers to nothing.
func (u *unit) newFunctions(s *workspace.Syntax, code ast.Node, names ...*ast.Ident) (functions []*function) {
	shared := u.references(code)
	if _, shared.initialiser = code.(*ast.ValueSpec); shared.initialiser && len(shared.uses) == 0 {
		return nil
	}
	shared.file, shared.text = s.File.Path, textOf(s, code)
	for _, name := range names {
		object, fn := u.info.Defs[name], new(shared)
		fn.key, fn.generic = objectKey(object), isGenericFunction(object)
		fn.facts = u.functionFacts[fn.key]
		for _, analyzer := range u.run.driver.recordedAnalyzers {
			if leaf := u.config.Traits(analyzer).Leaf; leaf != nil && leaf(object) {
				fn.leafFor = append(fn.leafFor, analyzer)
			}
		}
		functions = append(functions, fn)
	}
	return functions
}

func textOf(s *workspace.Syntax, code ast.Node) source.Hash {
	return source.Sum(s.File.Text[s.Token.Offset(code.Pos()):s.Token.Offset(code.End())])
}

// references returns a function that has only its uses, calls, values and affected.
func (u *unit) references(code ast.Node) (fn function) {
	var (
		outside    []string  // the functions that it names outside literals
		indirect   bool      // it calls something that may turn out to be any of those
		called     ast.Expr  // of the last call, which the walk comes to next
		literalEnd token.Pos // of the last outermost literal
	)
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.FuncLit:
			literalEnd = max(literalEnd, node.End())
		case *ast.CallExpr:
			if called = ast.Unparen(node.Fun); node.Pos() >= literalEnd {
				if callee := typeutil.StaticCallee(u.info, node); callee != nil && callee.Pkg() == u.pkg {
					fn.calls = append(fn.calls, objectKey(callee))
				}
				indirect = indirect || MayBecomeStatic(u.info, node)
			}
		case *ast.RangeStmt:
			if t := u.info.TypeOf(node.X); t != nil && !indirect {
				_, indirect = t.Underlying().(*types.Signature)
			}
		case *ast.SelectorExpr:
			if selection := u.info.Selections[node]; selection != nil && selection.Obj().Pkg() == u.pkg &&
				(selection.Kind() == types.MethodExpr || selection.Kind() == types.MethodVal && node != called) {
				fn.values = append(fn.values, objectKey(selection.Obj()))
			}
		case *ast.Ident:
			fn.affected = fn.affected || u.edit.changed[node.Name]
			switch object := u.info.Uses[node].(type) {
			case *types.Func:
				if object.Pkg() == u.pkg {
					if fn.uses = append(fn.uses, objectKey(object)); node.Pos() >= literalEnd {
						outside = append(outside, objectKey(object))
					}
				}
			case *types.Var, *types.Const:
				if object.Parent() == u.pkg.Scope() {
					fn.uses = append(fn.uses, object.Name())
				}
			}
		}
	}
	if indirect {
		fn.calls = outside
	}
	fn.uses, fn.calls = sortedSet(fn.uses), sortedSet(fn.calls)
	return fn
}

func sortedSet(keys []string) []string {
	slices.Sort(keys)
	return slices.Clone(slices.Compact(keys))
}

// MayBecomeStatic reports whether a call is of a local variable, a conversion or a
// pointer's target, in which SSA can find a function.
func MayBecomeStatic(info *types.Info, call *ast.CallExpr) bool {
	switch ast.Unparen(call.Fun).(type) {
	case *ast.CallExpr, *ast.StarExpr:
		return !info.Types[call.Fun].IsType()
	}
	v, isVariable := typeutil.Callee(info, call).(*types.Var)
	return isVariable && !v.IsField() && v.Kind() != types.PackageVar
}

// seeds returns the facts that the base has for the functions whose bodies the
// unit leaves out, and for those that keep theirs.
func (u *unit) seeds(analyzer *analysis.Analyzer, kept map[types.Object][]functionFact) factTable {
	if len(analyzer.FactTypes) == 0 {
		return nil
	}
	table := factTable{}
	for fn, facts := range kept {
		for _, f := range facts {
			if isFactOf(analyzer, f.value) {
				table[factKey{fn, reflect.TypeOf(f.value)}] = f.value
			}
		}
	}
	for _, f := range u.stubFacts() {
		if isFactOf(analyzer, f.value) {
			table[factKey{f.object, reflect.TypeOf(f.value)}] = f.value
		}
	}
	return table
}

func (u *unit) findStubFacts() (facts []fact) {
	for i, s := range u.parsed.syntax {
		if u.edited[i] {
			continue
		}
		known := map[string][]functionFact{}
		for _, fn := range u.edit.records[i].functions {
			if len(fn.facts) > 0 {
				known[fn.key] = fn.facts
			}
		}
		for stub := range s.Outline().Stubs {
			fn := u.info.Defs[stub.Name].(*types.Func)
			for _, f := range known[objectKey(fn)] {
				if f.parameter == 0 {
					facts = append(facts, fact{fn, f.value})
				} else {
					facts = append(facts, fact{fn.Signature().Params().At(f.parameter - 1), f.value})
				}
			}
		}
	}
	return facts
}

// usesAny reports whether the file refers to one of some functions or variables.
func (r *record) usesAny(keys workspace.Names) bool {
	return keys.Among(r.typesUse) || slices.ContainsFunc(r.functions, func(fn *function) bool { return keys.Among(fn.uses) })
}
