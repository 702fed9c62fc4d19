// Package adapt presents golangci-lint's linters to the driver.
//
// They were written for one run in one process, on saved files. Some read the
// disk, keep state from run to run or write to the syntax that they share. This
// package knows which, and how far each analyzer's findings reach: see rows.
package adapt

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	stockconfig "github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/grade/proof"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Linters adapts the linters of one config. It is safe for concurrent use.
type Linters struct {
	loaded    *config.Loaded
	workspace *workspace.Workspace
	adapted   sync.Map // name → func() *adapted
	traits    sync.Map // *analysis.Analyzer → driver.Traits
}

// adapted is one linter.
type adapted struct {
	driver.Linter
	stock *goanalysis.Linter
	// prepare applies the settings, once. It can take a second, and is not needed
	// for results that come from disk.
	prepare func() error
}

// runner runs an analyzer on a pass, whose analysis.Pass a wrapper may have replaced.
type runner func(*driver.Pass, *analysis.Pass) (any, error)

// wrapper runs an analyzer on a pass by way of run.
type wrapper func(run runner, p *driver.Pass, pass *analysis.Pass) (any, error)

func (w wrapper) wrap(run runner) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (any, error) { return w(run, p, pass) }
}

// New returns the linters of a config.
func New(loaded *config.Loaded, ws *workspace.Workspace) *Linters {
	if loaded.Config.Linters.Settings.Gocritic.SettingsPerCheck["ruleguard"] == nil {
		supplyArchives(ws)
		supplyInterfaces()
	} else {
		leaveImportsToGo()
	}
	return &Linters{loaded: loaded, workspace: ws}
}

// Linter returns a linter or formatter that the config can run.
func (l *Linters) Linter(name string) *driver.Linter { return &l.get(name).Linter }

// Prepare sets a linter up ahead of its first run, which reports any failure.
func (l *Linters) Prepare(name string) { _ = l.get(name).prepare() }

// Traits says how to run an analyzer of a linter that Linter has returned.
func (l *Linters) Traits(analyzer *analysis.Analyzer) driver.Traits {
	if traits, ok := l.traits.Load(analyzer); ok {
		return traits.(driver.Traits)
	}
	return sharedTraits(analyzer)
}

func (l *Linters) get(name string) *adapted {
	entry, ok := l.adapted.Load(name)
	if !ok {
		entry, _ = l.adapted.LoadOrStore(name, sync.OnceValue(func() *adapted { return l.adapt(name) }))
	}
	return entry.(func() *adapted)()
}

// site is a linter, or one of its analyzers, under one config: what the functions
// in a row are asked about.
type site struct {
	*Linters
	linter   *adapted
	analyzer *analysis.Analyzer // nil for the linter as a whole
}

func (s *site) settings() *stockconfig.LintersSettings { return &s.loaded.Config.Linters.Settings }

func (l *Linters) adapt(name string) *adapted {
	if name == api.Vet {
		return l.adaptVet()
	}
	r, stock := rowOf(name), l.loaded.Linter(name).Linter.(*goanalysis.Linter)
	a := &adapted{stock: stock, Linter: driver.Linter{Name: name, NeedsTypes: stock.LoadMode() >= goanalysis.LoadModeTypesInfo, Searches: r.searches, Varies: r.varies}}
	a.NeedsTypes = a.NeedsTypes || l.loaded.IsPlugin(name) // logcheck says that it needs none, and reads them
	a.prepare = sync.OnceValue(func() error { return l.prepare(stock) })
	whole := &site{Linters: l, linter: a}
	a.Inputs = r.inputsAt(whole)
	add := func(analyzer *analysis.Analyzer, traits driver.Traits) {
		l.traits.Store(analyzer, traits)
		a.Analyzers = append(a.Analyzers, analyzer)
	}
	for _, analyzer := range golangci.AnalyzersOf(stock) {
		traits := r.traitsAt(&site{l, a, analyzer})
		traits.Review = proof.Reviewer(a.Name, traits.Scope)
		if required := r.of(analyzer).requires; required != nil {
			analyzer = new(*analyzer)
			analyzer.Requires = append(slices.Clip(analyzer.Requires), required)
		}
		add(analyzer, traits)
	}
	if r.beside != nil {
		add(r.beside(whole))
	}
	return a
}

func (r row) traitsAt(s *site) driver.Traits {
	own := r.of(s.analyzer)
	traits := driver.Traits{
		Scope: r.scopeAt(s), Link: own.link, Minds: own.minds, Protect: own.protect,
		DeclaredFacts: own.declaredFacts, FactMark: own.factMark, NamesTypes: own.namesTypes,
	}
	if r.applies != nil {
		traits.Applies = func(pkg *workspace.Package) bool { return r.applies(s, pkg) }
	}
	run := own.runnerAt(s)
	traits.Run = func(pass *driver.Pass) (any, error) {
		if err := s.linter.prepare(); err != nil {
			return nil, err
		}
		return run(pass, pass.Pass)
	}
	return traits
}

// prepare does what golangci-lint does before it runs a linter.
func (l *Linters) prepare(stock *goanalysis.Linter) (err error) {
	log := new(setUpLog)
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%v", value)
		}
		if err = errors.Join(err, log.err); err != nil {
			err = fmt.Errorf("bad settings: %w", err)
		}
	}()
	return preRun(stock, &linter.Context{Cfg: l.loaded.Config, Log: log})
}

// setUpLog keeps the errors that linters log when they give up on their settings.
type setUpLog struct {
	golangci.Log
	err error
}

func (l *setUpLog) Errorf(format string, args ...any) { l.err = fmt.Errorf(format, args...) }
func (l *setUpLog) Child(string) logutils.Log         { return l }
