package runtime

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

// NextCorrection hands out a package's correction when a file "NAME.wrong" appears.
func (p *puppet) NextCorrection(ctx context.Context) (*api.Correction, error) {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if names, _ := filepath.Glob("*.wrong"); len(names) > 0 {
			return &api.Correction{Dir: names[0][:len(names[0])-len(".wrong")]}, os.Remove(names[0])
		}
	}
	return nil, ctx.Err()
}

func TestNoCorrectionIsLostBetweenWaits(t *testing.T) {
	dir := newModule(t)
	r := newRuntime(t, 1<<30, time.Hour)
	inspect(t, r, request(dir, ""))
	used, made := r.Workers()[0].LastUsed, 0
	correct := func(names ...string) {
		for _, name := range names {
			testenv.WriteFile(t, filepath.Join(dir, name+".wrong"), "")
			made++
			testenv.Await(t, "the correction of "+name, func() bool {
				news, _ := r.pool.corrections.since(api.CorrectionCursor{})
				return news.Next.Count == made
			})
		}
	}
	await := func(after api.CorrectionCursor, want ...string) api.CorrectionCursor {
		t.Helper()
		news, err := r.AwaitCorrections(t.Context(), &after)
		testenv.Check(t, err)
		if !slices.Equal(news.Dirs, want) {
			t.Errorf("after %+v come %q, want %q", after, news.Dirs, want)
		}
		return news.Next
	}

	correct("a", "b")
	cursor := await(api.CorrectionCursor{}, "a", "b")
	correct("c", "a", "c")
	cursor = await(cursor, "a", "c")
	await(api.CorrectionCursor{Runtime: "an earlier one", Count: 99}, "a", "b", "c")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if news, err := r.AwaitCorrections(ctx, &cursor); !errors.Is(err, context.Canceled) {
		t.Errorf("with nothing new, got %+v and %v", news, err)
	}
	if w := r.Workers()[0]; w.Corrections != made || w.Calls != 0 || !w.LastUsed.Equal(used) {
		t.Errorf("after %d corrections and no call since %v, the worker is %+v", made, used, w)
	}
}
