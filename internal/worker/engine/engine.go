// Package engine is what a worker process runs: it joins the workspace, the
// driver and golangci-lint's linters and filters for one api.Spec.
package engine

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/adapt"
	"github.com/hotlint/hotlint/internal/worker/golangci/catalog"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/golangci/filter"
	"github.com/hotlint/hotlint/internal/worker/golangci/format"
	"github.com/hotlint/hotlint/internal/worker/grade/builds"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Engine is an api.Worker. A process has at most one, and runs in its Spec's directory.
type Engine struct {
	spec       api.Spec
	config     *config.Loaded
	catalog    *catalog.Catalog
	filter     *filter.Filter
	formatters *format.Formatters
	workspace  *workspace.Workspace
	linters    *adapt.Linters
	// common is what all drivers' configs share.
	common driver.Config
	// configured are the linters that the config turns on.
	configured []string
	// program and factSettings go into the salts of keys.
	program      source.Hash
	factSettings map[*analysis.Analyzer]string

	// cacheProgram is nil unless the user has named one, and sharedStore is then the disk cache behind it.
	cacheProgram *store.Program
	sharedStore  *store.Store

	collector *collector
	net       *net
	warmUp    sync.Once
	spoiled   atomic.Bool
	filtered  sync.Map // path → *filtered
	builds    builds.Index

	mu      sync.Mutex                             // guards drivers
	drivers *simplelru.LRU[string, *driver.Driver] // by their fact analyzers and their store
}

// keptDrivers allows for the config's linters and two trials of others.
const keptDrivers = 3

// defaultTimeout is many times what the slowest analyzer takes on a package of
// 50,000 lines.
const defaultTimeout = 2 * time.Minute

// cachePatience is how long a cache program may stay silent. After that
// it is not asked again, so this is all that a dead one costs.
const cachePatience = 5 * time.Second

var _ api.Worker = (*Engine)(nil)

// New loads the Spec's config and module files.
func New(ctx context.Context, spec api.Spec) (*Engine, error) {
	e := &Engine{spec: spec, collector: newCollector(), common: driver.Config{
		Store: store.Open(spec.StoreDir), Timeout: defaultTimeout, Turns: new(driver.Turns), Careful: spec.Careful,
		Backlog: new(driver.Backlog), Verify: os.Getenv("HOTLINT_VERIFY") == "1", Analysed: logIfSlow,
	}}
	e.net = newNet(e.common.Backlog, e.collector)
	e.drivers, _ = simplelru.NewLRU[string, *driver.Driver](keptDrivers, nil) // it fails only without a size
	if setting := os.Getenv("HOTLINT_LINTER_TIMEOUT"); setting != "" {
		var err error
		if e.common.Timeout, err = time.ParseDuration(setting); err != nil {
			return nil, fmt.Errorf("HOTLINT_LINTER_TIMEOUT must be a duration such as 5m: %w", err)
		}
	}
	toolchain, err := workspace.NewToolchain(ctx, spec.Dir, spec.ScratchDir)
	if err != nil {
		return nil, err
	}
	pins := new(workspace.Pins)
	// Pinned before it is read, so that no change in between is missed. A link is
	// left to Load, which may refuse it.
	if info, err := os.Lstat(spec.Config); err == nil && info.Mode().IsRegular() {
		pins.Add(spec.Config)
	}
	if e.config, err = config.Load(ctx, spec); err != nil {
		return nil, err
	}
	e.catalog = catalog.New(e.config)
	if e.filter, err = filter.New(e.config, e.catalog); err != nil {
		return nil, err
	}
	e.formatters = format.New(e.config, e.filter)
	configSum := pins.Add(e.config.Inputs...)
	pins.Add(e.config.GitInputs...)
	run := e.config.Config.Run
	e.workspace, err = workspace.Open(workspace.Config{
		Go: toolchain, BuildTags: run.BuildTags, ChosenTags: spec.ChosenTags, ModMode: run.ModulesDownloadMode,
		Store: e.common.Store, MayRead: e.config.MayRead, Pins: pins,
	})
	if err != nil {
		return nil, err
	}
	choice, err := e.config.Select(api.Selection{})
	if err != nil {
		return nil, err
	}
	e.configured = choice.Run
	e.linters = adapt.New(e.config, e.workspace)
	e.common.Workspace, e.common.Traits = e.workspace, e.linters.Traits
	if e.factSettings, err = e.linters.FactSettings(); err != nil {
		return nil, err
	}
	if e.program, err = programSum(); err != nil {
		return nil, err
	}
	e.common.IssueSalt = e.issueSalt(configSum)
	if e.common.GoVersion, err = golangci.GoVersion(); err != nil {
		return nil, err
	}
	if command := strings.TrimSpace(os.Getenv(api.CacheProgramVariable)); command != "" && e.common.Store != nil {
		e.cacheProgram = store.StartProgram(command, cachePatience)
		e.sharedStore = e.common.Store.SharedThrough(e.cacheProgram)
	}
	return e, nil
}

// slowAnalysis is many times what the usual edit takes.
const slowAnalysis = 250 * time.Millisecond

// logIfSlow explains an edit that took long.
func logIfSlow(plan *driver.Plan, took time.Duration) {
	if took >= slowAnalysis && plan.Whole != driver.FirstVersion {
		log.Printf("%s took %d ms: %s", plan.Package.ID, took.Milliseconds(), plan)
	}
}

// driverFor returns a driver with the facts that the linters need. It has those
// of the config's linters too, so that a narrower call finds them warm. One for
// fixing takes nothing from other machines, which could have it write any code.
func (e *Engine) driverFor(linters []*driver.Linter, quarantine map[string]string, fixing bool) *driver.Driver {
	all := slices.Concat(linters, e.adapted(e.configured, quarantine))
	analyzers := driver.FactAnalyzers(all)
	byName := slices.SortedFunc(slices.Values(analyzers), func(a, b *analysis.Analyzer) int { return strings.Compare(a.Name, b.Name) })
	shares := e.sharedStore != nil && !fixing
	id := fmt.Sprint(byName, shares)

	e.mu.Lock()
	defer e.mu.Unlock()
	d, ok := e.drivers.Get(id)
	if !ok {
		cfg := e.common
		cfg.FactAnalyzers, cfg.FactSalt = analyzers, e.factSalt(byName)
		if shares {
			cfg.Store = e.sharedStore
		}
		d = driver.New(cfg)
		e.drivers.Add(id, d)
	}
	return d
}

func (e *Engine) adapted(names []string, quarantine map[string]string) []*driver.Linter {
	var linters []*driver.Linter
	for _, name := range names {
		if _, barred := quarantine[name]; !barred {
			linters = append(linters, e.linters.Linter(name))
		}
	}
	return linters
}

// fresh returns api.ErrStale once the engine must not answer any more.
func (e *Engine) fresh() error {
	if e.spoiled.Load() || e.common.Turns.Hung() || e.workspace.Pins.Changed() || e.config.Relinked() {
		e.spoiled.Store(true)
		return api.ErrStale
	}
	return nil
}

// Format implements api.Worker.
func (e *Engine) Format(_ context.Context, req *api.FormatRequest) (*api.Formatted, error) {
	if err := e.fresh(); err != nil {
		return nil, err
	}
	defer e.net.giveWay()()
	return e.formatters.Format(req)
}

// Linters implements api.Worker.
func (e *Engine) Linters(_ context.Context, req *api.CatalogRequest) (*api.Catalog, error) {
	if err := e.fresh(); err != nil {
		return nil, err
	}
	if req.SourceOnly {
		text, err := e.config.Source()
		return &api.Catalog{Source: text}, err
	}
	return e.catalog.Linters()
}

// Explain implements api.Worker.
func (e *Engine) Explain(_ context.Context, req *api.ExplainRequest) (*api.Explanation, error) {
	if err := e.fresh(); err != nil {
		return nil, err
	}
	return e.catalog.Explain(req.Code)
}

// Close finishes the writes to the disk cache.
func (e *Engine) Close() {
	e.net.giveWay()
	e.common.Backlog.Flush()
	e.cacheProgram.Close()
}
