package api

import (
	"context"
	"iter"
	"time"
)

// LongPause is how long a worker waits after a request before it confirms its
// answers. That is longer than the gaps between the checks of one fix or one hook
// event, and between keystrokes.
const LongPause = time.Second

// Correction says that a worker has replaced an answer which it had put together
// from earlier ones, because analysing the whole package gave another.
type Correction struct {
	Dir       string   // the package's
	Analyzers []string // those whose answers differed
}

// CorrectionCursor says which corrections a caller has had. Its zero value
// stands for none, and so does the cursor of another runtime.
type CorrectionCursor struct {
	Runtime string // unique to one life of a runtime
	Count   int    // of the corrections that it had made
}

// Corrections is the answer to Service.AwaitCorrections.
type Corrections struct {
	Dirs []string // of the corrected packages; sorted, and never empty
	Next CorrectionCursor
}

// CorrectedDirs yields the directory of each package that a service has corrected
// or goes on to correct, until ctx ends.
func CorrectedDirs(ctx context.Context, service Service) iter.Seq[string] {
	return func(yield func(string) bool) {
		for after := new(CorrectionCursor); ; {
			news, err := service.AwaitCorrections(ctx, after)
			if err != nil {
				return
			}
			for _, dir := range news.Dirs {
				if !yield(dir) {
					return
				}
			}
			after = &news.Next
		}
	}
}
