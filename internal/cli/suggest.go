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
		suggestion, err := suggest.Config(ctx, followed{service, progress}, options.options(a.env), resolvePaths(a.env, args)[0])
		progress.stop()
		if err != nil {
			return err
		}
		uncounted := &api.Result{Skipped: suggestion.Skipped, Notices: suggestion.Notices}
		if uncounted.Skips(api.Failed) {
			a.status = ExitTrouble
		}
		for _, remark := range report.New(uncounted, a.env.Dir).Remarks() {
			fmt.Fprintln(a.env.Stderr, printable(remark))
		}
		_, err = fmt.Fprint(a.env.Stdout, suggestion.Text)
		return err
	})
	return cmd
}

// followed shows the progress of each inspection.
type followed struct {
	api.Service
	progress *progressLine
}

func (f followed) Inspect(ctx context.Context, req *api.InspectRequest, _ func(api.Progress)) (*api.Result, error) {
	return f.Service.Inspect(ctx, req, f.progress.update)
}
