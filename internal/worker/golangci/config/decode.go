package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/release"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// ErrGoTooNew is wrapped by the error for a config or module that this build cannot read.
var ErrGoTooNew = errors.New("the module needs a newer Go")

// decode turns the document into a Config, with golangci-lint's loader. The
// loader is given values and no file, so it neither searches nor exits.
func (l *Loaded) decode() (*config.Config, error) {
	v := viper.New()
	// golangci-lint takes these defaults from its command's flags.
	v.SetDefault("run.tests", true)
	v.SetDefault("linters.default", config.GroupStandard)
	// The loader would run the go command for this.
	v.SetDefault("run.go", moduleGoVersion(l.Spec.Dir))
	if err := v.MergeConfigMap(l.doc.values); err != nil {
		return nil, err
	}
	for key, value := range l.Spec.RunKeys {
		v.Set("run."+key, value)
	}

	cfg := config.NewDefault()
	unshare(reflect.ValueOf(cfg).Elem())
	if l.Spec.Config != "" {
		cfg.SetConfigDir(filepath.Dir(env.Resolve(l.Spec.Dir, l.Spec.Config)))
	}
	loader := config.NewLintersLoader(golangci.Log{}, v, pflag.NewFlagSet("", pflag.ContinueOnError), config.LoaderOptions{NoConfig: true}, cfg, nil)
	if err := loader.Load(config.LoadOptions{CheckDeprecation: true}); err != nil {
		if tooNew := release.Check("it asks for", cfg.Run.Go); tooNew != nil {
			return nil, fmt.Errorf("%w: %w", ErrGoTooNew, tooNew)
		}
		if cfg.Run.RelativePathMode == fsutils.RelativePathModeGitRoot && strings.HasPrefix(err.Error(), "get base path") {
			return nil, fmt.Errorf("run.relative-path-mode is gitroot, but git finds no repository at %s", l.Spec.Dir)
		}
		return nil, err
	}

	if cfg.Run.RelativePathMode == fsutils.RelativePathModeGitRoot {
		l.watchRepository()
	}
	cfg.Run.BuildTags = append(cfg.Run.BuildTags, l.Spec.BuildTags...)
	if cfg.Run.ModulesDownloadMode == "mod" {
		cfg.Run.ModulesDownloadMode = "readonly"
	}
	cfg.Issues.NeedFix = false
	cfg.Run.EnableBuildVCS = false // the go command would run git status
	// A call may turn on a formatter that the config only configures.
	cfg.Linters.Settings.FormatterSettings = cfg.Formatters.Settings
	for _, path := range cfg.Formatters.Exclusions.Paths {
		if _, err := regexp.Compile(path); err != nil {
			return nil, fmt.Errorf("formatters.exclusions.paths: %w", err)
		}
		rule := config.ExcludeRule{BaseRule: config.BaseRule{Linters: golangci.Formatters, Path: path}}
		cfg.Linters.Exclusions.Rules = append(cfg.Linters.Exclusions.Rules, rule)
	}
	return cfg, nil
}

// moduleGoVersion is the release that go.mod asks for, or empty if it names none.
func moduleGoVersion(dir string) string {
	text, _ := source.ReadFile(filepath.Join(dir, "go.mod")) // there may be none
	file, err := modfile.Parse("go.mod", text, nil)
	switch {
	case err != nil:
		return ""
	case file.Toolchain != nil:
		name := strings.TrimPrefix(file.Toolchain.Name, "go")
		return strings.TrimSuffix(name, strings.TrimLeft(name, "0123456789."))
	case file.Go != nil:
		return file.Go.Version
	}
	return ""
}

// unshare gives a value its own copy of each slice and map. NewDefault shares
// them with a global, and decoding writes into them.
func unshare(v reflect.Value) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			unshare(field)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	case v.Kind() == reflect.Map:
		own := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			own.SetMapIndex(key, value)
		}
		v.Set(own)
	}
}
