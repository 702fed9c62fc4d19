package dropin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
)

// account tells of all that was asked for and not analysed. It returns an error
// where golangci-lint would print no findings, and logs one where it would go on.
func (r *run) account(result *api.Result) error {
	page, remarks := report.Page(result, r.Env.Dir, nil), r.invocation.log
	for _, notice := range page.Notices {
		remarks.Warnf("%s", notice)
	}
	var failures []string
	for i, skip := range result.Skipped {
		switch sentence := page.Skipped[i].String(); {
		case slices.Contains(result.Unchecked, skip.Path) && (!env.Exists(skip.Path) || slices.Contains(result.Empty, skip.Path)):
		case skip.Kind.Fails():
			failures = append(failures, sentence)
		case skip.Kind == api.Excluded && !slices.Contains(result.Unchecked, skip.Path):
			remarks.Infof("%s", sentence) // a pattern does not ask for the files of other builds
		default:
			remarks.Warnf("%s", sentence)
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return r.accountForTargets(result)
}

func (r *run) accountForTargets(result *api.Result) error {
	var unmatched []string
	for _, t := range r.targets {
		switch name := env.Relative(r.Env.Dir, t.path); {
		case !slices.Contains(result.Unchecked, t.path):
		case !env.Exists(t.path):
			r.log.Errorf("cannot find package or file %s", t.path)
		case t.recursive:
			unmatched = append(unmatched, name)
		case slices.Contains(result.Empty, t.path):
			return fmt.Errorf("%s: %w", name, exitcodes.ErrNoGoFiles)
		default:
			r.log.Errorf("%s: the build leaves out all its Go files", report.NothingChecked(name))
		}
	}
	if len(unmatched) == len(r.targets) {
		return fmt.Errorf("%s: %w", strings.Join(unmatched, ", "), exitcodes.ErrNoGoFiles)
	}
	for _, name := range unmatched {
		r.invocation.log.Warnf("%s: it has no packages in this build", report.NothingChecked(name))
	}
	return nil
}
