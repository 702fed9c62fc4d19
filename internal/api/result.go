package api

import (
	"cmp"
	"path/filepath"
	"slices"
	"unicode/utf16"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// Typecheck is the Linter and the Code of a compile error.
const Typecheck = "typecheck"

// Vet is the linter's name in Result.Vet, and in the skip that says why it failed.
const Vet = "go vet"

// NewerAPI is the Code in Result.Vet of an API that is newer than the go line.
const NewerAPI = "goversion"

// Result is the answer to an inspection.
type Result struct {
	Findings []Finding // in the order of SortFindings
	Skipped  []Skip
	Configs  []string
	Notices  []string
	// Files lists the Go files that were asked for and looked at.
	Files []string
	// Hashes identifies the text, before normalising, of each file that has a
	// finding or that a fix edits.
	Hashes map[string]source.Hash
	// Unchecked lists the named paths in which nothing could be checked.
	Unchecked []string
	// Empty lists those of them that are directories without Go files.
	Empty []string
	// Unfiltered has the linter, text, path and line of each issue, as they were
	// before any exclusion. It is set only if the Query asks.
	Unfiltered []Issue
	// ConfigErrors lists the unusable configs, each of which is also the reason of a skip.
	ConfigErrors []ConfigError
	// Since is set if the Query asks only for what is new since a revision.
	Since *Comparison
	// Dependents lists the directories whose packages import, directly or not, one
	// of the Query's Modules.
	Dependents []string
	// Code identifies the source and the config that a worker analysed. It is set
	// only for a Job with a Quarantine, and never reaches a front end.
	Code source.Hash

	// The rest is for the fixer, and set only if the Query asks. No exclusion and
	// no //nolint changes it.

	// Vet lists, for whole packages, the vet findings that stop `go test` and the
	// uses of an API that is newer than the module's go line.
	Vet       []Finding
	Unvetted  []string // the files that a compile error kept from Vet
	Generated []string // the files that golangci-lint's lax test calls generated, sorted
	Compiled  []string // the files that the type checker was given, sorted
}

// Comparison counts what a comparison with a revision found, beside the new findings.
type Comparison struct {
	Revision   string `json:"revision"`
	Old        int    `json:"old"`        // in both versions, and left out
	Removed    int    `json:"removed"`    // only in the earlier
	Uncompared int    `json:"uncompared"` // reported, because they may be new
}

// Skips reports whether anything was skipped for a kind of reason.
func (r *Result) Skips(kind SkipKind) bool {
	return slices.ContainsFunc(r.Skipped, func(skip Skip) bool { return skip.Kind == kind })
}

// Position is a place in a file as Go counts: line and byte column, from 1.
type Position struct {
	Line, Column int
}

// Range is the text from Start up to End.
type Range struct {
	Start, End Position
	// StartLine and EndLine are the lines that Start and End lie on, without
	// their line endings, so that columns can be converted without the file. Of a
	// line longer than MaxLine they hold only the part around the position.
	StartLine, EndLine string
	// StartCut and EndCut measure what those lack at their beginning.
	StartCut, EndCut Length
}

// MaxLine bounds, in bytes, the lines in a Range. Without a bound, the findings on
// one line would cost the square of its length.
const MaxLine = 1000

// Length is that of a text, in each unit that a client may count in.
type Length struct {
	Bytes, UTF16, Runes int
}

// Plus returns the length with that of a further text.
func (l Length) Plus(text string) Length {
	l.Bytes += len(text)
	for _, r := range text {
		l.UTF16 += utf16.RuneLen(r)
		l.Runes++
	}
	return l
}

// Split divides StartLine into what lies before the range, in it and after it.
func (r *Range) Split() (before, inside, after string) {
	line := r.StartLine
	start, end := min(max(r.Start.Column-1-r.StartCut.Bytes, 0), len(line)), len(line)
	if r.End.Line == r.Start.Line {
		end = min(max(r.End.Column-1-r.StartCut.Bytes, start), end)
	}
	return line[:start], line[start:end], line[end:]
}

// Finding is one thing that a linter or the type checker has to say.
type Finding struct {
	Path    string
	At      Position // what golangci-lint prints; column 1 where it prints none
	Range   Range    // the offending code, At included
	Linter  string
	Code    string // the rule, or the linter where it has no rules
	Message string // golangci-lint's text, unchanged
	// Severity is the config's or the linter's word for it, and may be empty.
	Severity string
	URL      string // the rule's page, if it has one
	Tag      Tag
	Related  []Related
	// Also holds a formatter's further places in the file. They are not shown, but
	// one takes the finding's place when only changed lines are reported.
	Also []Range
	// Fixes are alternatives. A formatter's finding has one without edits: its
	// cure is Service.Format.
	Fixes []Fix
	// MaybeOld is set where only new findings are wanted, and there is no telling
	// whether this is one. Nothing may fix such a finding, so it has no Fixes.
	MaybeOld bool
	// Platforms lists the builds that have the finding, unless all that were checked do.
	Platforms []string
	Stock     Stock
}

// Stock is what golangci-lint's own formats print of a finding, and no others do.
type Stock struct {
	// NoColumn and NoOffset say what the linter left out of its position.
	NoColumn, NoOffset bool
	// These are as in Issue.
	LineTo               int
	ExpectNoLint         bool
	ExpectedNoLintLinter string
	// Formatting holds a formatter's edits at the finding's place. Nothing guards them.
	Formatting []Fix
}

// FindingID tells a finding from the others, for as long as the text stays the same.
type FindingID struct {
	Path, Linter, Message string
	At                    Position
}

// ID identifies the finding.
func (f *Finding) ID() FindingID { return FindingID{f.Path, f.Linter, f.Message, f.At} }

// Tag says what kind of code a finding is about, where clients treat it specially.
type Tag string

// The tags. The first three are all unused code.
const (
	TagUnusedImport   Tag = "unused-import"   // a compile error that stops no linter
	TagUnusedVariable Tag = "unused-variable" // the same, for a local variable or a label
	TagUnusedCode     Tag = "unused-code"     // a declaration, parameter or assignment
	TagDeprecated     Tag = "deprecated"
	TagFormatting     Tag = "formatting" // a formatter's finding
)

// Related is a second place that explains a finding.
type Related struct {
	Path    string
	Range   Range
	Message string
}

// AsIssue returns the text and the place of the issue that golangci-lint makes of
// it, given the rule, file and place of its finding. One in another file takes that place.
func (r *Related) AsIssue(code, path string, at Position) (string, Position) {
	if r.Path == path {
		at = r.Range.Start
	}
	return code + "(related information): " + r.Message, at
}

// Grade says whether a fix keeps the program's behaviour.
type Grade string

// The grades.
const (
	Safe   Grade = "safe"
	Unsafe Grade = "unsafe"
	NoFix  Grade = "none"
)

// Fix is one way to cure a finding. Its edits go together or not at all.
type Fix struct {
	Message string
	Grade   Grade
	Edits   []Edit
	// Flaw, unless empty, says why the edits are wrong. Such a fix has the grade
	// NoFix, and is kept only to give that reason.
	Flaw string
	// OfSafeRule says that the rule has safe fixes, whatever this one's grade.
	OfSafeRule bool
	// Premises are the declarations on which a safe grade rests. It holds only if
	// they are the same in every build.
	Premises []Premise
}

// Premise is a declaration, or all of a package's.
type Premise struct {
	Package string // an import path, or empty for the package of the fix
	// Name is a package-level name, a field's or method's after a dot, or empty for all.
	Name string
}

// Edit replaces the bytes from Start up to End of a file's normalised text.
type Edit struct {
	Path       string
	Start, End int
	Text       string
}

// Grade is that of the finding's best fix.
func (f *Finding) Grade() Grade {
	best := NoFix
	for _, fix := range f.Fixes {
		if fix.Grade == Safe {
			return Safe
		}
		if fix.Grade == Unsafe {
			best = Unsafe
		}
	}
	return best
}

// SortFindings puts findings in the order of CompareFindings.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return CompareFindings(&a, &b) })
}

// CompareFindings puts compile errors first, then orders by place, linter and text.
func CompareFindings(a, b *Finding) int {
	rank := func(f *Finding) int {
		if f.Linter == Typecheck {
			return 0
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(rank(a), rank(b)),
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.At.Line, b.At.Line),
		cmp.Compare(a.At.Column, b.At.Column),
		cmp.Compare(a.Linter, b.Linter),
		cmp.Compare(a.Message, b.Message),
	)
}

// SkipKind says why something was not analysed.
type SkipKind string

// The kinds of skip.
const (
	Blocked     SkipKind = "blocked"     // by a compile error, which is among the findings
	Excluded    SkipKind = "excluded"    // by build constraints
	Unavailable SkipKind = "unavailable" // an unknown linter, or a plugin that is not built
	Pending     SkipKind = "pending"     // still being worked on
	Failed      SkipKind = "failed"
)

// Extent says how much of what lies below a skip's directory was skipped.
type Extent int

// The extents. The wider is the zero value, so that in doubt nothing counts as checked.
const (
	Tree     Extent = iota // all of it, as for a module
	OwnFiles               // only the files directly in it, as for a package
)

// Skip is something that was asked for and not analysed.
type Skip struct {
	Path    string   `json:"path"` // a file or a directory
	Extent  Extent   `json:"-"`
	Kind    SkipKind `json:"kind"`
	Linters []string `json:"linters,omitempty"` // empty means all
	Reason  string   `json:"reason"`            // names the cause and, where there is one, the cure
	// NeedsConsent says that the cure runs a repository's code, so only the user may choose it.
	NeedsConsent bool `json:"-"`
}

// Fails reports whether a skip of this kind keeps a run from passing.
func (k SkipKind) Fails() bool { return k == Failed || k == Unavailable }

// Concerns reports whether a linter is among those skipped.
func (s *Skip) Concerns(linter string) bool {
	return len(s.Linters) == 0 || slices.Contains(s.Linters, linter)
}

// Holds reports whether a file is among those skipped, by any linter.
func (s *Skip) Holds(path string) bool {
	if s.Extent == OwnFiles {
		return s.Path == path || s.Path == filepath.Dir(path)
	}
	return env.Within(s.Path, path)
}

// Covers reports whether the skip kept a linter from a file.
func (s *Skip) Covers(path, linter string) bool { return s.Concerns(linter) && s.Holds(path) }
