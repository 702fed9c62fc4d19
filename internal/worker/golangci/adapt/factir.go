package adapt

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/go/types/typeutil"
	"honnef.co/go/tools/staticcheck/sa5012"

	"github.com/hotlint/hotlint/internal/worker/driver"
)

// A dependency's IR serves only three analyzers with facts: nilness, purity and SA5012.
// The first two can tell from most functions' signatures that they have nothing to say,
// and then descend no further. Leaving those bodies out changes neither a fact nor the order
// in which the others are visited, on which the facts in a cycle of calls depend. SA5012
// follows every function's calls, but has nothing to say in most packages.

// buildIRForFacts runs buildIR, in an immutable package on only the code that can give a fact.
func buildIRForFacts(pass *driver.Pass) (any, error) {
	if editable(pass.Package) || linkedInstead(staticcheck) != "" || mayNeedPairs(pass.Pass) {
		return buildIR.Run(pass.Pass)
	}
	lean := *pass.Pass
	lean.Files, lean.TypesInfo = nil, new(*pass.TypesInfo)
	lean.TypesInfo.InitOrder = nil
	for _, file := range pass.Files {
		file = new(*file)
		file.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn := pass.TypesInfo.Defs[decl.Name].(*types.Func); returnsNoPointer(fn) && !mayBePure(fn) {
					stub := *decl
					stub.Body, file.Decls[i] = nil, &stub
				}
			}
		}
		lean.Files = append(lean.Files, file)
	}
	return buildIR.Run(&lean)
}

// mayBePure picks the functions whose bodies the purity analysis reads.
func mayBePure(fn *types.Func) bool {
	if _, listed := pureByName[fn.FullName()]; listed {
		return true
	}
	signature := fn.Signature()
	return !returnsNothing(fn) && (signature.Recv() == nil || isPlain(signature.Recv())) &&
		!slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return !isPlain(v) })
}

// isPlain reports whether a variable is of a basic type, or is a struct of such.
func isPlain(v *types.Var) bool {
	if fields, ok := v.Type().Underlying().(*types.Struct); ok {
		return !slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool { return !isPlain(field) })
	}
	_, basic := v.Type().Underlying().(*types.Basic)
	return basic
}

func takesSlice(fn *types.Func) bool {
	isSlice := func(v *types.Var) bool { return v != nil && typeutil.All(v.Type(), typeutil.IsSlice) }
	return isSlice(fn.Signature().Recv()) || slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), isSlice)
}

// mayNeedPairs reports whether SA5012 could find a parameter in the package whose length
// must be even: one of its functions may take a remainder by 2, or names an import with such a parameter.
func mayNeedPairs(pass *analysis.Pass) bool {
	even := reflect.New(reflect.TypeOf(sa5012.Analyzer.FactTypes[0]).Elem()).Interface().(analysis.Fact)
	mayBeTwo := func(e ast.Expr) bool {
		value := pass.TypesInfo.Types[e].Value
		return value == nil || constant.Compare(value, token.EQL, constant.MakeInt64(2))
	}
	isSign := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			return node.Op == token.REM && mayBeTwo(node.Y)
		case *ast.AssignStmt:
			return node.Tok == token.REM_ASSIGN && mayBeTwo(node.Rhs[0])
		case *ast.Ident:
			callee, ok := pass.TypesInfo.Uses[node].(*types.Func)
			return ok && slices.ContainsFunc(slices.Collect(callee.Signature().Params().Variables()), func(v *types.Var) bool { return pass.ImportObjectFact(v, even) })
		}
		return false
	}
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && takesSlice(pass.TypesInfo.Defs[decl.Name].(*types.Func)) {
				for node := range ast.Preorder(decl) {
					if isSign(node) {
						return true
					}
				}
			}
		}
	}
	return false
}
