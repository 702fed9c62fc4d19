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
	unsaved bool
	program string // whose processes' memory counts
	rival   bool   // its command's own peak counts too

	ask     asker
	samples []sample
}

type sample struct {
	time time.Duration
	memory
}

// measure makes the side's edit, times its answer, and checks that.
func (d *side) measure(ctx context.Context, s *site) (err error) {
	if d.ask == nil {
		if d.ask, err = d.tool(ctx, s); err != nil {
			return err
		}
	}
	if d.edit != nil {
		if s.latest, err = d.edit(ctx, s); err != nil {
			return err
		}
		s.edits++
	}
	c := cmp.Or(s.latest, &change{})
	peaks := watchMemory(d.program)
	if d.edit != nil && !d.unsaved {
		err = c.save()
	}
	start := time.Now()
	a, askErr := d.ask(ctx, c)
	measured := sample{time.Since(start), peaks()}
	if err := errors.Join(err, askErr); err != nil {
		return err
	}
	if !strings.Contains(a.text, c.proof) {
		return fmt.Errorf("%s missed what was planted: its answer lacks %q:\n%.2000s", d.name, c.proof, a.text)
	}
	// A child starts with its parent's peak, so a lower one cannot be seen.
	if d.rival && a.maxRSS > procBytes("self/status", "VmHWM") {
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
