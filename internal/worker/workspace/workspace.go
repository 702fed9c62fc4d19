// Package workspace knows a module's files, its package graph and its syntax.
//
// Code that can change (the main modules, local replacements and vendor) is
// read here: each request stats it afresh, lays its overlay on top and picks
// files with go/build. So no edit, not even a new file or import, waits for the
// go command. `go list` only finds import paths that were never seen before.
// What it finds in GOROOT and the module cache is taken to be immutable.
package workspace

import (
	"fmt"
	"go/build"
	"go/types"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Config says how to load packages.
type Config struct {
	Go         *Toolchain
	BuildTags  []string
	ChosenTags []string // as in api.Spec
	ModMode    string   // the go command's -mod flag, or empty
	Store      *store.Store
	// MayRead vets the target of a symbolic link or of a //line directive.
	MayRead func(path string) error
	// Pins gets the module files. Once it has changed, the Workspace is of no further use.
	Pins *Pins
}

// Workspace caches what requests have read. It is safe for concurrent use.
type Workspace struct {
	Config
	Sizes types.Sizes
	// Target identifies the toolchain and the platform.
	Target source.Hash

	context     build.Context
	modules     []*Module // the main ones, longest path first
	moduleFiles store.Key
	// replacements are the modules that a directory stands in for, whether or not they are required.
	replacements []*Module
	// vendor is the directory of vendored packages, or "" if there is none.
	vendor string
	// vendoredImports has the import paths of the packages there, by directory.
	vendoredImports sync.Map
	// Of everything that go list's answers depend on: for the standard library, and for any package.
	standardKey, listKey source.Hash

	directories sync.Map // path → *directory, as last seen on disk
	embedDirs   stamp.Cache[*embedDir]
	cSources    stamp.Cache[*cSource]
	syntax      *lru.Cache[string, []*Syntax] // of the directories that were edited last
	shadows     sync.Map                      // directory → *shadow

	listMu    sync.Mutex // lets one go list run at a time
	listed    sync.Map   // import path → *listedPackage
	immutable sync.Map   // import path → *Package, for those with ImmutableDeps
	exports   sync.Map   // import path → the file in GOCACHE, for Archive
}

// Open reads the module files of the toolchain's directory.
func Open(cfg Config) (*Workspace, error) {
	w := &Workspace{Config: cfg}
	w.syntax, _ = lru.New[string, []*Syntax](keptDirectories) // it fails only without a size
	if err := w.readModules(); err != nil {
		return nil, err
	}
	target, err := cfg.Go.target()
	if err != nil {
		return nil, err
	}
	w.context = target
	if tags := api.SplitTags(cfg.BuildTags); len(tags) > 0 {
		w.context.BuildTags = tags // -tags replaces that of GOFLAGS
	}
	w.context.BuildTags = slices.Concat(w.context.BuildTags, cfg.ChosenTags) // last, for isGuest
	w.Sizes = types.SizesFor("gc", target.GOARCH)
	if w.Sizes == nil {
		return nil, fmt.Errorf("GOARCH=%s is unknown to the Go that built hotlint", target.GOARCH)
	}
	w.Target = new(store.Key).Add(cfg.Go.Env.GOVERSION, target.GOOS, target.GOARCH).Add(target.ToolTags...).Sum()
	w.standardKey = new(store.Key).Add(cfg.Go.Env.GOROOT, cfg.Go.Env.GOFLAGS, fmt.Sprint(target.CgoEnabled)).AddHash(w.Target).Sum()
	w.listKey = new(store.Key).Add("go list", cfg.Go.Env.GOMODCACHE).Add(w.buildFlags()...).AddHash(w.standardKey).AddHash(w.ModuleFiles()).Sum()
	return w, nil
}

// Modules returns the main modules.
func (w *Workspace) Modules() []*Module { return w.modules }

func (w *Workspace) buildFlags() []string {
	flags := []string{"-buildvcs=false"}
	if len(w.context.BuildTags) > 0 {
		flags = append(flags, "-tags="+strings.Join(w.context.BuildTags, ","))
	}
	if w.ModMode != "" {
		flags = append(flags, "-mod="+strings.Replace(w.ModMode, "mod", "readonly", 1))
	}
	return flags
}
