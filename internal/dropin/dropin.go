// Package dropin is golangci-lint's command line, on hotlint's runtime.
//
// golangci-lint's own commands parse every command line. Then `run`, `fmt` and
// `cache` are carried out here, with its loader, processors and printers around
// calls to the Service. The rest analyse nothing, and are left to golangci-lint.
//
// The daemon serves `run` for many callers at once. So that command takes the
// working directory and the variables from the Env, calls nothing of
// golangci-lint's that exits, and touches its globals only within withGlobals.
package dropin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
)

// Program is hotlint in golangci-lint's place, for one caller.
type Program struct {
	Env      *env.Env
	Service  func() (api.Service, error) // called only for run and fmt
	StoreDir string                      // the disk cache
	// Version is golangci-lint's. Both are as the go command records them.
	Version, HotlintVersion string
}

// invocation is one command line, parsed.
type invocation struct {
	*Program
	command string // its path, such as "config verify"; empty if it is only to be explained
	flags   *pflag.FlagSet
	args    []string
	viper   *viper.Viper // set for run and fmt
	log     logutils.Log
	// loadConfig sets these.
	service api.Service
	options api.Options
	cfg     *config.Config
	// Output is held until the end, so that a command can still be declined, and a
	// slow reader holds up nobody else.
	stdout, stderr bytes.Buffer
}

var errDeclined = errors.New("only the caller's own process can do this")

// Run carries out a command line, given without the program's name, and returns
// golangci-lint's exit status or env.Declined.
func (p *Program) Run(ctx context.Context, args []string) int {
	in := p.parse(args)
	var status int
	var err error
	switch {
	case in.command == "run":
		status, err = in.run(ctx)
	case p.Env.Forwarded:
		err = errDeclined
	case in.command == "fmt":
		status, err = in.format(ctx)
	case in.command == "cache status":
		in.cacheStatus()
	case in.command == "cache clean":
		err = in.cacheClean()
	case in.command == "custom":
		err = errors.New("put the flags of custom after it")
	default:
		err = in.leaveToGolangciLint(args)
	}
	if errors.Is(err, errDeclined) {
		return env.Declined
	}
	if err != nil {
		status = in.fail(err)
	}
	_, _ = in.stderr.WriteTo(p.Env.Stderr)
	if _, err := in.stdout.WriteTo(p.Env.Stdout); err != nil {
		fmt.Fprintln(p.Env.Stderr, "cannot print the result:", err)
		return exitcodes.Failure
	}
	return status
}

func (p *Program) parse(args []string) *invocation {
	in := &invocation{Program: p}
	var cmd *cobra.Command
	var err error
	in.withGlobals(false, func() {
		root := newRootCommand(commands.BuildInfo{}).cmd
		vipers := map[*cobra.Command]*viper.Viper{}
		for _, bound := range []*boundCommand{newRunCommand(&logger{}, commands.BuildInfo{}), newFmtCommand(&logger{}, commands.BuildInfo{})} {
			twin, _, _ := root.Find([]string{bound.cmd.Name()}) // whose viper is out of reach
			root.RemoveCommand(twin)
			root.AddCommand(bound.cmd)
			bound.cmd.SetOut(&in.stderr) // for the word on a deprecated flag
			vipers[bound.cmd] = bound.viper
		}
		cmd, args, _ = root.Find(args) // it finds the root at least
		err = cmd.ParseFlags(args)
		in.flags, in.args, in.viper = cmd.Flags(), cmd.Flags().Args(), vipers[cmd]
	})
	in.log = in.newLogger()
	understood := err == nil && cmd.ValidateArgs(in.args) == nil && slices.Contains([]string{"auto", "always", "never"}, in.flag("color"))
	if understood && cmd.HasParent() && !in.isOn("help") {
		in.command = strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
	}
	return in
}

// flag returns a flag's value, or "" if the command has no such flag.
func (in *invocation) flag(name string) string {
	if flag := in.flags.Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

func (in *invocation) isOn(flag string) bool { return in.flag(flag) == "true" }

// fail logs an error, and returns the status that it earns.
func (in *invocation) fail(err error) int {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		in.log.Errorf("Timeout exceeded: try increasing it by passing --timeout option")
		return exitcodes.Timeout
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	in.log.Errorf("Running error: %s", report.Shorten(in.Env.Dir, err.Error()))
	if exit, ok := errors.AsType[*exitcodes.ExitError](err); ok {
		return exit.Code
	}
	return exitcodes.Failure
}
