package dropin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/spf13/viper"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
)

// findConfig returns the one config of a command line, or "" if there is none. The
// file may be a link, which whoever reads it must vet.
func (in *invocation) findConfig() (string, error) {
	named, home := in.flag("config"), env.Home(in.Env.Environ)
	switch {
	case in.isOn("no-config") && named != "":
		return "", errors.New("can't combine option --config and --no-config")
	case in.isOn("no-config"):
		return "", nil
	case strings.HasPrefix(named, "~/"):
		named = home + named[1:]
		fallthrough
	case named != "":
		dir, name := filepath.Split(named)
		return filepath.Join(in.Env.Resolve(dir+"."), name), nil
	}
	dirs := []string{in.Env.Dir, env.Nearest(in.firstPath(), api.ConfigNames...)}
	if home != "" {
		dirs = append(dirs, in.Env.Resolve(home))
	}
	for _, dir := range dirs {
		if path := env.FirstIn(dir, api.ConfigNames...); dir != "" && path != "" {
			return path, nil
		}
	}
	return "", nil
}

// firstPath is where the first argument leads. It need not exist.
func (in *invocation) firstPath() string {
	if len(in.args) == 0 {
		return in.Env.Dir
	}
	return in.Env.Resolve(env.TrimPattern(in.args[0]))
}

// workerOptions are what the command line means to a worker.
func (in *invocation) workerOptions() (api.Options, error) {
	path, err := in.findConfig()
	options := api.Options{Config: path, NoConfig: path == "", Env: in.Env.Environ, RunKeys: map[string]string{}}
	options.BuildTags, _ = in.flags.GetStringSlice("build-tags") // fmt has none
	for _, key := range []string{"tests", "modules-download-mode"} {
		if in.flags.Changed(key) {
			options.RunKeys[key] = in.flag(key)
		}
	}
	if len(options.RunKeys) == 0 {
		options.RunKeys = nil // as for check, whose worker it then shares
	}
	return options, err
}

// loadConfig loads the config with the flags applied, but without the built-in
// linters' settings. The text comes from a worker, which vets and converts it.
func (in *invocation) loadConfig(ctx context.Context, log logutils.Log) (err error) {
	if in.service, err = in.Service(); err != nil {
		return err
	}
	if in.options, err = in.workerOptions(); err != nil {
		return err
	}
	catalog, err := in.service.Linters(ctx, &api.CatalogRequest{Options: in.options, Path: in.firstPath(), SourceOnly: true})
	if err != nil {
		return err
	}
	if err := in.mergeSource(catalog.Source); err != nil {
		return err
	}
	// Given these, the loader neither runs a program nor asks for the working directory.
	in.cfg = &config.Config{InternalCmdTest: in.isOn("internal-cmd-test")}
	in.cfg.SetConfigDir(in.basePath())
	in.viper.Set("run.relative-path-mode", fsutils.RelativePathModeCfg)
	in.viper.Set("run.go", anyGo)

	newLoader := config.NewLintersLoader
	if in.command == "fmt" {
		newLoader = config.NewFormattersLoader
	}
	log = log.Child(logutils.DebugKeyConfigReader)
	loader := newLoader(log, in.viper, in.flags, config.LoaderOptions{NoConfig: true}, in.cfg, nil)
	if err := loader.Load(config.LoadOptions{Validation: true}); err != nil {
		return fmt.Errorf("can't load config: %w", err)
	}
	if in.options.Config != "" {
		log.Infof("Used config file %s", env.Relative(in.Env.Dir, in.options.Config))
	}
	return nil
}

// mergeSource puts the keys that a front end needs below the flags.
func (in *invocation) mergeSource(text string) error {
	file := viper.New()
	file.SetConfigType("yaml")
	if err := file.ReadConfig(strings.NewReader(text)); err != nil {
		return err
	}
	needed := viper.New()
	for _, key := range []string{
		"version", "run", "issues", "output", "formatters.enable", "formatters.exclusions",
		"linters.default", "linters.enable", "linters.disable", "linters.fast-only", "linters.exclusions", "linters.settings.custom",
	} {
		needed.Set(key, file.Get(key))
	}
	return in.viper.MergeConfigMap(needed.AllSettings())
}

// basePath is where relative paths start, by run.relative-path-mode.
func (in *invocation) basePath() string {
	dir := in.Env.Dir
	switch mode := in.viper.GetString("run.relative-path-mode"); {
	case mode == fsutils.RelativePathModeGoMod:
		return cmp.Or(env.Nearest(dir, "go.mod"), dir)
	case mode == fsutils.RelativePathModeGitRoot:
		return cmp.Or(git.WorkTree(dir), dir)
	case mode == fsutils.RelativePathModeWd || in.options.Config == "":
		return dir
	}
	return filepath.Dir(in.Env.Resolve(in.options.Config))
}
