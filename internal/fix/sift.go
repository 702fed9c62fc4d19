package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// lanes holds queues of groups of candidates that are yet to be judged. Each
// inspection takes the first group of every lane. A lane is named after the one
// file in which its candidates can cause an error.
type lanes map[string][][]*candidate

// anywhere names the lane that answers for every fault, and so runs alone.
const anywhere = ""

// settle returns the part of a batch that adds no fault, with the full
// inspection of it, and refuses the rest. The verdict is nil if nothing is left.
func (s *session) settle(ctx context.Context, batch []*candidate) ([]*candidate, *verdict, error) {
	drafts, err := s.drafts(ctx, batch)
	if err != nil {
		return nil, nil, err
	}
	// For one file's bodies, one inspection usually does it all. Elsewhere a
	// fault is likelier, and looking for it first saves running the linters twice.
	compile := s.compileCheck(drafts)
	first := cmp.Or(s.soleCheck(compile, drafts), compile)
	v, err := s.judge(ctx, first, batch)
	if err != nil {
		return nil, nil, err
	}
	if first.baseline != nil && len(blockingErrors(first.baseline)) > 0 {
		if kept, err := s.verifiable(ctx, batch, v.drafts); err != nil || len(kept) == 0 {
			return nil, nil, err
		} else if len(kept) < len(batch) {
			return s.settle(ctx, kept)
		}
	}
	checks := []*check{s.fullCheck()}
	switch {
	case len(v.faults) == 0 && first != compile:
		return batch, v, nil
	case len(v.faults) > 0:
		if batch, err = s.sift(ctx, compile, batch, v); err != nil {
			return nil, nil, err
		}
		checks = []*check{compile, s.fullCheck()} // a compile error keeps vet from its whole package
	}

	// One lane's error can hide another's, so the survivors may still be at fault.
	for retried := false; len(batch) > 0; retried = true {
		if v, err = s.judgeInTurn(ctx, checks, batch); err != nil || len(v.faults) == 0 {
			return batch, v, err
		}
		if retried {
			for _, c := range batch {
				s.refuse(c, v.faults[0].reason)
			}
			break
		}
		if batch, err = s.search(ctx, compile, nil, lanes{anywhere: s.narrow(batch, v, v.faults)}); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, nil
}

// sift drops the offenders from a batch that got a bad verdict: first among the
// fixes that other files can feel, then among the rest, all files at once.
func (s *session) sift(ctx context.Context, chk *check, batch []*candidate, v *verdict) ([]*candidate, error) {
	if len(batch) == 1 {
		s.refuse(batch[0], v.faults[0].reason)
		return nil, nil
	}
	groups := make(map[string][]*candidate)
	culprits := v.culprits()
	for _, c := range batch {
		if reason, known := culprits[c]; known {
			s.refuse(c, reason)
			continue
		}
		lane := anywhere
		if c.reach < gofile.Package && len(c.parts) == 1 {
			for path := range c.parts {
				lane = path
			}
		}
		groups[lane] = append(groups[lane], c)
	}
	near := lanes{}
	for lane, group := range groups {
		near[lane] = v.divide(group, v.faults)
	}
	far := lanes{anywhere: near[anywhere]}
	delete(near, anywhere)
	kept, err := s.search(ctx, chk, nil, far)
	if err != nil {
		return nil, err
	}
	return s.search(ctx, chk, kept, near)
}

// culprits gives the reasons against the candidates that need no search: each is
// alone on the lines of a pinned fault.
func (v *verdict) culprits() map[*candidate]string {
	reasons := make(map[*candidate]string)
	for path, faults := range v.pinned {
		for _, run := range v.drafts[path].suspects(faults) {
			if len(run.candidates) == 1 {
				reasons[run.candidates[0]] = run.fault.reason
			}
		}
	}
	return reasons
}

// search adds to kept the queued candidates that add no fault.
func (s *session) search(ctx context.Context, chk *check, kept []*candidate, queues lanes) ([]*candidate, error) {
	maps.DeleteFunc(queues, func(_ string, queue [][]*candidate) bool { return len(queue) == 0 })
	for len(queues) > 0 {
		names := slices.Sorted(maps.Keys(queues))
		trial := slices.Clone(kept)
		for _, lane := range names {
			trial = append(trial, queues[lane][0]...)
		}
		v, err := s.judge(ctx, chk, trial)
		if err != nil {
			return nil, err
		}
		faults := map[string][]fault{anywhere: v.faults}
		stray := false
		for _, f := range v.faults {
			faults[f.path] = append(faults[f.path], f)
			stray = stray || queues[f.path] == nil
		}
		if stray && queues[anywhere] == nil {
			var all [][]*candidate
			for _, lane := range names {
				all = append(all, queues[lane]...)
			}
			queues = lanes{anywhere: all}
			continue
		}
		for _, lane := range names {
			group, rest := queues[lane][0], queues[lane][1:]
			if len(faults[lane]) == 0 {
				kept = append(kept, group...)
			} else {
				rest = slices.Concat(s.narrow(group, v, faults[lane]), rest)
			}
			if queues[lane] = rest; len(rest) == 0 {
				delete(queues, lane)
			}
		}
	}
	return kept, nil
}

// narrow splits a group that is at fault, or refuses it if it is one candidate.
func (s *session) narrow(group []*candidate, v *verdict, faults []fault) [][]*candidate {
	if len(group) == 1 {
		s.refuse(group[0], faults[0].reason)
		return nil
	}
	if parts := v.divide(group, faults); len(parts) > 1 {
		return parts
	}
	return [][]*candidate{group[:len(group)/2], group[len(group)/2:]}
}

// divide puts each candidate that edits a faulty line in a group of its own,
// after one group of all the others.
func (v *verdict) divide(group []*candidate, faults []fault) [][]*candidate {
	suspect := make(map[*candidate]bool)
	for path, d := range v.drafts {
		if slices.ContainsFunc(faults, func(f fault) bool { return f.path == path }) &&
			slices.ContainsFunc(group, func(c *candidate) bool { return len(c.parts[path].Edits) > 0 }) {
			for _, run := range d.suspects(faults) {
				for _, c := range run.candidates {
					suspect[c] = true
				}
			}
		}
	}
	parts := [][]*candidate{nil}
	for _, c := range group {
		if suspect[c] {
			parts = append(parts, []*candidate{c})
		} else {
			parts[0] = append(parts[0], c)
		}
	}
	if parts[0] == nil {
		return parts[1:]
	}
	return parts
}
