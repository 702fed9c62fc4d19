package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"slices"
	"time"

	"github.com/hotlint/hotlint/internal/api"
)

// allowedMisses is how many places in a row a config may exempt.
const allowedMisses = 8

// editPlaces times one edit at each of the first n places, for each side, and
// returns those places. Every edit starts from the original text.
func editPlaces(ctx context.Context, s *site, places []place, n int, ours []*side, theirs *side) ([]place, error) {
	places, err := timeRival(ctx, s, places, n, theirs)
	if err != nil {
		return nil, err
	}
	for _, side := range ours {
		for _, p := range places {
			s.moveTo(p)
			if err := s.reset(ctx); err != nil {
				return nil, err
			}
			if err := side.prime(ctx, s, side); err != nil {
				return nil, fmt.Errorf("%s: %w", p, err)
			}
			if err := side.measure(ctx, s); err != nil {
				return nil, fmt.Errorf("%s: %w", p, err)
			}
		}
	}
	return places, nil
}

// timeRival goes first, so that no daemon runs beside it, and so that it is not
// hotlint which says where the config or a //nolint hides the planted finding.
// Such a place gives way to the next.
func timeRival(ctx context.Context, s *site, places []place, n int, theirs *side) (kept []place, err error) {
	var warm []string
	for i, misses := 0, 0; i < len(places) && len(kept) < n; i++ {
		s.moveTo(places[i])
		if err := s.reset(ctx); err != nil {
			return nil, err
		}
		if !slices.Contains(warm, s.packageDir()) && (!s.whole || i == 0) {
			for _, p := range places[i:min(i+n-len(kept), len(places))] {
				s.alsoLookAt = append(s.alsoLookAt, "./"+path.Dir(p.file))
			}
			if err := theirs.look(ctx, s, &change{}); err != nil {
				return nil, err
			}
			warm, s.alsoLookAt = append(warm, s.alsoLookAt...), nil
		}
		switch err = theirs.measure(ctx, s); {
		case err == nil:
			kept, misses = append(kept, places[i]), 0
		case errors.Is(err, errMissed) && misses < allowedMisses:
			log.Printf("leaving out %s, where %s does not report the planted finding", places[i], theirs.name)
			misses++
		default:
			return nil, fmt.Errorf("%s: %w", places[i], err)
		}
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("%s reports the planted finding nowhere; the config must enable govet or staticcheck", theirs.name)
	}
	return kept, nil
}

// A primer brings a side to the state in which an edit finds it. It is not timed.
type primer func(context.Context, *site, *side) error

// languageServerLag is longer than the server waits before it looks beyond an edited file.
const languageServerLag = 200 * time.Millisecond

// atWork makes the edit not the first in its package. It adds a comment, which
// changes no fact, so all that the edit itself brings about is timed.
func atWork(ctx context.Context, s *site, d *side) error {
	text, err := os.ReadFile(s.path())
	if err != nil {
		return err
	}
	c := &change{path: s.path(), before: string(text), after: fmt.Sprintf("%s\n// This is comment %d.\n", text, serial())}
	if err := c.save(); err != nil {
		return err
	}
	idle := pollInterval
	if d.unsaved {
		idle = languageServerLag
	}
	defer s.settle(ctx, idle)
	return d.look(ctx, s, c)
}

// cached puts the original text in the disk cache.
func cached(ctx context.Context, s *site, d *side) error { return d.look(ctx, s, &change{}) }

// justStarted gives the side a new daemon, which has answered once from the disk cache.
func justStarted(ctx context.Context, s *site, d *side) error {
	if err := cached(ctx, s, d); err != nil {
		return err
	}
	if err := s.command(ctx, s.hotlint, "stop").Run(); err != nil {
		return err
	}
	defer s.settle(ctx, api.LongPause+2*pollInterval)
	return cached(ctx, s, d)
}
