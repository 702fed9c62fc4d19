package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/report"
)

type fixFlags struct {
	inspection   *inspectionFlags
	output       *outputFlags
	unsafe, diff bool
}

// writes says whether the changes go to disk, and not to stdout.
func (f *fixFlags) writes() bool { return !f.diff && f.inspection.stdinPath == "" }

func (a *app) fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "fix [PATH...]",
		Short:      "Apply safe fixes and report what remains",
		SuggestFor: []string{"format"},
		Long: "Apply the fixes that keep behaviour and still compile, and report what remains.\n\n" + pathsHelp + `

With --diff or --stdin-path nothing is written: stdout gets the patch or the
fixed text, and stderr the report.

Exit status: 0 clean, 1 findings remain or --diff shows a change, 2 the run could
not do what was asked.`,
		Example: `  hotlint fix
  hotlint fix --unsafe --diff store
  hotlint fix --stdin-path store/db.go < draft.go`,
	}
	f := &fixFlags{inspection: addInspectionFlags(cmd), output: addOutputFlags(cmd)}
	cmd.Flags().BoolVar(&f.unsafe, "unsafe", false, "also apply fixes that may change behaviour")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print the changes as a patch and write nothing")
	cmd.RunE = a.withService(func(ctx context.Context, service api.Service, args []string) error {
		if format := f.output.format.value; !f.writes() && format != formatText && format != formatJSON {
			return fmt.Errorf("--format %s has no place for a patch or for fixed text; use text or json", format)
		}
		req, err := f.inspection.request(a.env, args)
		if err != nil {
			return err
		}
		run := fix.Plan
		if f.writes() {
			run = write.Apply
		}
		progress := startProgress(a.env)
		outcome, err := run(ctx, service, &fix.Request{Inspect: *req, Unsafe: f.unsafe, Progress: progress.update})
		progress.stop()
		if err != nil {
			return err
		}
		a.status = f.inspection.exitStatus(outcome.Remaining)
		if f.diff && len(outcome.Changes) > 0 {
			a.status = max(a.status, ExitFindings)
		}
		return a.writeOutcome(f, req, outcome)
	})
	return cmd
}

func (a *app) writeOutcome(f *fixFlags, req *api.InspectRequest, outcome *fix.Outcome) error {
	fixed := report.NewFix(outcome, a.env.Dir)
	for path, original := range req.Query.Overlay.Files {
		fixed.SourceCode = new(report.FixedText(outcome, path, original))
	}
	text := f.output.newText(a.env, a.env.Stderr, a.env.StderrTerminal)
	stdout := f.output.newText(a.env, a.env.Stdout, a.env.Terminal)
	switch format := f.output.format.value; {
	case format == formatJSON:
		return writeJSON(a.env, fixed)
	case format != formatText:
		text.changes(fixed, true)
		return cmp.Or(text.Flush(), f.output.writeForCI(a.env, outcome.Remaining))
	case f.diff:
		stdout.patch(fixed.Changed)
	case fixed.SourceCode != nil:
		fmt.Fprint(stdout, *fixed.SourceCode)
	default:
		text = stdout
	}
	if err := stdout.Flush(); err != nil {
		return err
	}
	text.changes(fixed, !f.diff)
	text.result(outcome.Remaining)
	if fixed.MoreUnsafe > 0 {
		text.line(plain, fmt.Sprintf("--unsafe would try to fix %d more", fixed.MoreUnsafe))
	}
	return text.Flush()
}
