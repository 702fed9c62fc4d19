package api

import (
	"context"
	"iter"
)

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
