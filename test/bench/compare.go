package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"regexp"
	"slices"
	"time"

	"github.com/hotlint/hotlint/internal/api"
)

// compare runs the chosen trials and prints their table. A trial that fails
// costs only its own rows.
func compare(ctx context.Context, l *lab, o *options, out io.Writer) error {
	start := time.Now()
	results := table{rounds: o.rounds}
	var failures []error
	for _, t := range trials {
		t.kinds = slices.DeleteFunc(slices.Clone(t.kinds), func(k kind) bool { return !o.work.MatchString(k.name) })
		chosen := matching(cmp.Or(o.subjects, regexp.MustCompile(t.usual)))
		if len(t.kinds) == 0 || len(chosen) == 0 || ctx.Err() != nil {
			continue
		}
		if t.rival.install != nil {
			if err := t.rival.install(l, ctx); err != nil {
				results.skipped = append(results.skipped, fmt.Sprintf("No comparison with %s: %v", t.rival.name, err))
				continue
			}
		}
		groups := make([]group, len(t.kinds))
		for i, k := range t.kinds {
			groups[i] = group{kind: k, rival: t.rival.name, once: t.cold}
		}
		for _, sub := range chosen {
			err := l.visit(ctx, sub, func(s *site) error { return t.run(ctx, s, o.rounds, groups) })
			if err != nil && ctx.Err() == nil {
				err = fmt.Errorf("%s on %s: %w", t.kinds[0].name, sub.name, err)
				log.Print(err)
				failures = append(failures, err)
			}
		}
		results.groups = append(results.groups, groups...)
	}
	if len(results.groups)+len(results.skipped) == 0 {
		return errors.New("nothing matches -subjects and -work; -h lists the names")
	}
	results.print(out)
	log.Print("done in ", time.Since(start).Round(time.Second))
	return errors.Join(append(failures, ctx.Err())...)
}

// run adds the site's row to each kind's group.
func (t *trial) run(ctx context.Context, s *site, rounds int, groups []group) error {
	s.whole = t.whole
	if t.noDaemon {
		s.environ = append(s.environ, "HOTLINT_DAEMON=0")
	}
	var sides []*side
	for _, k := range t.kinds {
		sides = append(sides, &side{name: k.name, tool: k.tool, edit: t.edit, unsaved: k.unsaved, program: s.hotlint})
	}
	theirs := &side{name: t.rival.name, tool: t.rival.tool, edit: t.rival.edit, program: s.gopls, rival: true}
	sides = append(sides, theirs)

	warmUps, rounds := 1, rounds*max(t.repeats, 1)
	if t.cold {
		warmUps, rounds = 0, 1
	}
	for range warmUps + rounds {
		for _, side := range sides {
			idle := max(t.rival.delay, pollInterval)
			if side.rival && t.edit != nil && !t.noDaemon {
				idle = max(idle, api.LongPause+2*pollInterval) // until hotlint has confirmed its last answer
			}
			s.settle(ctx, idle)
			if err := side.measure(ctx, s); err != nil {
				return err
			}
		}
	}
	for i := range groups {
		r := row{s.name, summarise(sides[i].samples[warmUps:]), summarise(theirs.samples[warmUps:])}
		log.Printf("%s on %s: %s against %s", groups[i].name, s.name, milliseconds(r.ours.time), milliseconds(r.theirs.time))
		groups[i].rows = append(groups[i].rows, r)
	}
	return nil
}
