package api

// Correction says that a worker has replaced an answer which it had put together
// from earlier ones, because analysing the whole package gave another.
type Correction struct {
	Dir       string   // the package's
	Analyzers []string // those whose answers differed
}
