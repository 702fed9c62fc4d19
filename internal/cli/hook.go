package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/hook"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one event of a coding agent with the findings that its work brought about",
		Long: `Read one event from Claude Code, Codex, Gemini CLI, Cursor, Copilot CLI or VS Code
on standard input, and print at most one reply. The exit status is always 0.
'hotlint setup AGENT' registers this command.`,
	}
	flags := addOptionFlags(cmd)
	h := &hook.Hook{Service: a.service}
	cmd.Flags().BoolVar(&h.Fix, "fix", false, "format the edited files and apply the safe fixes of their new findings")
	cmd.Flags().DurationVar(&h.Budget, "budget", hook.DefaultBudget, "wait this long for findings, and leave the rest for the next event")

	// Agents take any other status as a verdict on their edit.
	warn := func(err error) {
		if err != nil {
			fmt.Fprintln(a.env.Stderr, "hotlint hook:", err)
		}
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		warn(err)
		return nil
	})
	cmd.Run = func(cmd *cobra.Command, _ []string) { warn(a.runHook(cmd.Context(), h, flags)) }
	return cmd
}

func (a *app) runHook(ctx context.Context, h *hook.Hook, flags *optionFlags) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error: %v", p)
		}
	}()
	if h.Budget <= 0 {
		return errors.New("--budget must be positive, such as 10s")
	}
	payload, err := io.ReadAll(io.LimitReader(a.env.Stdin, hook.MaxPayload))
	if err != nil {
		return err
	}
	event := hook.Parse(payload, a.env.Dir)

	h.Options = flags.options(a.env)
	// A project's hook names its config from the project's root, and the agent may be anywhere below.
	if filepath.IsLocal(flags.config) && event.Dir != "" {
		if dir := env.Nearest(event.Dir, flags.config); dir != "" {
			h.Options.Config = env.Resolve(dir, flags.config)
		}
	}
	h.StateDir = daemon.StateDir(a.env.Environ)

	reply, err := h.Answer(ctx, event)
	_, writeErr := a.env.Stdout.Write(reply)
	return errors.Join(err, writeErr)
}
