package cli

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
)

func (a *app) customCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "custom",
		Short: "Build hotlint with the plugins that .custom-gcl.yml lists",
		Long: `Build hotlint with the plugins that this directory's .custom-gcl.yml lists.
From then on, hotlint runs their code whenever it checks this repository.`,
		Args: cobra.NoArgs,
	}
	var output custom.Output
	pinned := cmd.Flags().String("version", "", "the golangci-lint `version` that you expect, in place of the file's")
	cmd.Flags().StringVar(&output.Name, "name", "", "the program's `name`, in place of the file's")
	cmd.Flags().StringVar(&output.Destination, "destination", "", "the program's `directory`, in place of the file's")
	noPlugins := cmd.Flags().Bool("no-plugins", false, "read no file, and replace this hotlint with one that your Go has built")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		path, err := a.runCustom(cmd.Context(), *pinned, output, *noPlugins)
		if err != nil {
			return err
		}
		built, err := buildinfo.ReadFile(path)
		if err == nil {
			fmt.Fprintf(a.env.Stdout, "Built %s with %s\n", printable(env.Relative(a.env.Dir, path)), built.GoVersion)
		}
		return err
	}
	return cmd
}

// runCustom returns the path of the program that it has built.
func (a *app) runCustom(ctx context.Context, pinned string, output custom.Output, noPlugins bool) (string, error) {
	own, linked := versions()
	builder := &custom.Builder{Env: a.env, Dir: custom.DirIn(daemon.StateDir(a.env.Environ)), Version: own}
	if noPlugins {
		a.noticePinned(cmp.Or(pinned, linked), linked)
		return builder.Rebuild(ctx, output)
	}
	list, err := custom.ReadList(a.env)
	if err != nil {
		return "", err
	}
	if pinned = cmp.Or(pinned, list.Version); pinned == "" {
		return "", errors.New("golangci-lint needs a version in .custom-gcl.yml; add `version: " + linked + "`")
	}
	a.noticePinned(pinned, linked)
	return builder.Build(ctx, list, output)
}

func (a *app) noticePinned(pinned, linked string) {
	if strings.TrimPrefix(pinned, "v") != strings.TrimPrefix(linked, "v") {
		fmt.Fprintf(a.env.Stderr, "note: golangci-lint %s is asked for, but the build has the linters of %s, as this hotlint does\n", printable(pinned), linked)
	}
}
