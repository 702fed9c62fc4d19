package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

func (a *app) lintersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "linters [PATH]",
		Short: "List the linters and formatters, and which are on for a path",
		Example: `  hotlint linters --state enabled
  hotlint linters --filter error`,
		Args: a.optionalPath(0),
	}
	options := addOptionFlags(cmd).withNoConfig(cmd)
	format := addChoiceFlag(cmd, "format", "print in this `FORMAT`", formatText, formatJSON)
	state := addChoiceFlag(cmd, "state", "list only those in this `STATE`", report.LinterStates...)
	filter := cmd.Flags().String("filter", "", "list only those whose name or summary contains this `TEXT`")
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, args []string) error {
		req := &api.CatalogRequest{Options: options.options(a.env), Path: resolvePaths(a.env, args)[0]}
		catalog, err := service.Linters(ctx, req)
		if err != nil {
			return err
		}
		return writeAs(a.env, format.value, report.NewLinters(catalog, a.env.Dir, *filter, state.value))
	})
	return cmd
}
