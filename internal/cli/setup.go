package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/setup"
)

func (a *app) setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup [" + strings.Join(setup.Names(), "|") + "]",
		Short: "Register the MCP server and the hooks with a coding agent",
		Long: `Register the MCP server and the hooks in the project's settings for an agent,
and keep all else in those files. With no agent, list those that are detected.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: setup.Names(),
	}
	cmd.AddCommand(a.setupLinkCommand())
	flags := addOptionFlags(cmd)
	req := &setup.Request{}
	cmd.Flags().BoolVar(&req.User, "user", false, "register for all your projects, in your own settings")
	cmd.Flags().BoolVar(&req.Fix, "fix", false, "let the hook format edited files and apply safe fixes")
	cmd.Flags().BoolVar(&req.Remove, "remove", false, "take hotlint's entries out again")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the changes as a diff and write nothing")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && req.Remove {
			return errors.New("--remove needs an agent: one of " + strings.Join(setup.Names(), ", "))
		}
		if len(args) == 0 {
			a.listAgents()
			return nil
		}
		agent, err := setup.Find(args[0])
		if err != nil {
			return err
		}
		options := flags.options(a.env)
		req.Config, req.BuildTags = options.Config, options.BuildTags
		return a.runSetup(agent, req, *dryRun)
	}
	return cmd
}

func (a *app) listAgents() {
	detected := false
	for _, agent := range setup.Agents {
		if agent.Detected(a.env) {
			detected = true
			fmt.Fprintf(a.env.Stdout, "Found %s: hotlint setup %s\n", agent.Title, agent.Name)
		}
	}
	if !detected {
		fmt.Fprintf(a.env.Stdout, "Found no agent. Name one: hotlint setup %s\n", strings.Join(setup.Names(), "|"))
	}
}

func (a *app) runSetup(agent *setup.Agent, req *setup.Request, dryRun bool) error {
	changes, err := setup.Plan(a.env, agent, req)
	if err != nil {
		return err
	}
	if !req.Remove && setup.LookPath(a.env, "hotlint") == "" {
		fmt.Fprintf(a.env.Stderr, "warning: hotlint is not on your PATH, so %s will not find it; add its directory to PATH\n", agent.Title)
	}
	for _, change := range changes {
		name := filepath.ToSlash(env.Relative(a.env.Dir, change.Path))
		if dryRun {
			fmt.Fprint(a.env.Stdout, udiff.Unified(name, name, string(change.Old), string(change.New)))
			continue
		}
		if err := change.Apply(); err != nil {
			return err
		}
		verb := "Updated"
		if change.Old == nil {
			verb = "Created"
		} else if change.New == nil {
			verb = "Removed"
		}
		fmt.Fprintln(a.env.Stdout, verb, name)
	}
	if len(changes) == 0 {
		fmt.Fprintln(a.env.Stdout, "Nothing to change.")
	} else if !dryRun && !req.Remove {
		fmt.Fprintln(a.env.Stdout, agent.Next)
		if agent.OnlyAtRoot && !req.User {
			fmt.Fprintf(a.env.Stdout, "%s ignores these settings when it is started in a subdirectory; --user works anywhere.\n", agent.Title)
		}
	}
	return nil
}
