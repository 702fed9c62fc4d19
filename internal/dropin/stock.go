package dropin

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/spf13/viper"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// leaveToGolangciLint runs golangci-lint's own command, which prints by itself
// and may exit. Only the caller's own process may call it.
func (in *invocation) leaveToGolangciLint(args []string) error {
	if in.command != "" && in.flags.Lookup("config") != nil {
		choice, err := in.vetConfig()
		if err != nil {
			return err
		}
		args = append(slices.Clip(args), choice) // so that it reads what was vetted
	}
	os.Args = slices.Concat(os.Args[:1], args)
	return commands.Execute(commands.BuildInfo{
		Version:   strings.TrimPrefix(in.Version, "v"),
		GoVersion: runtime.Version(),
		Commit:    "hotlint " + in.HotlintVersion,
		Date:      "(unknown)",
	})
}

// vetConfig keeps the command from running a repository's code, and from following
// its links out of it. It returns the flag that chooses the config.
func (in *invocation) vetConfig() (flag string, err error) {
	path, err := in.findConfig()
	if err != nil || path == "" {
		return "--no-config", err
	}
	var touched []string
	if env.Project(in.Env.Environ, filepath.Dir(path)) != "" { // elsewhere, a link is the user's own
		touched = append(touched, path)
	}
	if in.command == "migrate" {
		stem, ext := strings.TrimSuffix(path, filepath.Ext(path)), filepath.Ext(path)
		touched = append(touched, stem+".bck"+ext, stem+"."+cmp.Or(in.flag("format"), strings.TrimPrefix(ext, ".")))
	}
	for _, file := range touched {
		if err := in.confine(file, path); err != nil {
			return "", err
		}
	}
	if err := source.CheckFile(path); err != nil {
		return "", err
	}
	if in.command == "linters" || in.command == "formatters" {
		err = in.refuseSharedObjects(path)
	}
	return "--config=" + path, err
}

// refuseSharedObjects fails for a config whose plugins golangci-lint would open.
func (in *invocation) refuseSharedObjects(path string) error {
	var cfg config.Config
	if err := config.NewBaseLoader(in.log, viper.New(), config.LoaderOptions{Config: path}, &cfg, nil).Load(); err != nil {
		return fmt.Errorf("can't load config: %w", err)
	}
	for name, plugin := range cfg.Linters.Settings.Custom {
		if plugin.Type != "module" {
			return fmt.Errorf("the plugin %s is a .so file, and hotlint opens none; make it a module plugin, with `type: module`", name)
		}
	}
	return nil
}
