package driver

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Link is what one file has that takes an analyzer past its Scope. A linked
// analyzer sees the whole package, and so does any that requires it.
type Link struct {
	// Whole links the analyzer for as long as the file has it.
	Whole bool
	// Follows are functions whose bodies the analyzer may go on to read, and Holds
	// those of the file in whose bodies it would find something. The analyzer is
	// linked while one file follows what another holds.
	Follows, Holds []*types.Func
	// Names are those of declarations that the file's issues depend on although it
	// has them in no identifier. The file counts as edited when one changes.
	Names []string
	// Imports says that the file counts as edited when the package gains or loses an import.
	Imports bool
	// Declarations says that it does when any declaration changes, here or in an import.
	Declarations bool
}

// CheckedFile is a file that compiles, as Traits.Link is shown it.
type CheckedFile struct {
	*workspace.Syntax
	Root  inspector.Cursor
	Types *types.Package
	Info  *types.Info
	// Fact returns one of the analyzer's facts about a function or its parameters, or nil.
	Fact func(*types.Func) analysis.Fact
}

// HasFact reports whether the analyzer has a fact about a function.
func (f *CheckedFile) HasFact(fn *types.Func) bool { return f.Fact(fn) != nil }

// recordedLink is a Link without its Names, and with each function's objectKey.
type recordedLink struct {
	whole          bool
	follows, holds []string
}

// addLinks records a file's links for all of the run's analyzers that have any.
func (u *unit) addLinks(r *record, s *workspace.Syntax) {
	r.links = make(map[*analysis.Analyzer]recordedLink, len(u.run.linking))
	if len(u.run.linking) == 0 {
		return
	}
	file := CheckedFile{Syntax: s, Root: inspector.New([]*ast.File{s.AST}).Root(), Types: u.pkg, Info: u.info}
	for _, analyzer := range u.run.linking {
		file.Fact = func(fn *types.Func) analysis.Fact { return u.factAbout(fn, analyzer) }
		link := u.config.Traits(analyzer).Link(&file)
		r.links[analyzer] = recordedLink{whole: link.Whole, follows: u.ownKeys(link.Follows), holds: u.ownKeys(link.Holds)}
		r.implied, r.mindsImports = append(r.implied, link.Names...), r.mindsImports || link.Imports
		r.sketch.MindsAll = r.sketch.MindsAll || link.Declarations
	}
}

func (u *unit) factAbout(fn *types.Func, analyzer *analysis.Analyzer) analysis.Fact {
	if fn.Pkg() == u.pkg {
		for _, f := range u.functionFacts[objectKey(fn)] {
			if isFactOf(analyzer, f.value) {
				return f.value
			}
		}
		return nil
	}
	objects := []types.Object{fn.Origin()}
	for parameter := range fn.Origin().Signature().Params().Variables() {
		objects = append(objects, parameter)
	}
	for _, example := range analyzer.FactTypes {
		for _, object := range objects {
			if value := u.importedFact(fn.Pkg(), factKey{object, reflect.TypeOf(example)}); value != nil {
				return value
			}
		}
	}
	return nil
}

func (u *unit) ownKeys(functions []*types.Func) (keys []string) {
	for _, fn := range functions {
		if fn.Pkg() == u.pkg {
			keys = append(keys, objectKey(fn))
		}
	}
	return sortedSet(keys)
}

// knowsLinks reports whether a file was recorded with all of the run's analyzers in mind.
func (r *run) knowsLinks(file *sketch) bool {
	return !slices.ContainsFunc(r.linkingNames, func(name string) bool { return !slices.Contains(file.Linking, name) })
}

// links reports whether the files of one version of a package link an analyzer.
func links(records []*record, analyzer *analysis.Analyzer) bool {
	followed := map[string][]*record{}
	for _, file := range records {
		link := file.links[analyzer]
		if link.whole {
			return true
		}
		for _, key := range link.follows {
			followed[key] = append(followed[key], file)
		}
	}
	for _, holder := range records {
		for _, key := range holder.links[analyzer].holds {
			if slices.ContainsFunc(followed[key], func(follower *record) bool { return follower != holder }) {
				return true
			}
		}
	}
	return false
}
