package dropin

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/golangci/misspell"

	"github.com/hotlint/hotlint/internal/api"
)

// anyGo stands in for the module's Go version, which only workers need. It is one
// for which golangci-lint turns no linter off.
const anyGo = "1.26"

// builtIn has golangci-lint's linters, for their names and groups. None is ever
// run, so they get no config's settings, over which a constructor could exit.
var builtIn = sync.OnceValues(func() ([]*linter.Config, error) {
	formatterLogger.SetLevel(logutils.LogLevelError + 1) // gci complains if this process is in no module
	dictionary := misspell.DictMain                      // indexing it would take most of the time
	misspell.DictMain = nil
	defer func() { misspell.DictMain = dictionary }()
	cfg := config.NewDefault()
	cfg.Run.Go = anyGo
	return lintersdb.NewLinterBuilder().Build(cfg)
})

// registry builds the built-in linters, and a stand-in for each of a config's plugins.
type registry struct{}

func (registry) Build(cfg *config.Config) ([]*linter.Config, error) {
	linters, err := builtIn()
	for _, name := range slices.Sorted(maps.Keys(cfg.Linters.Settings.Custom)) {
		plugin := linter.NewConfig(goanalysis.NewLinter(name, "", nil, nil)).WithGroups(config.GroupStandard).ConsiderSlow()
		linters = append(slices.Clip(linters), plugin)
	}
	return linters, err
}

// chooseLinters works out, by golangci-lint's rules, what the config and the flags
// turn on, and enters that in the report.
func (r *run) chooseLinters() (selection api.Selection, err error) {
	manager, err := lintersdb.NewManager(r.log.Child(logutils.DebugKeyLintersDB), r.cfg, registry{})
	if err != nil {
		return selection, err
	}
	if r.enabled, err = manager.GetEnabledLintersMap(); err != nil {
		return selection, err
	}
	for _, lc := range manager.GetAllSupportedLinterConfigs() {
		on := r.enabled[lc.Name()] != nil
		r.report.AddLinter(lc.Name(), on)
		switch {
		case lc.Internal:
		case on:
			selection.Enable = append(selection.Enable, lc.Name())
			r.warnIfDeprecated(lc)
		default:
			selection.Disable = append(selection.Disable, lc.Name())
		}
	}
	if len(selection.Enable) == 0 {
		return selection, errors.New("no linters enabled")
	}
	r.log.Child(logutils.DebugKeyLintersDB).Infof("Active %d linters: %s", len(selection.Enable), slices.Sorted(slices.Values(selection.Enable)))
	if only, _ := r.flags.GetStringSlice("enable-only"); len(only) > 0 {
		selection = api.Selection{EnableOnly: selection.Enable} // which also sets aside the config's unknown names
	}
	return selection, nil
}

func (r *run) warnIfDeprecated(lc *linter.Config) {
	if !lc.IsDeprecated() || r.cfg.InternalCmdTest {
		return
	}
	successor := ""
	if name := lc.Deprecation.Replacement; name != "" {
		successor = "Replaced by " + name + "."
	}
	r.log.Warnf("The linter '%s' is deprecated (since %s) due to: %s %s", lc.Name(), lc.Deprecation.Since, lc.Deprecation.Message, successor)
}
