package api

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Spec says what one worker serves. The worker's process runs in Dir, with the
// Go environment that the callers share.
type Spec struct {
	Dir       string // the module's root, or a directory outside any module
	NoModule  bool   // Dir has no go.mod at or above it, and is one package
	Config    string // the config file, or empty for the defaults
	BuildTags []string
	// ChosenTags are not the caller's. They are added to whichever tags apply, to
	// bring named files into the build.
	ChosenTags []string
	Roots      []string          // as in Options
	RunKeys    map[string]string // likewise
	// StoreDir holds the disk cache. Empty means none.
	StoreDir string
	// ScratchDir is the worker's own. Whoever starts the worker removes it.
	ScratchDir string
	// Careful runs one linter at a time and reports each as Progress, to find
	// the one that ends the process.
	Careful bool
	Plugins Plugins
}

// CacheProgramVariable names the command that shares the disk cache with other machines.
// Only the user's environment can.
const CacheProgramVariable = "GOLANGCI_LINT_CACHEPROG"

// Plugins says where a worker's plugins come from.
type Plugins struct {
	// Program is the custom build that is to be the worker. Empty means this program.
	Program string
	// Lack, unless empty, says why a plugin that the worker does not have is missing, and the cure.
	Lack string
}

// SplitTags returns the build tags in entries that may each hold several, as the
// go command's -tags flag may.
func SplitTags(entries []string) []string {
	return strings.FieldsFunc(strings.Join(entries, ","), func(r rune) bool { return strings.ContainsRune(", \t\n'\"", r) })
}

// Job is one worker's share of an inspection.
type Job struct {
	Query Query
	Dirs  []string // report these directories' own packages
	Files []string // report these files, which may include go.mod
	// Candidates are directories that join Dirs if their packages import,
	// directly or not, a package in one of the directories Imported.
	Candidates, Imported []string
	// ChangedC counts each package that uses cgo among Imported and, if it is a candidate, among Dirs.
	ChangedC bool
	// Quarantine names linters to skip as failed, each with its reason.
	Quarantine map[string]string
	// Script is one of Files, to be built although "//go:build ignore" excludes it.
	Script string
	// Probes, unless empty, are all that the job is about. Nothing is analysed, and
	// the result's Files are those of them that the config does not exclude by path.
	Probes []string
}

// FilesByDir returns Files, by their directories.
func (j *Job) FilesByDir() map[string][]string {
	files := map[string][]string{}
	for _, path := range j.Files {
		files[filepath.Dir(path)] = append(files[filepath.Dir(path)], path)
	}
	return files
}

// AllDirs returns Dirs, the directories of Files and some more, sorted and without repeats.
func (j *Job) AllDirs(more ...string) []string {
	dirs := slices.AppendSeq(slices.Concat(j.Dirs, more), maps.Keys(j.FilesByDir()))
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// Worker analyses the packages of one Spec. All methods are safe for
// concurrent use, and ignore the Options of their requests.
type Worker interface {
	Check(ctx context.Context, job *Job, progress func(Progress)) (*Result, error)
	Format(ctx context.Context, req *FormatRequest) (*Formatted, error)
	Linters(ctx context.Context, req *CatalogRequest) (*Catalog, error)
	Explain(ctx context.Context, req *ExplainRequest) (*Explanation, error)
	// NextCorrection waits for a correction, and hands each out once.
	NextCorrection(ctx context.Context) (*Correction, error)
}

// ErrStale is a worker's answer once something that it read for good, such as
// the config or go.mod, has changed. The call must go to a new worker.
var ErrStale = errors.New("the worker is out of date")

// UsageError is a mistake in a call's arguments, such as an unknown linter or
// revision. It fails the whole call, where a worker's other errors fail only
// that worker's share.
type UsageError struct {
	Message string
}

func (e *UsageError) Error() string { return e.Message }

// ConfigError says that a config file cannot be used at all.
type ConfigError struct {
	Path    string
	Line    int // from 1, or 0 if unknown
	Message string
}

func (e *ConfigError) Error() string { return e.Path + ": " + e.Message }
