// Package write puts fixes on disk. It is the only code that changes a project's
// source files.
package write

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
)

// attempts is how often a file may turn out to have changed before it is left alone.
const attempts = 3

// Apply plans the request's fixes and writes them. A file that changes meanwhile
// is analysed again, a few times at most, and then its fixes are rejected.
func Apply(ctx context.Context, svc api.Service, req *fix.Request) (*fix.Outcome, error) {
	next := *req
	next.Frozen = make(map[string]string)
	maps.Copy(next.Frozen, req.Frozen)
	misses := make(map[string]int)
	for {
		outcome, err := fix.Plan(ctx, svc, &next)
		if err != nil {
			return nil, err
		}
		stale := &StaleError{Paths: outcome.Stale}
		if len(stale.Paths) == 0 {
			if err := Changes(ctx, outcome.Changes); err == nil {
				return outcome, nil
			} else if !errors.As(err, &stale) {
				return nil, err
			}
		}
		for _, path := range stale.Paths {
			if misses[path]++; misses[path] == attempts {
				next.Frozen[path] = fix.ChangedReason
			}
		}
	}
}

// StaleError names files that changed after their analysis.
type StaleError struct{ Paths []string }

func (e *StaleError) Error() string {
	return strings.Join(e.Paths, ", ") + " changed after the analysis; nothing was written"
}
