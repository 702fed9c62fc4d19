package api

import "time"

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
