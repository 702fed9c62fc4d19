package driver

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// addSummary adds what importers and the next version need.
func (a *analysisState) addSummary(res, known *result) {
	own := new(store.Key)
	facts, out := new(exportedFacts), new(outward)
	if res.health == sound {
		facts = a.collectFacts(res, own)
	}
	if res.health != unsound {
		a.export(res, facts, own, out)
	}
	out.Own = own.Sum()
	res.surface.api = apiOf(a.node, out.Own, res.health)
	if len(res.factFailures) > 0 {
		return
	}
	if known != nil && known.health == res.health {
		res.surface.api, res.summary = known.surface.api, known.summary // spares the importers
	}
	if res.health == sound && !a.parsed.indivisible {
		res.surface.records = a.records()
		for _, file := range res.surface.records {
			out.Files = append(out.Files, file.sketch)
		}
		res.surface.outward = func() *outward { return out }
	}
}

// collectFacts gathers every analyzer's facts. It notes a failure in the result,
// and in the key of what importers see.
func (a *analysisState) collectFacts(res *result, own *store.Key) *exportedFacts {
	facts := new(exportedFacts)
	res.factSums = map[string]source.Hash{}
	for _, analyzer := range a.config.FactAnalyzers {
		u := a.unitFor(analyzer)
		act := u.do(analyzer, nil)
		if act.err != nil {
			a.addFactFailure(res, analyzer, act.err)
			own.Add(act.err.Error())
		}
		res.factSums[analyzer.Name] = facts.add(u, analyzer, act.facts)
	}
	return facts
}

// export gives a result its summary, and adds that of an editable package to the key.
func (a *analysisState) export(res *result, facts *exportedFacts, own *store.Key, out *outward) {
	if facts.namesTypes {
		exposeTypes(a.partial.pkg)
	}
	res.summary = a.run.driver.summarise(a.parsed.fset, a.partial.pkg, facts.all)
	res.summary.unstored.Store(res.proof != proof{})
	if a.node.pkg.Immutable == "" {
		a.hashAPI(own, out, facts)
	}
	if a.base == nil {
		_, _ = res.summary.encoded() // frees the types; importers get the error
	}
}

// exposeTypes gets all of a package's types into its export data, which has only those
// that something exported leads to. No code can spell the name that it declares for that.
func exposeTypes(pkg *types.Package) {
	var all []*types.Var
	for _, name := range pkg.Scope().Names() {
		if t, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok {
			all = append(all, types.NewParam(token.NoPos, pkg, "", t.Type()))
		}
	}
	pkg.Scope().Insert(types.NewVar(token.NoPos, pkg, "Types of "+pkg.Path(), types.NewSignatureType(nil, nil, nil, types.NewTuple(all...), nil, false)))
}

func (a *analysisState) addFactFailure(res *result, analyzer *analysis.Analyzer, err error) {
	if !slices.ContainsFunc(a.node.imports, func(dep *node) bool { return dep.result.factFailures[analyzer] != nil }) {
		err = fmt.Errorf("on the dependency %s: %w", a.node.pkg.Path, err)
	}
	if res.factFailures == nil {
		res.factFailures = map[*analysis.Analyzer]error{}
	}
	res.factFailures[analyzer] = err
}

// exportedFacts are those of a package's facts that importers could ask for.
type exportedFacts struct {
	all        []fact
	namesTypes bool // see Traits.NamesTypes
	// These are only collected for editable packages. Each text differs whenever
	// its fact does.
	recorded, loose []string
	listed          []fact // see outward
	paths           objectpath.Encoder
}

// nameOf tells an object, which may be nil, from all others that importers can reach.
func (e *exportedFacts) nameOf(object types.Object) string {
	if object == nil || object.Parent() == object.Pkg().Scope() {
		return objectKey(object)
	}
	path, _ := e.paths.For(object) // fields of different types share names
	return objectKey(object) + " " + string(path)
}

// add adds one analyzer's facts, and returns their hash.
func (e *exportedFacts) add(u *unit, analyzer *analysis.Analyzer, table factTable) source.Hash {
	traits := u.config.Traits(analyzer)
	var texts []string
	for about, value := range table {
		f := fact{about.object, value}
		fn, parameter := u.functionOf(f.object)
		if fn == nil && !f.visible() || fn != nil && (fn.Name() == "_" || !(fact{object: fn}).visible()) {
			continue
		}
		e.all, e.namesTypes = append(e.all, f), e.namesTypes || traits.NamesTypes
		switch {
		case u.node.pkg.Immutable != "" || traits.DeclaredFacts:
			continue
		case fn != nil:
			texts = append(texts, objectKey(fn)+" "+functionFact{parameter, value}.String())
		default:
			texts = append(texts, e.nameOf(f.object)+" "+describe(value))
		}
		// A parameter goes with its function's type, under whatever name.
		if text := texts[len(texts)-1]; fn != nil && f.object == fn && traits.recorded() {
			e.recorded = append(e.recorded, text)
		} else {
			e.loose = append(e.loose, text)
		}
		if traits.Scope == Package {
			e.listed = append(e.listed, f)
		}
	}
	slices.Sort(texts)
	return new(store.Key).Add(texts...).Sum()
}

// hashAPI adds the declarations and the facts to a key, and notes in out
// those facts that records do not hold.
func (a *analysisState) hashAPI(key *store.Key, out *outward, facts *exportedFacts) {
	a.parsed.trees.RLock()
	defer a.parsed.trees.RUnlock()
	for _, file := range a.parsed.syntax {
		shape := file.Outline().Shape
		key.AddHash(shape.Header).Add(shape.Imports...)
		for _, decl := range shape.Decls {
			key.AddHash(decl.Hash)
		}
		if len(file.LineDirectives()) > 0 && !a.node.pkg.Cgo { // even one in a body gives declarations another file in export data
			facts.loose = append(facts.loose, fmt.Sprint(baseName(file.File), file.File.Hash))
		}
	}
	slices.Sort(facts.recorded)
	slices.Sort(facts.loose)
	key.Add(facts.recorded...).Add(facts.loose...)
	out.Loose = new(store.Key).Add(facts.loose...).Sum()

	slices.SortFunc(facts.listed, func(a, b fact) int { return cmp.Compare(a.pos(), b.pos()) })
	for _, f := range facts.listed {
		out.Listed = append(out.Listed, nameInKey(objectKey(f.object)))
	}
	out.Listed = slices.Compact(out.Listed)
}
