package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Long: `Run the language server on standard input and output. An editor starts this command:
add it as a language server for Go, beside gopls.`,
		Args: cobra.NoArgs,
	}
	flags := addOptionFlags(cmd)
	compileErrors := cmd.Flags().Bool("compile-errors", true, "report compile errors; set it to false beside gopls")
	// Some clients add this to the command line of every server.
	cmd.Flags().Bool("stdio", true, "accepted and ignored")
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, _ []string) error {
		version, _ := versions()
		err := lsp.Serve(ctx, a.env.Stdin, a.env.Stdout, lsp.Config{
			Service:       service,
			Options:       flags.options(a.env),
			Dir:           a.env.Dir,
			CompileErrors: *compileErrors,
			Version:       version,
		})
		if errors.Is(err, lsp.ErrNoShutdown) {
			a.status = 1
			return nil
		}
		return err
	})
	return cmd
}
