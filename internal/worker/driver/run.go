package driver

import (
	"context"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// task is a linter, for one package.
type task struct {
	*Linter
	inputs  string
	refusal error
}

func tasks(pkg *workspace.Package, linters []*Linter) []task {
	all := make([]task, len(linters))
	for i, linter := range linters {
		t := task{Linter: linter}
		if linter.Inputs != nil {
			if t.inputs, t.refusal = linter.Inputs(pkg); t.refusal != nil {
				t.inputs = t.refusal.Error()
			}
		}
		all[i] = t
	}
	return all
}

// node is a package within a run.
type node struct {
	pkg     *workspace.Package
	imports []*node // those that were found
	twin    *node
	linters []task
	// apart keeps its analysis from sharing anything with others of the package.
	apart bool

	done chan struct{} // closed once the rest is set
	// The package's documentation explains these keys.
	frame, key, exact source.Hash
	// unsaved says that it or a dependency has unsaved text, so that nothing of it may leave the machine.
	unsaved bool

	result *result
	err    error
	types  func() (*imported, error)

	imported atomic.Bool // types has been called
}

// run is one call of Run.
type run struct {
	driver  *Driver
	config  *Config // the driver's
	ctx     context.Context
	nodes   map[*workspace.Package]*node
	linters []*Linter
	// analyzers are all that it may run, and linking those that have a Traits.Link.
	analyzers, linking []*analysis.Analyzer
	linkingNames       []string
	analyzersAtOnce    int // in one package
	// oneDirectory says that all roots lie in one, which is then likely to be edited next.
	oneDirectory bool
	// cores limits this run alone, so that a small run never queues behind a large one.
	cores   *semaphore.Weighted
	changes sync.Map // two *surface → *change

	mu       sync.Mutex // guards count, and orders the calls of progress
	count    api.Progress
	progress func(api.Progress)
}

// Run analyses the roots, and calls each once for each root, as it finishes,
// from any goroutine. It returns when all have.
func (d *Driver) Run(ctx context.Context, roots []*workspace.Package, linters []*Linter, each func(*Outcome), progress func(api.Progress)) {
	r := d.newRun(ctx, linters)
	r.progress = progress
	r.oneDirectory = !slices.ContainsFunc(roots, func(pkg *workspace.Package) bool { return pkg.Dir != roots[0].Dir })
	for _, pkg := range roots {
		r.add(pkg).linters = tasks(pkg, linters)
	}
	// A twin borrows its original's result only where the run needs that anyway.
	// Otherwise each edit would be analysed twice, with and without the tests.
	for pkg, n := range r.nodes {
		n.twin = r.nodes[pkg.Twin]
	}
	r.count.Total = len(r.nodes)
	var group sync.WaitGroup
	for _, n := range r.nodes {
		group.Go(func() { r.finish(n) })
	}
	for _, pkg := range roots {
		group.Go(func() { each(r.nodes[pkg].outcome()) })
	}
	group.Wait()
}

func (d *Driver) newRun(ctx context.Context, linters []*Linter) *run {
	cores := runtime.GOMAXPROCS(0)
	r := &run{
		driver: d, config: &d.config, ctx: ctx, linters: linters, nodes: map[*workspace.Package]*node{}, cores: semaphore.NewWeighted(int64(cores)),
		analyzers:       withRequired(slices.Concat(d.config.FactAnalyzers, analyzersOf(linters))),
		analyzersAtOnce: 4 * cores, // since some wait for an analyzer that they share
	}
	for _, analyzer := range r.analyzers {
		if traits := d.config.Traits(analyzer); traits.Link != nil {
			r.linking, r.linkingNames = append(r.linking, analyzer), append(r.linkingNames, analyzer.Name)
		}
	}
	return r
}

func (r *run) add(pkg *workspace.Package) *node {
	if n := r.nodes[pkg]; n != nil {
		return n
	}
	if pkg.ImmutableDeps {
		if n, ok := r.driver.immutable.Load(pkg); ok {
			return n.(*node)
		}
	}
	n := &node{pkg: pkg, done: make(chan struct{})}
	r.nodes[pkg] = n
	for _, imp := range pkg.Imports {
		if imp.Package != nil {
			n.imports = append(n.imports, r.add(imp.Package))
		}
	}
	d := r.driver
	n.types = sync.OnceValues(func() (*imported, error) { return d.importTypes(n) })
	return n
}

func (r *run) finish(n *node) {
	defer close(n.done)
	for _, dep := range append(slices.Clip(n.imports), n.twin) {
		if dep != nil {
			<-dep.done
			if n.err = dep.err; n.err != nil {
				return
			}
		}
	}
	n.result, n.err = r.resolve(n)
	if n.err == nil && n.pkg.ImmutableDeps && n.result.health == sound && len(n.result.factFailures) == 0 {
		r.driver.immutable.LoadOrStore(n.pkg, n)
	}
	r.announce(func(count *api.Progress) { count.Done++ })
}

func (r *run) announce(update func(*api.Progress)) {
	if r.progress == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count.Linter = ""
	update(&r.count)
	r.progress(r.count)
}

// resolve returns a package's result from memory, from disk or by analysing it.
func (r *run) resolve(n *node) (*result, error) {
	r.setKeys(n)
	if n.twin != nil {
		return relinked(n), nil
	}
	slot := r.driver.slot(n.pkg.ID)
	res := slot.find(n)
	if !res.has(n.linters) || r.config.Verify {
		if res != nil || slot.isEmpty() { // an edit is quicker to analyse than to ask for
			r.driver.fetch(r.ctx, n) // with no core taken, so that all ask at once
		}
		turn := r.config.Turns.of(n.pkg.ID)
		if err := turn.Acquire(r.ctx, 1); err != nil {
			return nil, err
		}
		defer turn.Release(1)
		if err := r.cores.Acquire(r.ctx, 1); err != nil {
			return nil, err
		}
		defer r.cores.Release(1)
		var err error
		if res, err = r.obtain(n); err != nil {
			return nil, err
		}
	}
	if r.config.Verify {
		return r.verified(n, res)
	}
	if res.proof == (proof{}) || r.oneDirectory && len(n.linters) > 0 && res.lacksRecords() {
		r.config.Backlog.add(r.driver, n, res)
	}
	return res, nil
}

// obtain is resolve for a caller that has the package's turn.
func (r *run) obtain(n *node) (*result, error) {
	slot := r.driver.slot(n.pkg.ID)
	known := slot.find(n)
	if known == nil {
		known = r.driver.load(n)
	}
	if known != nil && !known.has(n.linters) {
		known = r.driver.loadReports(n, known)
	}
	if known.has(n.linters) {
		slot.remember(known)
		return known, nil
	}
	base := slot.bestBase(n)
	if same := r.spared(n, base); same != nil {
		slot.remember(same)
		return same, nil
	}
	fresh, err := r.analyse(n, base, known)
	if err != nil {
		return nil, err
	}
	slot.remember(fresh)
	if base == nil {
		r.driver.save(n, fresh)
	} else if fresh.proof != (proof{}) {
		r.config.Backlog.add(r.driver, n, fresh) // somebody is waiting for an edit's findings
	}
	return fresh, nil
}

// setKeys sets a node's frame, key, exact and unsaved.
func (r *run) setKeys(n *node) {
	pkg := n.pkg
	k, exact := new(store.Key).AddHash(r.config.FactSalt), new(store.Key)
	k.Add(pkg.Path, pkg.Name, pkg.Immutable, r.driver.goVersion(pkg))
	if pkg.Module != nil {
		k.Add(pkg.Module.Path)
	}
	for _, analyzer := range r.driver.selectiveAnalyzers { // which may go by the main modules
		k.Add(strconv.FormatBool(r.config.Traits(analyzer).Applies(pkg)))
	}
	for _, imp := range pkg.Imports {
		if imp.Package == nil {
			k.Add(imp.Path, imp.Failure)
		}
	}
	for _, f := range slices.Concat(pkg.Ignored, pkg.Other) {
		k.Add(baseName(f)).AddHash(f.Hash)
		n.unsaved = n.unsaved || f.Unsaved
	}
	for _, f := range pkg.Ignored {
		if !f.Verbatim { // analyzers read these from disk
			k.AddHash(workspace.ReadFile(f.Path).Hash)
		}
	}
	for _, f := range pkg.Files {
		for _, path := range f.Pretends {
			if !slices.ContainsFunc(pkg.Files, func(own *workspace.File) bool { return own.Path == path }) {
				k.AddHash(workspace.ReadFile(path).RawHash)
			}
		}
	}
	for _, embed := range pkg.Embeds {
		k.Add(embed.Pattern).Add(embed.Files...)
	}
	n.frame = k.Add(strconv.FormatBool(pkg.Objects)).Sum()
	k = new(store.Key).AddHash(n.frame)
	for _, dep := range n.imports {
		k.AddHash(dep.result.surface.api)
		exact.AddHash(dep.exact)
		n.unsaved = n.unsaved || dep.unsaved
	}
	for _, f := range pkg.Files {
		k.Add(baseName(f)).AddHash(f.Hash)
		n.unsaved = n.unsaved || f.Unsaved
	}
	for _, problem := range pkg.Problems {
		k.Add(problem.Message, strconv.Itoa(problem.At.Offset))
	}
	n.key = k.Sum()
	n.exact = exact.AddHash(n.key).Sum()
}
