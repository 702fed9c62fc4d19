package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

const pathsHelp = `A PATH is a file or a directory, and the default is ".". A directory means
everything below it, nested modules included. A file is analysed within its package.`

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "check [PATH...]",
		Short:      "Report findings",
		SuggestFor: []string{"lint", ".", "./..."},
		Long: "Report golangci-lint's findings, by the nearest .golangci.yml. Nothing is written.\n\n" + pathsHelp + `

Exit status: 0 clean, 1 findings, 2 the run could not do what was asked.`,
		Example: `  hotlint check
  hotlint check --since main --format sarif
  hotlint check --stdin-path store/db.go < draft.go`,
	}
	inspection, output := addInspectionFlags(cmd), addOutputFlags(cmd)
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, args []string) error {
		req, err := inspection.request(a.env, args)
		if err != nil {
			return err
		}
		req.Last = true
		progress := startProgress(a.env)
		result, err := service.Inspect(ctx, req, progress.update)
		progress.stop()
		if err != nil {
			return err
		}
		a.status = inspection.exitStatus(result)
		switch output.format.value {
		case formatText:
			text := output.newText(a.env, a.env.Stdout, a.env.Terminal)
			text.result(result)
			return text.Flush()
		case formatJSON:
			return writeJSON(a.env, report.New(result, a.env.Dir))
		default:
			return output.writeForCI(a.env, result)
		}
	})
	return cmd
}
