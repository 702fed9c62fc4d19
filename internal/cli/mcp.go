package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/hook"
	"github.com/hotlint/hotlint/internal/mcpserver"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
	"github.com/hotlint/hotlint/internal/setup"
)

func (a *app) mcpCommand() *cobra.Command {
	var (
		config  = mcpserver.Config{Dir: a.env.Dir, Stderr: a.env.Stderr}
		roots   []string
		address string
		noAuth  bool
	)
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on stdio or HTTP",
		Long: `Serve the Model Context Protocol on stdio or HTTP. A coding agent starts this command:
run 'hotlint setup AGENT', or put this entry in its mcp.json.

  {"mcpServers": {"hotlint": {"command": "hotlint", "args": ["mcp"]}}}`,
		Args: cobra.NoArgs,
	}
	optionFlags := addOptionFlags(cmd)
	cmd.Flags().StringArrayVar(&roots, "root", nil, "allow only paths under `DIR` (repeatable; default: the client's roots, else the working directory)")
	cmd.Flags().BoolVar(&config.ReadOnly, "read-only", false, "do not offer autofix")
	cmd.Flags().DurationVar(&config.Wait, "wait", mcpserver.DefaultWait, "answer with what is done after this long; 0 waits to the end")
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP on `ADDR`, a loopback PORT or HOST:PORT; requests need the token in HOTLINT_TOKEN")
	cmd.Flags().BoolVar(&noAuth, "no-auth", false, "with --http on loopback, ask for no token")
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, _ []string) error {
		overHTTP := cmd.Flags().Changed("http")
		switch {
		case noAuth && !overHTTP:
			return errors.New("--no-auth needs --http")
		case overHTTP && address == "":
			return errors.New("--http needs PORT or HOST:PORT")
		case config.Wait < 0:
			return errors.New("--wait cannot be negative")
		}
		config.Service = service
		config.Version, _ = versions()
		config.Options = optionFlags.options(a.env)
		for _, root := range roots {
			resolved := a.env.Resolve(root)
			if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
				return fmt.Errorf("--root %s is not a directory", root)
			}
			config.Options.Roots = append(config.Options.Roots, resolved)
		}
		if overHTTP {
			return mcpserver.ListenAndServe(ctx, config, address, noAuth)
		}
		config.Hooked = a.hooked
		return mcpserver.New(config).ServeStdio(ctx, a.env.Stdin, a.env.Stdout)
	})
	return cmd
}

// hooked reports whether an agent's hook is set up and has been seen to run: some
// agents skip one until the user trusts it.
func (a *app) hooked(name string) bool {
	agent, err := setup.Find(name)
	_, active := hook.LastEvent(daemon.StateDir(a.env.Environ), name)
	return err == nil && active && slices.ContainsFunc([]bool{false, true}, func(user bool) bool {
		_, hooked := agent.Registered(a.env, user)
		return hooked
	})
}
