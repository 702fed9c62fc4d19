package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// optionFlags are the flags that choose the config and the build context.
type optionFlags struct {
	config    string
	noConfig  bool
	buildTags []string
}

// addOptionFlags gives a command --config and --build-tags.
func addOptionFlags(cmd *cobra.Command) *optionFlags {
	f := &optionFlags{}
	cmd.Flags().StringVarP(&f.config, "config", "c", "", "use this config `FILE` in place of the nearest one")
	cmd.Flags().StringSliceVar(&f.buildTags, "build-tags", nil, "add these build `TAGS` to the config's")
	return f
}

// withNoConfig also gives the command --no-config.
func (f *optionFlags) withNoConfig(cmd *cobra.Command) *optionFlags {
	cmd.Flags().BoolVar(&f.noConfig, "no-config", false, "read no config file")
	return f
}

// options returns what the parsed flags mean for a caller.
func (f *optionFlags) options(e *env.Env) api.Options {
	options := api.Options{NoConfig: f.noConfig, BuildTags: f.buildTags, Env: e.Environ}
	if f.config != "" {
		options.Config = e.Resolve(f.config)
	}
	return options
}

// addSelectionFlags gives a command --enable, --disable and --enable-only.
func addSelectionFlags(cmd *cobra.Command) *api.Selection {
	s := &api.Selection{}
	cmd.Flags().StringSliceVarP(&s.Enable, "enable", "E", nil, "also run these `LINTERS`, or \"all\"")
	cmd.Flags().StringSliceVarP(&s.Disable, "disable", "D", nil, "do not run these `LINTERS`")
	cmd.Flags().StringSliceVar(&s.EnableOnly, "enable-only", nil, "run only these `LINTERS`")
	return s
}

// resolvePaths turns PATH arguments into the runtime's paths. None means ".".
func resolvePaths(e *env.Env, args []string) []string {
	if len(args) == 0 {
		return []string{e.Dir}
	}
	paths := make([]string, len(args))
	for i, arg := range args {
		paths[i] = e.Resolve(env.TrimPattern(arg))
	}
	return paths
}

// optionalPath accepts, after a number of other arguments, one PATH that exists.
func (a *app) optionalPath(others int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < others || len(args) > others+1 {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		path := resolvePaths(a.env, args[others:])[0]
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s: %w; usage: %s", path, errors.Unwrap(err), cmd.UseLine())
		}
		return nil
	}
}
