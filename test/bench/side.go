package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A side is one tool in a trial, with its samples so far.
type side struct {
	name    string
	tool    tool
	edit    edit // nil keeps the site's latest change
	prime   primer
	unsaved bool
	program string // whose processes' memory counts
	rival   bool   // its command's own peak counts too

	ask     asker
	samples []sample
	said    string // its last timed answer
}

type sample struct {
	time time.Duration
	memory
}

// errMissed is for an answer that lacks the planted finding, although the code compiles.
var errMissed = errors.New("missed what was planted")

func (d *side) start(ctx context.Context, s *site) (err error) {
	if d.ask == nil {
		d.ask, err = d.tool(ctx, s)
	}
	return err
}

// look tells the side of a saved change, and neither times nor checks its answer.
func (d *side) look(ctx context.Context, s *site, c *change) error {
	if err := d.start(ctx, s); err != nil {
		return err
	}
	_, err := d.ask(ctx, c)
	return err
}

// measure makes the side's edit, times its answer, and checks that.
func (d *side) measure(ctx context.Context, s *site) (err error) {
	if err := d.start(ctx, s); err != nil {
		return err
	}
	if d.edit != nil {
		if s.latest, err = d.edit(ctx, s); err != nil {
			return err
		}
		s.edits++
	}
	c := cmp.Or(s.latest, &change{})
	var peaks func() memory
	if s.noDaemon {
		peaks = watchDescendants()
	} else {
		peaks = watchMemory(d.program)
	}
	if d.edit != nil && !d.unsaved {
		err = c.save()
	}
	start := time.Now()
	a, askErr := d.ask(ctx, c)
	measured := sample{time.Since(start), peaks()}
	if err := errors.Join(err, askErr); err != nil {
		return err
	}
	if d.said = a.text; !strings.Contains(a.text, c.proof) {
		fault := errMissed
		if a.hasCompileError() {
			fault = errors.New("found a compile error")
		}
		return fmt.Errorf("%s %w: its answer lacks %q:\n%.2000s", d.name, fault, c.proof, a.text)
	}
	// A child starts with its parent's peak, so a lower one cannot be seen.
	if (d.rival || s.noDaemon) && a.maxRSS > procBytes("self/status", "VmHWM") {
		measured.all = max(measured.all, a.maxRSS)
	}
	d.samples = append(d.samples, measured)
	return nil
}

// summarise returns the median time and the highest memory.
func summarise(samples []sample) (summary sample) {
	var times []time.Duration
	for _, s := range samples {
		times = append(times, s.time)
		summary.all, summary.worker = max(summary.all, s.all), max(summary.worker, s.worker)
	}
	summary.time = median(times)
	return summary
}

func median[T ~int64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
