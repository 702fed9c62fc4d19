package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/custom/edition"
	"github.com/hotlint/hotlint/internal/dropin"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
	"github.com/hotlint/hotlint/internal/setup"
)

// dropInCommands are golangci-lint's, under any name. Package dropin parses their flags.
func (a *app) dropInCommands() (commands []*cobra.Command) {
	for name, job := range map[string]string{
		"run":        "Lint the code",
		"fmt":        "Format Go files",
		"formatters": "List the formatters",
		"config":     "Find or verify the config",
		"cache":      "Show or empty the disk cache",
		"migrate":    "Rewrite a v1 config for v2",
	} {
		cmd := &cobra.Command{Use: name, Short: job + ", as golangci-lint does", DisableFlagParsing: true}
		cmd.Run = func(cmd *cobra.Command, args []string) { a.runDropIn(cmd.Context(), slices.Insert(args, 0, name)) }
		cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) { a.runDropIn(cmd.Root().Context(), []string{name, "--help"}) })
		commands = append(commands, cmd)
	}
	return commands
}

func (a *app) runDropIn(ctx context.Context, args []string) {
	program := &dropin.Program{Env: a.env, Service: a.service, StoreDir: daemon.StoreDir(a.env.Environ)}
	program.HotlintVersion, program.Version = versions()
	program.Version += edition.Suffix()
	a.status = program.Run(ctx, args)
}

// isGolangciLint reports whether the caller takes this program for golangci-lint.
func (a *app) isGolangciLint() bool {
	return strings.HasPrefix(a.env.Program, setup.LinkName) || edition.IsCustom()
}

// isOwnCommand reports whether a command line keeps its meaning even then.
func isOwnCommand(root *cobra.Command, args []string) bool {
	return len(args) > 0 && args[0] != "linters" && args[0] != "version" &&
		slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == args[0] })
}
