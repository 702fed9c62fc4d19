package driver

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// shown is the files that an analyzer is shown.
type shown struct {
	files []*ast.File
	// reported are the files whose issues count.
	reported []*workspace.Syntax
}

func (v *shown) reportsOn(issue api.Issue) bool {
	return slices.ContainsFunc(v.reported, func(s *workspace.Syntax) bool { return s.File.Path == issue.Path })
}

// unit is one type-check of a package: of the edited files in full, and of the
// others' outlines. It is whole if all files count as edited.
type unit struct {
	run    *run
	config *Config
	node   *node
	parsed *parsed
	base   *result
	edit   *edit
	passes *endedPasses

	edited []bool // by file
	whole  bool
	views  map[Scope]*shown

	// These are nil if syntax errors or broken imports left nothing to check.
	pkg  *types.Package
	info *types.Info

	errors []api.Issue // in the edited files
	health health      // by those errors
	// misled says that there is an error in an outline.
	misled          bool
	mentioned       func() map[types.Object]bool
	before          func() editedGraph // the base's
	stubFacts       func() []fact
	parameterOwners func() map[*types.Var]*types.Func

	// These are set once records are asked for.
	records       []*record
	functionFacts map[string][]functionFact

	mu      sync.Mutex // guards actions
	actions map[actionKey]*action
}

func (a *analysisState) newUnit(edited []bool) *unit {
	u := &unit{
		run: a.run, config: a.config, node: a.node, parsed: a.parsed, base: a.base, edit: a.edit, passes: &a.passes,
		edited: edited, whole: !slices.Contains(edited, false), actions: map[actionKey]*action{},
	}
	u.mentioned, u.stubFacts = sync.OnceValue(u.importedObjects), sync.OnceValue(u.findStubFacts)
	u.before = sync.OnceValue(func() editedGraph { return newEditedGraph(a.edit.records, edited) })
	u.parameterOwners = sync.OnceValue(u.findParameterOwners)
	a.parsed.trees.RLock()
	defer a.parsed.trees.RUnlock()
	u.makeViews()
	u.check()
	return u
}

func (u *unit) makeViews() {
	files, declarations, bodies, text, all := new(shown), new(shown), new(shown), new(shown), new(shown)
	for i, s := range u.parsed.syntax {
		switch {
		case len(s.Errors) > 0:
			continue
		case u.edited[i]:
			for _, v := range []*shown{files, declarations, bodies} {
				v.files, v.reported = append(v.files, s.AST), append(v.reported, s)
			}
		default:
			outline := s.Outline()
			withoutStubs := *outline.AST
			withoutStubs.Decls = slices.DeleteFunc(slices.Clone(withoutStubs.Decls), func(decl ast.Decl) bool {
				fn, ok := decl.(*ast.FuncDecl)
				return ok && outline.Stubs[fn]
			})
			declarations.files, bodies.files = append(declarations.files, outline.AST), append(bodies.files, &withoutStubs)
		}
		all.files, all.reported = append(all.files, s.AST), append(all.reported, s)
		if u.edit.rewritten[i] {
			text.files, text.reported = append(text.files, s.AST), append(text.reported, s)
		}
	}
	if u.whole {
		declarations, bodies, all = files, files, files
	}
	if len(text.files) == len(files.files) {
		text = files
	}
	u.views = map[Scope]*shown{Package: files, Syntax: all, Carried: declarations, Declarations: declarations, Bodies: bodies, File: files, Text: text}
}

// check finds the compile errors.
func (u *unit) check() {
	pkg := u.node.pkg
	for _, s := range u.parsed.syntax {
		for _, err := range s.Errors {
			u.addError(s.Token.Pos(min(err.Pos.Offset, s.Token.Size())), err.Msg, unsound)
		}
	}
	if u.health != sound || u.parsed.importsHealth == unsound || u.parsed.cgoError != nil {
		return
	}
	files := slices.Clone(u.views[Declarations].files)
	for i, s := range u.parsed.syntax {
		if !u.edited[i] {
			files[i] = s.Outline().Checkable
		}
	}
	u.pkg, u.info = types.NewPackage(pkg.Path, pkg.Name), newInfo(u.views[File].reported)
	config := &types.Config{
		Importer:         u,
		Error:            u.typeError,
		GoVersion:        u.run.driver.goVersion(pkg),
		Sizes:            u.config.Workspace.Sizes,
		IgnoreFuncBodies: pkg.Immutable != "" && len(u.config.FactAnalyzers) == 0,
	}
	_ = types.NewChecker(config, u.parsed.fset, u.pkg, u.info).Files(files) // each goes to Error
	for i, file := range files {
		for _, shown := range []*ast.File{u.views[Declarations].files[i], u.views[Bodies].files[i]} {
			u.info.Scopes[shown], u.info.FileVersions[shown] = u.info.Scopes[file], u.info.FileVersions[file]
		}
	}
	if pkg.Immutable == "" {
		u.checkWithoutTests()
		linknamed := u.checkLinknames()
		for _, s := range u.views[File].reported {
			u.checkAsCompiler(s, linknamed)
		}
	}
}

// newInfo sizes the largest maps by how many entries typical source gives.
func newInfo(files []*workspace.Syntax) *types.Info {
	size := 0
	for _, s := range files {
		size += len(s.File.Text)
	}
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, min(size/20, 1<<18)),
		Uses:         make(map[*ast.Ident]types.Object, min(size/32, 1<<18)),
		Defs:         make(map[*ast.Ident]types.Object, min(size/160, 1<<18)),
		Instances:    map[*ast.Ident]types.Instance{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// Import implements types.Importer.
func (u *unit) Import(path string) (*types.Package, error) {
	if pkg := u.parsed.world.byPath[path]; pkg != nil {
		return pkg, nil
	}
	for _, imp := range u.node.pkg.Imports {
		if imp.Path == path {
			return nil, errors.New(imp.Failure)
		}
	}
	return nil, errors.New("cgo is not supported in test files")
}

func (u *unit) typeError(err error) {
	e, _ := errors.AsType[types.Error](err)
	at := workspace.IndexAt(u.parsed.syntax, e.Pos)
	continued := strings.HasPrefix(e.Msg, "\t")
	switch {
	case at >= 0 && !u.edited[at]:
		u.misled = u.misled || continued || UnusedTag(e.Msg) == ""
	case continued && len(u.errors) > 0:
		last := &u.errors[len(u.errors)-1]
		last.Related = append(last.Related, u.parsed.related(last, e.Pos, token.NoPos, strings.TrimSpace(e.Msg)))
	case UnusedTag(e.Msg) != "":
		u.addError(e.Pos, e.Msg, sound)
	case at >= 0 && inBody(u.parsed.syntax[at].AST, e.Pos):
		u.addError(e.Pos, e.Msg, soundDeclarations)
	default:
		u.addError(e.Pos, e.Msg, unsound)
	}
}

// UnusedTag returns the tag of a compile error that is about something unused,
// and so leaves the package's types whole, or "" for any other.
func UnusedTag(message string) api.Tag {
	switch {
	case strings.HasPrefix(message, `"`) && strings.HasSuffix(message, " and not used"):
		return api.TagUnusedImport
	case strings.HasPrefix(message, "declared and not used"), strings.HasSuffix(message, " declared and not used"):
		return api.TagUnusedVariable
	}
	return ""
}

func inBody(file *ast.File, pos token.Pos) bool {
	fn, ok := gofile.DeclarationFrom(file, pos).(*ast.FuncDecl)
	return ok && fn.Body != nil && fn.Body.Pos() <= pos
}

func (u *unit) addError(pos token.Pos, message string, h health) {
	u.errors = append(u.errors, u.parsed.compileError(u.parsed.position(pos), message))
	u.health = max(u.health, h)
}
