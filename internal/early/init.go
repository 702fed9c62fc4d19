//go:build linux || darwin

package early

import (
	"os"
	"slices"
	"syscall"

	"github.com/hotlint/hotlint/internal/hook/screen"
	"github.com/hotlint/hotlint/internal/runtime/daemon/launch"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
	"github.com/hotlint/hotlint/internal/worker/spawn"
)

// maxScreened is the size of the largest hook event that is screened, in bytes.
const maxScreened = 1 << 20

func init() {
	shortcut(os.Args[1:])
	Ballast = make([]byte, 32<<20)
}

func shortcut(args []string) {
	if len(args) == 0 || slices.Contains(args, "-h") || slices.Contains(args, "--help") {
		return
	}
	switch command, usesDaemon := args[0], place.UsesDaemon(os.Getenv); {
	case command == "hook" && readEvent() && screen.Irrelevant(ConsumedInput):
		os.Exit(0)
	case command == "hook" && usesDaemon && !slices.ContainsFunc(args, isFixFlag):
		// Only the hook itself can tell whether an event is worth starting a daemon.
		forwardTo(launch.Find)
	case (command == "check" || command == "run") && usesDaemon:
		forwardTo(func(stateDir string) (*os.File, error) { return launch.Connect(stateDir, os.Environ()) })
	case slices.Contains([]string{"check", "fix", "run", "fmt"}, command) && !usesDaemon:
		if _, err := os.Stat("go.mod"); err == nil {
			spawn.StartSpare()
		}
	}
}

// isFixFlag keeps a hook here: only the process that the user started writes to the project.
func isFixFlag(arg string) bool { return arg == "--fix" || len(arg) >= 6 && arg[:6] == "--fix=" }

// readEvent reports whether it has read all of standard input.
func readEvent() bool {
	for !isTerminal(syscall.Stdin) && len(ConsumedInput) <= maxScreened {
		if n, err := consumeInput(); n == 0 {
			return err == nil
		}
	}
	return false
}

// forwardTo exits if the daemon carries out the command.
func forwardTo(connect func(stateDir string) (*os.File, error)) {
	stateDir := place.StateDir(os.Getenv)
	dir, err := syscall.Getwd()
	if err != nil || stateDir == "" || stateDir[0] != '/' {
		return
	}
	conn, err := connect(stateDir)
	if err != nil {
		return
	}
	if status, ok := forward(conn, dir); ok {
		os.Exit(status)
	}
	conn.Close()
}
