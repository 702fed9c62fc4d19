package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/suggest"
)

func (a *app) suggestConfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest-config [PATH]",
		Short: "Print a config that fits the code",
		Long: `Run every linter and print a commented config that fits the code, building on
the present one. Nothing is written. What could not be counted goes to stderr.`,
		Example: "  hotlint suggest-config > suggested.yml",
		Args:    a.optionalPath(0),
	}
	options := addOptionFlags(cmd).withNoConfig(cmd)
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, args []string) error {
		progress := startProgress(a.env)
		suggestion, err := suggest.Config(ctx, service, options.options(a.env), resolvePaths(a.env, args)[0], progress.update)
		progress.stop()
		if err != nil {
			return err
		}
		if suggestion.Uncounted.Skips(api.Failed) {
			a.status = ExitTrouble
		}
		for _, remark := range report.New(suggestion.Uncounted, a.env.Dir).Remarks() {
			fmt.Fprintln(a.env.Stderr, printable(remark))
		}
		_, err = fmt.Fprint(a.env.Stdout, suggestion.Text)
		return err
	})
	return cmd
}
