// Hotlint gives golangci-lint's findings from a warm runtime to coding agents,
// editors and people.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/cli"
	"github.com/hotlint/hotlint/internal/early"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
	"github.com/hotlint/hotlint/internal/worker"
	"github.com/hotlint/hotlint/internal/worker/engine"
	"github.com/hotlint/hotlint/internal/worker/spawn"
)

func main() {
	early.Ballast = nil
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "hotlint:", err)
		status = cli.ExitTrouble
	}
	spawn.DropSpare()
	os.Exit(status)
}

// run plays one of the binary's three roles: a worker, the daemon, or a user's command.
func run(args []string) (status int, err error) {
	if len(args) > 0 && args[0] == worker.Command {
		return 0, worker.Serve(context.Background(), args[1:], newEngine)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if len(args) > 0 && args[0] == daemon.Command {
		return 0, daemon.Serve(ctx, args[1:], cli.Run)
	}
	process, err := env.Process()
	if err != nil {
		return 0, err
	}
	if len(early.ConsumedInput) > 0 {
		process.Stdin = io.MultiReader(bytes.NewReader(early.ConsumedInput), process.Stdin)
	}
	return cli.Run(ctx, process, args, daemon.Connect), nil
}

func newEngine(ctx context.Context, spec api.Spec) (worker.Engine, error) {
	return engine.New(ctx, spec)
}
