// Package cli is hotlint's command line: one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
)

// The exit statuses. The higher one wins.
const (
	ExitClean    = 0
	ExitFindings = 1
	ExitTrouble  = 2 // the run could not do what was asked
)

// app is one run of one command.
type app struct {
	env *env.Env
	// service connects to the runtime at its first call. Run lets go of that.
	service func() (api.Service, error)
	// status is the exit status, unless the command returns an error.
	status int
}

// Run carries out a command line, given without the program's name, and returns
// its exit status. Any number of runs may share a process.
func Run(ctx context.Context, e *env.Env, args []string, connect api.Connector) int {
	release := func() {}
	defer func() { release() }()
	a := &app{env: e, service: sync.OnceValues(func() (api.Service, error) {
		// A signal stops the command, whose running calls may still need the runtime.
		service, done, err := connect(context.WithoutCancel(ctx), e.Environ)
		if err == nil {
			release = done
		}
		return service, err
	})}
	err := a.execute(ctx, args)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		fmt.Fprintln(e.Stderr, "hotlint:", printable(report.Shorten(e.Dir, err.Error())))
		return ExitTrouble
	}
	return a.status
}

func (a *app) execute(ctx context.Context, args []string) error {
	root := a.rootCommand()
	if a.isGolangciLint() && !isOwnCommand(root, args) {
		a.runDropIn(ctx, args)
		return nil
	}
	if slices.Equal(args, []string{"--version"}) {
		args = []string{"version"}
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		if err := a.addCompletions(root); err != nil {
			return err
		}
	}
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		return fmt.Errorf("%w; %s", err, nextStep(cmd, args, err))
	}
	return err
}

// nextStep says what to do about a command line that was not understood.
func nextStep(cmd *cobra.Command, args []string, err error) string {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && cmd.Name() == "check" && unknown.GetSpecifiedName() == "fix" {
		return "check never writes, so use 'hotlint fix'"
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return "did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Sprintf("see '%s --help'", cmd.CommandPath())
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "hotlint",
		Short:         "golangci-lint's findings from a warm runtime, for agents, editors and people",
		SilenceErrors: true,
		SilenceUsage:  true,
		// nextStep makes the suggestions, on the error's own line.
		DisableSuggestions:         true,
		SuggestionsMinimumDistance: 2,
		Example: `  hotlint check          # lint the module that you are in
  hotlint fix            # apply the safe fixes
  hotlint setup claude   # tell a coding agent what each edit brings about`,
	}
	root.SetIn(a.env.Stdin)
	root.SetOut(a.env.Stdout)
	root.SetErr(a.env.Stderr)
	root.AddCommand(
		a.checkCommand(),
		a.fixCommand(),
		a.lintersCommand(),
		a.explainCommand(),
		a.suggestConfigCommand(),
		a.mcpCommand(),
		a.lspCommand(),
		a.hookCommand(),
		a.setupCommand(),
		a.customCommand(),
		a.statusCommand(),
		a.stopCommand(),
		a.versionCommand(),
	)
	root.AddCommand(a.dropInCommands()...)
	return root
}

// withService makes the RunE of a command that needs the runtime.
func (a *app) withService(run func(ctx context.Context, service api.Service, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		service, err := a.service()
		if err != nil {
			return err
		}
		return run(cmd.Context(), service, args)
	}
}
