// Package golangci is hotlint's side of golangci-lint: its config, its linters'
// registry, its filters and its formatters.
//
// golangci-lint keeps settings in globals and resolves paths against the working
// directory, so a process serves one Setup, from that Setup's directory.
package golangci

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/gci"
	"github.com/golangci/golangci-lint/v2/pkg/goutil"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// Setup is one config, loaded. It does not change once Load has returned it,
// and its methods are safe for concurrent use.
type Setup struct {
	// Config is validated. Its build tags include the Spec's, and it never asks
	// for anything to be written.
	Config  *config.Config
	Notices []string
	// Inputs lists the files and directories that were read for good, or looked
	// for in vain. Once one changes, the Setup is out of date.
	Inputs []string

	spec      api.Spec
	doc       *document
	manager   *lintersdb.Manager
	filter    *ruleFilter
	gci       func() (*gci.Formatter, error) // made once, since that runs the go command
	goDirs    func() []string                // likewise
	ruleLists map[string]func() []rule
	// targets maps each path that was vetted to where it led.
	targets map[string]string
	// enabled holds what the config turns on, whether or not it can run.
	enabled map[string]bool
	// unusable says why a linter cannot run, whether or not it is on.
	unusable map[string]obstacle
}

// obstacle is what keeps a linter from running.
type obstacle struct {
	kind   api.SkipKind
	reason string
}

// Load reads the Spec's config and builds the linters. A fault that concerns one
// linter costs only that linter; any other in the config is an *api.ConfigError.
func Load(ctx context.Context, spec api.Spec) (*Setup, error) {
	s := &Setup{spec: spec, goDirs: sync.OnceValue(findGoDirs), targets: map[string]string{}, enabled: map[string]bool{}, unusable: map[string]obstacle{}}
	if err := s.load(ctx); err != nil {
		_, placed := errors.AsType[*api.ConfigError](err)
		if placed || errors.Is(err, errGoTooNew) || spec.Config == "" || ctx.Err() != nil {
			return nil, err
		}
		return nil, &api.ConfigError{Path: spec.Config, Message: err.Error()}
	}
	return s, nil
}

func (s *Setup) load(ctx context.Context) (err error) {
	if s.doc, err = s.readDocument(); err != nil {
		return err
	}
	if err := s.checkKeys(); err != nil {
		return err
	}
	linters, err := s.buildLinters(ctx)
	if err != nil {
		return err
	}
	if err := s.register(linters); err != nil {
		return err
	}
	s.indexRules()
	s.gci = sync.OnceValues(func() (*gci.Formatter, error) { return gci.New(&s.Config.Formatters.Settings.Gci) })
	s.filter, err = newRuleFilter(s.Config)
	return err
}

// Linter returns the linter or formatter of that name, or nil.
func (s *Setup) Linter(name string) *linter.Config {
	if found := s.manager.GetLinterConfigs(name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// AllLinters returns every linter and formatter, on or off.
func (s *Setup) AllLinters() []*linter.Config { return s.manager.GetAllSupportedLinterConfigs() }

// GoVersion is the language version that golangci-lint gives to code outside any
// module, the standard library included: that of the Go that built it.
func GoVersion() (string, error) { return goutil.CleanRuntimeVersion() }

// noticef adds a notice about the config file.
func (s *Setup) noticef(format string, args ...any) {
	s.Notices = append(s.Notices, s.configName()+": "+fmt.Sprintf(format, args...))
}

// configName is the config's path as messages give it: from the module's root.
func (s *Setup) configName() string { return env.Relative(s.spec.Dir, s.spec.Config) }
