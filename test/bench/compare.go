package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hotlint/hotlint/internal/api"
)

// compare runs the chosen trials and prints their table. A trial that fails
// costs only its own rows.
func compare(ctx context.Context, l *lab, o *options, out io.Writer) error {
	start := time.Now()
	results := table{rounds: o.rounds, seed: o.seed}
	var failures []error
	var own []subject
	if o.checkout.dir != "" {
		sub, err := o.checkout.subject(l)
		if err != nil {
			return err
		}
		own = append(own, sub)
	}
	for _, t := range trials {
		draws := lottery{seed: o.seed, trial: t.kinds[0].name}
		if t.within != nil {
			draws.within = t.within(&o.checkout)
		} else if t.places == 0 {
			draws.within = o.checkout.editIn
		}
		t.kinds = slices.DeleteFunc(slices.Clone(t.kinds), func(k kind) bool {
			return o.work == nil && t.onRequest || o.work != nil && !o.work.MatchString(k.name)
		})
		chosen := own
		if own == nil {
			chosen = matching(cmp.Or(o.subjects, regexp.MustCompile(t.usual)))
		}
		if len(t.kinds) == 0 || len(chosen) == 0 || ctx.Err() != nil || t.fits != nil && !t.fits(&o.checkout) {
			continue
		}
		if t.rival.install != nil {
			version, err := t.rival.install(l, ctx)
			if err != nil {
				results.skipped = append(results.skipped, fmt.Sprintf("No comparison with %s: %v", t.rival.name, err))
				continue
			}
			t.rival.name = strings.TrimSpace(t.rival.name + " " + version)
		}
		groups := make([]group, len(t.kinds))
		for i, k := range t.kinds {
			groups[i] = group{kind: k, rival: t.rival.name, once: t.cold}
		}
		for _, sub := range chosen {
			err := l.visit(ctx, sub, func(s *site) error { return t.run(ctx, s, o, draws, groups) })
			if err != nil && ctx.Err() == nil {
				err = fmt.Errorf("%s on %s: %w", t.kinds[0].name, sub.name, err)
				log.Print(err)
				failures = append(failures, err)
			}
		}
		results.groups = append(results.groups, groups...)
	}
	if len(results.groups)+len(results.skipped) == 0 {
		return errors.New("nothing matches -subjects and -work; -h lists the names, and the flags that some work needs")
	}
	results.print(out)
	log.Print("done in ", time.Since(start).Round(time.Second))
	return errors.Join(append(failures, ctx.Err())...)
}

// run adds the site's rows to each kind's group.
func (t *trial) run(ctx context.Context, s *site, o *options, draws lottery, groups []group) (err error) {
	s.whole, s.goModIn = t.whole, o.checkout.goModIn
	if t.noDaemon {
		s.stopUsingDaemon()
	}
	var ours []*side
	for _, k := range t.kinds {
		ours = append(ours, &side{name: k.name, tool: k.tool, edit: t.edit, prime: k.prime, unsaved: k.unsaved, program: s.hotlint})
	}
	theirs := &side{name: t.rival.name, tool: t.rival.tool, edit: t.rival.edit, program: s.gopls, rival: true}
	var places []place
	if t.places > 0 || s.function == "" {
		if places, err = s.draw(ctx, draws); err != nil {
			return err
		}
		s.moveTo(places[max(0, slices.IndexFunc(places, func(p place) bool { return !p.silenced }))])
	}
	if t.places > 0 {
		theirs.edit = t.edit
		if places, err = editPlaces(ctx, s, places, int(math.Ceil(t.places*float64(o.edits))), ours, theirs); err != nil {
			return err
		}
		for i := range groups {
			for at, p := range places {
				groups[i].add(row{s.name, ours[i].samples[at], theirs.samples[at]}, ", at "+p.String())
			}
		}
		return nil
	}
	if err := t.takeTurns(ctx, s, o.rounds, append(ours, theirs)); err != nil {
		return err
	}
	for i := range groups {
		groups[i].add(row{s.name, summarise(ours[i].samples), summarise(theirs.samples)}, "")
		if groups[i].compared {
			err = errors.Join(err, sameFindings(ours[i].said, theirs.said))
		}
	}
	return err
}

func (g *group) add(r row, where string) {
	log.Printf("%s on %s: %s against %s%s", g.name, r.subject, milliseconds(r.ours.time), milliseconds(r.theirs.time), where)
	g.rows = append(g.rows, r)
}

// takeTurns leaves each side with a sample for each round but the warm-up.
func (t *trial) takeTurns(ctx context.Context, s *site, rounds int, sides []*side) error {
	warmUps, rounds := 1, rounds*max(t.repeats, 1)
	if t.cold {
		warmUps, rounds = 0, 1
	}
	for round := range warmUps + rounds {
		if round == warmUps {
			time.Sleep(t.rest)
		}
		for _, side := range sides {
			idle := max(t.rival.delay, pollInterval)
			if side.rival && !t.noDaemon && s.latest != nil && s.latest.before != s.latest.after {
				idle = max(idle, api.LongPause+2*pollInterval) // until hotlint has confirmed its last answer
			}
			s.settle(ctx, idle)
			if err := side.measure(ctx, s); err != nil {
				return err
			}
		}
	}
	for _, side := range sides {
		side.samples = side.samples[warmUps:]
	}
	return nil
}
