package config

import (
	"maps"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// built hands the Manager linters that exist already. It is the Manager's only
// builder, so no .so file is ever opened.
type built []*linter.Config

func (b built) Build(*config.Config) ([]*linter.Config, error) { return b, nil }

// register validates the config and works out which linters it turns on.
func (l *Loaded) register(linters []*linter.Config) error {
	linters = append(linters, l.buildPlugins(namesOf(linters))...)
	l.setAsideForeign(namesOf(linters))
	if err := l.Config.Validate(); err != nil {
		return err
	}
	var err error
	if l.Manager, err = lintersdb.NewManager(golangci.Log{}, l.Config, built(linters)); err != nil {
		return err
	}
	enabled, err := l.Manager.GetEnabledLintersMap()
	if err != nil {
		return err
	}
	delete(enabled, api.Typecheck)
	for name := range enabled {
		l.Enabled[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(l.Unusable)) {
		if bad := l.Unusable[name]; bad.Kind == api.Failed && !l.Enabled[name] {
			l.noticef("%s is off, but has %s", name, bad.Reason)
		}
	}
	return nil
}

func namesOf(linters []*linter.Config) (names []string) {
	for _, lc := range linters {
		names = append(names, lc.AllNames()...)
	}
	return names
}

// setAsideForeign takes unusable plugins and unknown names out of the config's lists,
// where golangci-lint would refuse them, and marks the latter as unavailable.
func (l *Loaded) setAsideForeign(known []string) {
	linters := &l.Config.Linters
	foreign := func(name string) bool { return !slices.Contains(known, name) }
	for name := range linters.Settings.Custom {
		if foreign(name) && linters.Default != config.GroupNone {
			l.Enabled[name] = true
		}
	}
	for _, name := range slices.Concat(linters.Enable, l.Config.Formatters.Enable) {
		if !foreign(name) {
			continue
		}
		l.Enabled[name] = true
		if !l.IsPlugin(name) {
			l.Unusable[name] = Obstacle{api.Unavailable, "it is unknown to the golangci-lint in hotlint" + DidYouMean(name, known)}
		}
	}
	for _, name := range linters.Disable {
		if !foreign(name) {
			continue
		}
		delete(l.Enabled, name)
		if !l.IsPlugin(name) {
			l.noticef("unknown linter %s under linters.disable%s", name, DidYouMean(name, known))
		}
	}
	for _, list := range []*[]string{&linters.Enable, &linters.Disable, &l.Config.Formatters.Enable} {
		*list = slices.DeleteFunc(slices.Clone(*list), foreign)
	}
}
