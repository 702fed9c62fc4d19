package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"
	"github.com/golangci/plugin-module-register/register"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// IsPlugin reports whether the config has a plugin of that name.
func (l *Loaded) IsPlugin(name string) bool {
	_, is := l.Config.Linters.Settings.Custom[name]
	return is
}

// buildPlugins constructs the config's plugins that are linked in, and marks the
// others as unusable. No .so file is opened. Stock names the linters that are no plugins.
func (l *Loaded) buildPlugins(stock []string) (plugins []*linter.Config) {
	entries := l.Config.Linters.Settings.Custom
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		unavailable := func(reason string) {
			l.Unusable[name] = Obstacle{api.Unavailable, reason + ", or pass --disable " + name}
		}
		_, unlinked := register.GetPlugin(name)
		switch {
		case slices.Contains(stock, name):
			unavailable("it is a plugin with the name of one of golangci-lint's linters; rename it, take it out of linters.settings.custom to run that linter")
		case entries[name].Type != "module":
			unavailable("it is a plugin in a .so file, and hotlint opens none; list its Go module in .custom-gcl.yml, give it `type: module` in place of its path and run `hotlint custom`")
		case unlinked != nil:
			unavailable("it is a plugin, and " + cmp.Or(l.Spec.Plugins.Lack, "this build has none of that name; list it in .custom-gcl.yml and run `hotlint custom`"))
		default:
			plugin, err := constructPlugin(name, entries[name])
			if err != nil {
				l.Unusable[name] = Obstacle{api.Failed, "bad settings: " + oneLine(err.Error())}
			}
			plugins = append(plugins, plugin...)
		}
	}
	return plugins
}

// constructPlugin gives golangci-lint's builder one plugin, so that a fault costs no other.
func constructPlugin(name string, entry config.CustomLinterSettings) (_ []*linter.Config, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it crashed: %v", p)
		}
	}()
	entry.Description = cmp.Or(oneLine(entry.Description), "A plugin.")
	var alone config.Config
	alone.Linters.Settings.Custom = map[string]config.CustomLinterSettings{name: entry}
	return lintersdb.NewPluginModuleBuilder(golangci.Log{}).Build(&alone)
}
