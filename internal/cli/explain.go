package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain CODE [PATH]",
		Short: "Describe one linter or rule, as configured for a path",
		Example: `  hotlint explain SA4006
  hotlint explain errcheck
  hotlint explain revive/var-naming`,
		Args:              a.optionalPath(1),
		ValidArgsFunction: a.completeCode,
	}
	options := addOptionFlags(cmd).withNoConfig(cmd)
	format := addChoiceFlag(cmd, "format", "print in this `FORMAT`", formatText, formatJSON)
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, args []string) error {
		req := &api.ExplainRequest{Options: options.options(a.env), Path: resolvePaths(a.env, args[1:])[0], Code: args[0]}
		explanation, err := service.Explain(ctx, req)
		if err != nil {
			return err
		}
		return writeAs(a.env, format.value, (*report.Explanation)(explanation))
	})
	return cmd
}
