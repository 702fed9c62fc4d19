package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/hook"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/runtime/daemon"
	"github.com/hotlint/hotlint/internal/setup"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the daemon, its workers, the agents that are set up, and where the log is",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := a.env.Stdout
			daemons, err := daemon.List(cmd.Context(), a.env.Environ)
			if refused, ok := errors.AsType[*fs.PathError](err); ok && refused.Op == "connect" && errors.Is(refused, fs.ErrPermission) {
				fmt.Fprintln(out, "no daemon may be reached from here, as in a sandbox; commands work without one")
				err = nil
			} else if len(daemons) == 0 && err == nil {
				fmt.Fprintln(out, "no daemon is running")
			}
			for _, d := range daemons {
				fmt.Fprintf(out, "daemon %d: up %s, workers may use %d MB\n", d.PID, since(d.Started), d.Memory>>20)
				fmt.Fprintf(out, "  socket  %s\n", d.Socket)
				for i := range d.Workers {
					writeWorker(out, &d.Workers[i])
				}
			}
			a.writeAgents()
			fmt.Fprintf(out, "state: %s\nlog: %s\n", daemon.StateDir(a.env.Environ), daemon.LogPath(a.env.Environ))
			return err
		},
	}
}

func (a *app) writeAgents() {
	for _, agent := range setup.Agents {
		var scopes []string
		if registered, _ := agent.Registered(a.env, false); registered {
			scopes = append(scopes, "for this project")
		}
		if registered, _ := agent.Registered(a.env, true); registered {
			scopes = append(scopes, "for you")
		}
		activity := "no event yet"
		last, active := hook.LastEvent(daemon.StateDir(a.env.Environ), agent.Name)
		if active {
			activity = "last event " + since(last) + " ago"
		} else if agent.ServerOnly {
			activity = "MCP server only"
		}
		if len(scopes) > 0 {
			fmt.Fprintf(a.env.Stdout, "agent %s: set up %s; %s\n", agent.Name, strings.Join(scopes, " and "), activity)
		} else if active { // through a plugin, or in another project
			fmt.Fprintf(a.env.Stdout, "agent %s: %s\n", agent.Name, activity)
		}
	}
}

func writeWorker(out io.Writer, w *runtime.WorkerStatus) {
	activity := "idle for " + since(w.LastUsed)
	if w.Calls > 0 {
		activity = "busy"
	}
	fmt.Fprintf(out, "worker %d: %d MB, %s, %s\n", w.PID, w.Memory>>20, activity, report.Count(w.Corrections, "correction"))
	var timings []string
	for _, took := range w.Timings {
		timings = append(timings, fmt.Sprintf("%d ms", took.Milliseconds()))
	}
	for _, row := range [][2]string{
		{"module", w.Spec.Dir},
		{"config", cmp.Or(w.Spec.Config, "the defaults")},
		{"tags", strings.Join(slices.Concat(w.Spec.BuildTags, w.Spec.ChosenTags), ",")},
		{"port", w.Port},
		{"checks", strings.Join(timings, ", ")},
	} {
		if row[1] != "" {
			fmt.Fprintf(out, "  %-7s %s\n", row[0], row[1])
		}
	}
}

func since(t time.Time) string { return time.Since(t).Round(time.Second).String() }
