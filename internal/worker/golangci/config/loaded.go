// Package config loads a golangci-lint config: it reads and checks the file, vets
// the files that it names, builds the linters and says which of them are on.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// Loaded is one config, with its linters. It does not change once Load has returned it,
// and its methods are safe for concurrent use.
type Loaded struct {
	// Config is validated. Its build tags include the Spec's, and it never asks
	// for anything to be written.
	Config  *config.Config
	Notices []string
	// Inputs lists the files and directories that were read for good, or looked
	// for in vain. Once one changes, it is out of date.
	Inputs []string
	// GitInputs are like Inputs, but belong in no cache key: they tell which repository
	// goheader or the path mode gitroot will find, and how to disarm git.
	GitInputs []string

	Spec    api.Spec
	Manager *lintersdb.Manager
	// Enabled holds what the config turns on, whether or not it can run.
	Enabled map[string]bool
	// Unusable says why a linter cannot run, whether or not it is on.
	Unusable map[string]Obstacle

	doc    *document
	goDirs func() []string // made once, since that runs the go command
	// targets maps each path that was vetted to where it led.
	targets map[string]string
}

// Obstacle is what keeps a linter from running.
type Obstacle struct {
	Kind   api.SkipKind
	Reason string
}

// Load reads the Spec's config and builds the linters. A fault that concerns one
// linter costs only that linter; any other in the config is an *api.ConfigError.
func Load(ctx context.Context, spec api.Spec) (*Loaded, error) {
	l := &Loaded{Spec: spec, goDirs: sync.OnceValue(findGoDirs), targets: map[string]string{}, Enabled: map[string]bool{}, Unusable: map[string]Obstacle{}}
	if err := l.load(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), l.Fault(err))
	}
	return l, nil
}

// Fault blames the config file for an error, unless the cause lies elsewhere.
func (l *Loaded) Fault(err error) error {
	if _, placed := errors.AsType[*api.ConfigError](err); placed || errors.Is(err, ErrGoTooNew) || l.Spec.Config == "" {
		return err
	}
	return &api.ConfigError{Path: l.Spec.Config, Message: err.Error()}
}

func (l *Loaded) load(ctx context.Context) (err error) {
	if l.doc, err = l.readDocument(); err != nil {
		return err
	}
	if err := l.checkKeys(); err != nil {
		return err
	}
	linters, err := l.buildLinters(ctx)
	if err != nil {
		return err
	}
	if err := l.register(linters); err != nil {
		return err
	}
	GocriticChecks()
	return nil
}

// Linter returns the linter or formatter of that name, or nil.
func (l *Loaded) Linter(name string) *linter.Config {
	if found := l.Manager.GetLinterConfigs(name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// AllLinters returns every linter and formatter, on or off.
func (l *Loaded) AllLinters() []*linter.Config { return l.Manager.GetAllSupportedLinterConfigs() }

// noticef adds a notice about the config file.
func (l *Loaded) noticef(format string, args ...any) {
	l.Notices = append(l.Notices, l.Name()+": "+fmt.Sprintf(format, args...))
}

// Name is the config's path as messages give it: from the module's root.
func (l *Loaded) Name() string { return env.Relative(l.Spec.Dir, l.Spec.Config) }
