package dropin

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	stockreport "github.com/golangci/golangci-lint/v2/pkg/report"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/source"
)

// run is one `run` command.
type run struct {
	*invocation
	// log also enters warnings and errors in the report, which JSON output has and
	// the exit status follows. The invocation's takes what golangci-lint would not say.
	log     logutils.Log
	report  stockreport.Data
	enabled map[string]*linter.Config
	targets []target
}

func (in *invocation) run(ctx context.Context) (int, error) {
	r := &run{invocation: in}
	r.log = stockreport.NewLogWrapper(in.log, &r.report)
	req, err := r.prepare(ctx)
	if err != nil {
		return 0, err
	}
	if timeout := r.cfg.Run.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	result, err := r.inspect(ctx, req)
	if err != nil {
		return 0, err
	}
	if err := r.account(result); err != nil {
		return 0, err
	}
	if err := r.warnUnused(result.Unfiltered); err != nil {
		return 0, err
	}
	issues, err := r.process(r.issuesOf(result.Findings))
	if err != nil {
		return 0, err
	}
	if err := r.print(issues); err != nil {
		return 0, err
	}
	return r.status(len(issues)), nil
}

// prepare loads the config, and returns what it and the command line ask for.
func (r *run) prepare(ctx context.Context) (req *api.InspectRequest, err error) {
	if err := r.loadConfig(ctx, r.log); err != nil {
		return nil, err
	}
	// A patch may be one of the caller's descriptors, as from <(git diff).
	if r.Env.Forwarded && (r.cfg.Issues.NeedFix || len(r.outputFiles()) > 0 || r.flag("new-from-patch") != "") {
		return nil, errDeclined
	}
	if err := r.confineOutput(); err != nil {
		return nil, err
	}
	for _, flag := range []string{"cpu-profile-path", "mem-profile-path", "trace-path"} {
		if r.flag(flag) != "" {
			r.invocation.log.Warnf("--%s is ignored: the analysis runs in other processes", flag)
		}
	}
	req = &api.InspectRequest{Options: r.options}
	if req.Query.Selection, err = r.chooseLinters(); err != nil {
		return nil, err
	}
	if err := r.chooseLines(&req.Query); err != nil {
		return nil, err
	}
	req.Query.Unfiltered = r.cfg.Linters.Exclusions.WarnUnused
	if r.targets, err = r.findTargets(); err != nil {
		return nil, err
	}
	aim(req, r.targets)
	return req, nil
}

// chooseLines passes on the flags for new findings. Without any, the config's keys apply.
func (r *run) chooseLines(query *api.Query) (err error) {
	patch := r.Env.Getenv("GOLANGCI_DIFF_PROCESSOR_PATCH")
	if patch == "" && !slices.ContainsFunc([]string{"new", "new-from-rev", "new-from-merge-base", "new-from-patch", "whole-files"}, r.flags.Changed) {
		return nil
	}
	keys := r.cfg.Issues
	lines := api.NewLines{Unstaged: keys.Diff, WholeFiles: keys.WholeFiles, Revision: keys.DiffFromRevision, MergeBase: keys.DiffFromMergeBase}
	switch path := r.flag("new-from-patch"); {
	case path != "":
		if lines.Patch, err = os.ReadFile(path); err != nil {
			return fmt.Errorf("--new-from-patch: %w", err)
		}
		lines.Patch, lines.PatchDir = source.Normalize(lines.Patch), r.Env.Dir
	case keys.DiffPatchFilePath != "":
		lines.PatchFile = keys.DiffPatchFilePath
	case patch != "":
		lines.Patch, lines.PatchDir = source.Normalize([]byte(patch)), r.Env.Dir
	}
	query.IgnoreNew, query.New = true, lines
	return nil
}

// inspect returns the findings, less those that it was asked to fix.
func (r *run) inspect(ctx context.Context, req *api.InspectRequest) (*api.Result, error) {
	if !r.cfg.Issues.NeedFix {
		req.Last = true
		return r.service.Inspect(ctx, req, nil)
	}
	outcome, err := write.Apply(ctx, r.service, &fix.Request{Inspect: *req, Unsafe: true})
	if err != nil {
		return nil, err
	}
	for _, rejected := range outcome.Rejected {
		r.invocation.log.Warnf("Not fixed: %s: %s", report.Line(&rejected.Finding, r.Env.Dir), report.Shorten(r.Env.Dir, rejected.Reason))
	}
	return outcome.Remaining, nil
}

func (r *run) status(issues int) int {
	switch {
	case issues > 0 && r.cfg.Run.ExitCodeIfIssuesFound != exitcodes.Success:
		return r.cfg.Run.ExitCodeIfIssuesFound & 0xff // as the system would, and so never env.Declined
	case len(r.report.Warnings) > 0 && r.Env.Getenv("FAIL_ON_WARNINGS") == "1":
		return exitcodes.WarningInTest
	case r.report.Error != "":
		return exitcodes.ErrorWasLogged
	}
	return exitcodes.Success
}
