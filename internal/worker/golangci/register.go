package golangci

import (
	"maps"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"

	"github.com/hotlint/hotlint/internal/api"
)

// formatterNames lists the formatters in the order in which they apply.
var formatterNames = []string{"gofmt", "gofumpt", "goimports", "swaggo", "gci", "golines"}

// sectionOf names the part of a config that turns a linter or a formatter on.
func sectionOf(name string) string {
	if goformatters.IsFormatter(name) {
		return "formatters"
	}
	return "linters"
}

// built hands the Manager linters that exist already. It is the Manager's only
// builder, so no plugin is ever loaded.
type built []*linter.Config

func (b built) Build(*config.Config) ([]*linter.Config, error) { return b, nil }

// register validates the config and works out which linters it turns on.
func (s *Setup) register(linters []*linter.Config) error {
	var known []string
	for _, lc := range linters {
		known = append(known, lc.AllNames()...)
	}
	s.setAsideForeign(known)
	if err := s.Config.Validate(); err != nil {
		return err
	}
	var err error
	if s.manager, err = lintersdb.NewManager(Log{}, s.Config, built(linters)); err != nil {
		return err
	}
	enabled, err := s.manager.GetEnabledLintersMap()
	if err != nil {
		return err
	}
	delete(enabled, api.Typecheck)
	for name := range enabled {
		s.enabled[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(s.unusable)) {
		if bad := s.unusable[name]; bad.kind == api.Failed && !s.enabled[name] {
			s.noticef("%s is off, but has %s", name, bad.reason)
		}
	}
	return nil
}

// setAsideForeign takes plugins and unknown names out of the config's lists,
// where golangci-lint would refuse them, and marks them as unavailable.
func (s *Setup) setAsideForeign(known []string) {
	linters := &s.Config.Linters
	for name := range linters.Settings.Custom {
		if !slices.Contains(known, name) {
			s.unusable[name] = obstacle{api.Unavailable, "it is a plugin, and hotlint loads none; run golangci-lint for it, and hotlint with --disable " + name}
			if linters.Default != config.GroupNone {
				s.enabled[name] = true
			}
		}
	}
	foreign := func(name string) bool { return !slices.Contains(known, name) }
	for _, name := range slices.Concat(linters.Enable, s.Config.Formatters.Enable) {
		if !foreign(name) {
			continue
		}
		s.enabled[name] = true
		if _, plugin := linters.Settings.Custom[name]; !plugin {
			s.unusable[name] = obstacle{api.Unavailable, "it is unknown to the golangci-lint in hotlint" + didYouMean(name, known)}
		}
	}
	for _, name := range linters.Disable {
		if !foreign(name) {
			continue
		}
		delete(s.enabled, name)
		if _, plugin := linters.Settings.Custom[name]; !plugin {
			s.noticef("unknown linter %s under linters.disable%s", name, didYouMean(name, known))
		}
	}
	for _, list := range []*[]string{&linters.Enable, &linters.Disable, &s.Config.Formatters.Enable} {
		*list = slices.DeleteFunc(slices.Clone(*list), foreign)
	}
}
