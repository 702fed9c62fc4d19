package driver

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// fact is about an object or, if that is nil, about its package.
type fact struct {
	object types.Object
	value  analysis.Fact
}

type factKey struct {
	object types.Object
	kind   reflect.Type
}

// factTable holds the facts of one package.
type factTable map[factKey]analysis.Fact

// visible reports whether importers could ask for a fact. One about a parameter
// is as visible as its function.
func (f fact) visible() bool {
	switch object := f.object.(type) {
	case nil, *types.TypeName, *types.Const:
		return true
	case *types.Func:
		return object.Exported() || object.Signature().Recv() != nil
	case *types.Var:
		return object.IsField() || object.Parent() == object.Pkg().Scope()
	}
	return false
}

func (f fact) pos() token.Pos {
	if f.object == nil {
		return token.NoPos
	}
	return f.object.Pos()
}

// describe returns text that differs whenever the facts do, and only then. A fact
// with pointers is described as importers get it, since an address says nothing.
func describe(value analysis.Fact) string {
	text := fmt.Sprintf("%#v", reflect.ValueOf(value).Elem().Interface())
	if !strings.Contains(text, ")(0x") {
		return text
	}
	var buffer bytes.Buffer
	imported := reflect.New(reflect.TypeOf(value).Elem())
	if gob.NewEncoder(&buffer).Encode(value) != nil || gob.NewDecoder(&buffer).DecodeValue(imported) != nil {
		return text // importers get the error
	}
	return spell(imported, map[uintptr]bool{})
}

// spell writes a value out, with what its pointers lead to.
func spell(v reflect.Value, within map[uintptr]bool) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !within[v.Pointer()] {
			within[v.Pointer()] = true
			defer delete(within, v.Pointer())
			parts = append(parts, spell(v.Elem(), within))
		}
	case reflect.Interface:
		if !v.IsNil() {
			parts = append(parts, v.Elem().Type().String(), spell(v.Elem(), within))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			parts = append(parts, spell(field, within))
		}
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			parts = append(parts, spell(item, within))
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			parts = append(parts, spell(key, within)+":"+spell(item, within))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// factHeader comes before a fact's value in the encoding.
type factHeader struct {
	Kind   int             // an index into Driver.factTypes
	Path   objectpath.Path // empty for a package fact
	Member member
}

// importedFacts are those of a decoded summary.
type importedFacts struct {
	table     factTable
	ofMembers map[string]map[member][]analysis.Fact // by name first, which spares most objects a search for their place
}

// ofCopy returns the facts of the member that an object is a copy of.
func (f importedFacts) ofCopy(fset *token.FileSet, object types.Object) []analysis.Fact {
	if object == nil || f.ofMembers[object.Name()] == nil || origin(object) != object {
		return nil
	}
	return f.ofMembers[object.Name()][memberOf(fset, object)]
}

func (d *Driver) encodeFacts(fset *token.FileSet, facts []fact) ([]byte, error) {
	var (
		paths   objectpath.Encoder
		headers []factHeader
		values  []analysis.Fact
	)
	for _, f := range facts {
		header := factHeader{Kind: slices.Index(d.factTypes, reflect.TypeOf(f.value)), Member: memberOf(fset, f.object)}
		if f.object != nil {
			var err error
			if header.Path, err = paths.For(f.object); err != nil {
				continue // out of importers' reach
			}
		}
		headers = append(headers, header)
		if d.factTypes[header.Kind].Elem().Size() > 0 {
			values = append(values, f.value)
		}
	}
	if len(headers) == 0 {
		return nil, nil
	}
	var buffer bytes.Buffer
	encoder := gob.NewEncoder(&buffer)
	err := encoder.Encode(headers)
	for i := 0; err == nil && i < len(values); i++ {
		err = encoder.Encode(values[i])
	}
	return buffer.Bytes(), err
}

// decodeFacts panics on bad data, which fails the analyzer that asked.
func (d *Driver) decodeFacts(data []byte, pkg *types.Package) (facts importedFacts) {
	if len(data) == 0 {
		return facts
	}
	decoder := gob.NewDecoder(bytes.NewReader(data))
	decode := func(target reflect.Value) {
		if err := decoder.DecodeValue(target); err != nil {
			panic(fmt.Errorf("reading the facts of %s: %w", pkg.Path(), err))
		}
	}
	var headers []factHeader
	decode(reflect.ValueOf(&headers))
	facts = importedFacts{make(factTable, len(headers)), map[string]map[member][]analysis.Fact{}}
	for _, header := range headers {
		key := factKey{kind: d.factTypes[header.Kind]}
		value := reflect.New(key.kind.Elem())
		if key.kind.Elem().Size() > 0 {
			decode(value)
		}
		if m := header.Member; m.Name != "" {
			if facts.ofMembers[m.Name] == nil {
				facts.ofMembers[m.Name] = map[member][]analysis.Fact{}
			}
			facts.ofMembers[m.Name][m] = append(facts.ofMembers[m.Name][m], value.Interface().(analysis.Fact))
		}
		if header.Path != "" {
			var err error
			if key.object, err = objectpath.Object(pkg, header.Path); err != nil {
				continue // left out of the export data
			}
		}
		facts.table[key] = value.Interface().(analysis.Fact)
	}
	return facts
}

// importedFact returns a dependency's fact, or nil.
func (u *unit) importedFact(pkg *types.Package, key factKey) analysis.Fact {
	dep := u.parsed.world.byTypes[pkg]
	if dep == nil {
		return nil
	}
	value := dep.facts().table[key]
	for _, shared := range dep.facts().ofCopy(u.parsed.fset, key.object) {
		if value == nil && reflect.TypeOf(shared) == key.kind {
			value = shared
		}
	}
	// As in golangci-lint, a fact about a parameter crosses one import only.
	if v, ok := key.object.(*types.Var); value != nil && ok && !v.IsField() && !slices.Contains(u.pkg.Imports(), pkg) {
		return nil
	}
	return value
}

// hasFactsOnMethodParameters reports whether it matters to importedFact that a package
// is imported directly. Its functions, unlike its methods, cannot be named otherwise.
func (dep *imported) hasFactsOnMethodParameters() bool {
	ofFunctions := map[types.Object]bool{}
	for _, name := range dep.types.Scope().Names() {
		if fn, ok := dep.types.Scope().Lookup(name).(*types.Func); ok {
			for parameter := range fn.Signature().Params().Variables() {
				ofFunctions[parameter] = true
			}
		}
	}
	for key := range dep.facts().table {
		if v, ok := key.object.(*types.Var); ok && !v.IsField() && v.Parent() != dep.types.Scope() && !ofFunctions[v] {
			return true
		}
	}
	return false
}

// bindFacts gives a pass its facts: own, and those of the unit's dependencies. It
// cannot change those of the kept functions.
func (u *unit) bindFacts(pass *analysis.Pass, own factTable, kept map[types.Object][]functionFact, traits Traits) {
	mentionedOnly := traits.MentionedFacts
	lookup := func(pkg *types.Package, key factKey) analysis.Fact {
		if pkg == u.pkg {
			return own[key]
		}
		return u.importedFact(pkg, key)
	}
	fill := func(pkg *types.Package, object types.Object, target analysis.Fact) bool {
		found := lookup(pkg, factKey{object, reflect.TypeOf(target)})
		if found != nil {
			reflect.ValueOf(target).Elem().Set(reflect.ValueOf(found).Elem())
		}
		return found != nil
	}
	var kinds []reflect.Type
	for _, example := range pass.Analyzer.FactTypes {
		kinds = append(kinds, reflect.TypeOf(example))
	}
	pass.ImportObjectFact = func(object types.Object, target analysis.Fact) bool {
		if traits.SkipsWrappers && object.Pkg() == u.pkg && u.comesLater(object) {
			return false
		}
		return fill(object.Pkg(), object, target)
	}
	pass.ImportPackageFact = func(pkg *types.Package, target analysis.Fact) bool { return fill(pkg, nil, target) }
	pass.ExportPackageFact = func(value analysis.Fact) { own[factKey{nil, reflect.TypeOf(value)}] = value }
	pass.ExportObjectFact = func(object types.Object, value analysis.Fact) {
		// SA5012 has one about another package's parameter when it looks into a wrapper.
		if _, final := kept[object]; !final && object.Pkg() == u.pkg {
			own[factKey{object, reflect.TypeOf(value)}] = value
		}
	}
	pass.AllPackageFacts = func() (all []analysis.PackageFact) {
		packages := slices.Clone(u.pkg.Imports())
		if !mentionedOnly {
			packages = nil
			for _, dep := range u.parsed.world.closure {
				packages = append(packages, dep.types)
			}
		}
		for _, pkg := range append(packages, u.pkg) {
			for _, kind := range kinds {
				if value := lookup(pkg, factKey{nil, kind}); value != nil {
					all = append(all, analysis.PackageFact{Package: pkg, Fact: value})
				}
			}
		}
		return all
	}
	pass.AllObjectFacts = func() (all []analysis.ObjectFact) {
		tables := []factTable{own}
		if mentionedOnly {
			for object := range u.mentioned() {
				for _, kind := range kinds {
					if value := lookup(object.Pkg(), factKey{object, kind}); value != nil {
						all = append(all, analysis.ObjectFact{Object: object, Fact: value})
					}
				}
			}
		} else {
			for _, dep := range u.parsed.world.closure {
				tables = append(tables, dep.facts().table)
			}
		}
		for _, table := range tables {
			for key, value := range table {
				if key.object != nil && slices.Contains(kinds, key.kind) {
					all = append(all, analysis.ObjectFact{Object: key.object, Fact: value})
				}
			}
		}
		return all
	}
}

// importedObjects returns the other packages' objects that the unit names.
func (u *unit) importedObjects() map[types.Object]bool {
	objects := map[types.Object]bool{}
	for _, object := range u.info.Uses {
		if object.Pkg() != u.pkg {
			objects[origin(object)] = true
		}
	}
	return objects
}

func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return object
}
