// Package fix chooses, merges and verifies the fixes that findings offer. It
// works on plain data through an [api.Service] and writes nothing; package write
// puts its changes on disk.
//
// Fixing goes in rounds. Each takes the fixes that do not overlap, tidies the
// lines that they touch, repairs the imports, and inspects the result as an
// overlay. That one call tells whether the code still compiles and what is left
// to fix. A round that adds a compile error or a vet finding is searched for the
// offenders.
package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// Request says what to fix.
type Request struct {
	// Inspect names the findings, and with them the only files that may change.
	// A file in its overlay is fixed as the overlay has it. Its Budget is ignored:
	// use the context.
	Inspect api.InspectRequest
	// Named, unless nil, are the paths that the user gave, where Inspect has others.
	// They decide whether a file that git ignores may change.
	Named []string
	// Unsafe also applies fixes that may change behaviour.
	Unsafe bool
	// Select, unless nil, picks the findings to fix, formatters' findings included.
	// It sees each round's findings, whose lines move from round to round.
	Select func(*api.Finding) bool
	// KeepImports stops goimports from adding or removing an import. Those that a
	// fix itself needs or orphans are still repaired.
	KeepImports bool
	// Frozen maps files that must not change to the reason given for their fixes.
	Frozen map[string]string
	// Progress, unless nil, follows the inspections that are likely to be long.
	Progress func(api.Progress)
}

// Outcome is what fixing does, or would do.
type Outcome struct {
	Changes []Change // sorted by path
	// Applied lists the fixes in the order made. Each finding's position is the
	// one that it had in its round.
	Applied []Applied
	// Rejected lists the remaining findings whose fix was wanted and not applied.
	Rejected []Rejection
	// Remaining is the inspection of the changed text.
	Remaining *api.Result
	// MoreUnsafe counts the remaining findings that Request.Unsafe would try to fix.
	MoreUnsafe int
	// Stale lists the files left alone because they changed after their analysis.
	Stale []string
}

// Change is one file's text before and after, with its own line endings and
// byte order mark.
type Change struct {
	Path     string
	Old, New []byte
	// Unsaved is set when Old came from the request's overlay. Such a change is
	// never written.
	Unsaved bool
}

// Diff returns the change as [source.Patch] writes it.
func (c *Change) Diff(name string) string { return source.Patch(name, c.Old, c.New) }

// Compose returns the changes that do what first and then second do, by path.
func Compose(first, second []Change) []Change {
	composed := slices.Clone(first)
	for _, change := range second {
		if i := slices.IndexFunc(composed, func(c Change) bool { return c.Path == change.Path }); i >= 0 {
			composed[i].New = change.New
		} else {
			composed = append(composed, change)
		}
	}
	slices.SortFunc(composed, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(composed, func(c Change) bool { return bytes.Equal(c.Old, c.New) })
}

// Applied is a fix that was made.
type Applied struct {
	Finding api.Finding
	Fix     api.Fix
}

// Rejection is a fix that was not made.
type Rejection struct {
	Finding api.Finding
	Reason  string // quotes the compile error, if one is the cause
}
