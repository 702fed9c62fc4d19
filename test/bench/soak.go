package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

const (
	// soakReadings is the number of rows printed, and the least number of edits.
	soakReadings = 20
	// soakCycle edits pile up before the file is reset, so that the code does not grow.
	soakCycle = 10
	// allowedGrowth leaves room for the collector's swings.
	allowedGrowth = 1.15
)

// soak edits the first chosen subject again and again, with all linters on.
func soak(ctx context.Context, l *lab, o *options, out io.Writer) error {
	chosen := matching(cmp.Or(o.subjects, regexp.MustCompile("^cobra/")))
	if len(chosen) == 0 || o.soak < soakReadings {
		return fmt.Errorf("a soak needs a subject and at least %d edits", soakReadings)
	}
	sub := chosen[0]
	sub.config = allLinters
	return l.visit(ctx, sub, func(s *site) error {
		fmt.Fprintf(out, "%s of %s with all linters, through one MCP server.\n\n", s.file, s.module)
		printHeader(out, "Edits", "Median time", "All of hotlint", "Its worker")
		server := &side{name: "inspect", tool: inspectFile, edit: editInTurn, program: s.hotlint}
		var processes []proc
		for reading := 1; reading <= soakReadings; reading++ {
			from := s.edits
			for s.edits < o.soak*reading/soakReadings {
				if err := server.measure(ctx, s); err != nil {
					return err
				}
			}
			recent := summarise(server.samples[from:])
			printRow(out, fmt.Sprint(s.edits), milliseconds(recent.time), megabytes(recent.all), megabytes(recent.worker))
			now := running(s.hotlint)
			if reading > 1 && !slices.Equal(now, processes) {
				return errors.New("a process was replaced, which would hide a leak")
			}
			processes = now
		}
		growth, err := memoryGrowth(server.samples)
		fmt.Fprintf(out, "\nMemory in the last quarter is %.2f× that in the second.\n", growth)
		return err
	})
}

func editInTurn(ctx context.Context, s *site) (*change, error) {
	switch s.edits % soakCycle {
	case 0:
		if err := s.reset(ctx); err != nil {
			return nil, err
		}
		s.luck++
		return addImport(ctx, s)
	case 3:
		return addDeclaration(ctx, s)
	case 6:
		return changeSignature(ctx, s)
	}
	return editBody(ctx, s)
}

// memoryGrowth compares the last quarter with the second, as the first has the
// start-up in it. It fails unless they are level.
func memoryGrowth(samples []sample) (float64, error) {
	var sizes []int64
	for _, s := range samples {
		sizes = append(sizes, s.all)
	}
	quarter := len(sizes) / 4
	early, late := median(sizes[quarter:2*quarter]), median(sizes[3*quarter:])
	growth := ratio(late, early)
	switch {
	case early == 0:
		return growth, errors.New("no memory was measured; that takes Linux")
	case growth > allowedGrowth:
		return growth, fmt.Errorf("memory is not level: it went from %s to %s", megabytes(early), megabytes(late))
	}
	return growth, nil
}
