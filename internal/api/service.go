// Package api is the plain data that crosses the runtime's boundaries: between
// a front end and the runtime, and between the runtime and its workers.
//
// Paths are absolute, with symbolic links resolved. Positions and offsets refer
// to a file's normalised text (see package source), so CRLF and a byte order
// mark shift nothing. Values are never modified once they are sent or returned.
// A type with JSON tags is also shown to users as it is, by package report.
package api

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/hotlint/hotlint/internal/source"
)

// Service is what every front end calls, in its own process or in the daemon.
// Broken user code is a result; an error means that the call itself is unusable.
// No method writes into the project. All are safe for concurrent use.
type Service interface {
	// Inspect reports findings. The progress function may be nil.
	Inspect(ctx context.Context, req *InspectRequest, progress func(Progress)) (*Result, error)
	// Format runs the formatters that apply to one file.
	Format(ctx context.Context, req *FormatRequest) (*Formatted, error)
	// Linters lists the linters and formatters as they stand for one path.
	Linters(ctx context.Context, req *CatalogRequest) (*Catalog, error)
	// Explain describes one linter or rule.
	Explain(ctx context.Context, req *ExplainRequest) (*Explanation, error)
	// AwaitCorrections waits until an answer has been corrected since a cursor, or
	// ctx ends. Inspect then gives the right one. Waiting starts no process and
	// keeps none alive.
	AwaitCorrections(ctx context.Context, after *CorrectionCursor) (*Corrections, error)
}

// Connector gives the Service for a caller's environment, and a function that
// lets go of it.
type Connector func(ctx context.Context, environ []string) (Service, func(), error)

// ConfigNames are a config file's names, in the order in which golangci-lint prefers them.
var ConfigNames = []string{".golangci.json", ".golangci.toml", ".golangci.yaml", ".golangci.yml"}

// Options choose the config and the build context.
type Options struct {
	Config    string   // a config file to use in place of the nearest one
	NoConfig  bool     // use golangci-lint's defaults
	BuildTags []string // added to the config's
	Env       []string // the caller's environment, as from os.Environ
	Roots     []string // directories, beside the repository, whose files a config may name
	// RunKeys replace keys of the config's run section, such as "tests".
	RunKeys map[string]string
}

// Selection changes which linters run, for one call. The names mean what they
// mean to golangci-lint's flags; formatters may be named too, and "all" in
// Enable means every linter.
type Selection struct {
	Enable     []string
	Disable    []string
	EnableOnly []string
}

// Overlay is the part of the file system that a call sees differently.
type Overlay struct {
	// Files holds unsaved text, as the client has it. Neither a file nor its
	// directory need exist.
	Files map[string][]byte
	// Absent lists files to treat as deleted.
	Absent []string
}

// Text returns a file's normalised text, as the overlay shows it.
func (o *Overlay) Text(path string) ([]byte, error) {
	if text, unsaved := o.Files[path]; unsaved {
		return source.Normalize(text), nil
	}
	if slices.Contains(o.Absent, path) {
		return nil, fs.ErrNotExist
	}
	return source.ReadText(path)
}

// Query is the part of an inspection that reaches each worker unchanged.
type Query struct {
	Selection Selection
	Overlay   Overlay
	// CompileOnly asks for compile errors and runs no linter.
	CompileOnly bool
	// Vet asks for a Result's Vet and Unvetted, and Survey for its Generated and Compiled.
	// With Survey, nothing comes from another machine's cache.
	Vet, Survey bool
	// NewFromRev keeps only the findings on lines changed since a git revision.
	NewFromRev string
	// Since keeps only the findings that the merge base of a git revision and HEAD
	// lacks. It sets aside the config's issues.new* keys. The runtime answers it.
	Since string
	// Platforms are the builds to check in place of the caller's: each is
	// GOOS[/GOARCH][+TAG...], or "all". The runtime answers it.
	Platforms []string
	// MindOtherBuilds, without Platforms, calls no declaration unused that a file of
	// another build mentions. The runtime answers it.
	MindOtherBuilds bool
	// Modules asks for a Result's Dependents.
	Modules []string
	// Named is the request's Paths, and is set by the runtime. A revision belongs
	// to their repositories.
	Named []string
	// IgnoreNew sets aside the config's issues.new* keys, and puts New in their place.
	IgnoreNew bool
	New       NewLines
	// Unfiltered asks for a Result's Unfiltered.
	Unfiltered bool
	// Poll says that the request comes by itself, and again. It does not end a pause.
	Poll bool
	// Budget, unless zero, is how long to wait. What is not done by then is
	// skipped as pending, and the work goes on for the next call.
	Budget time.Duration
}

// NewLines holds what a config's issues.new* keys and whole-files do. The zero
// value keeps every finding.
type NewLines struct {
	Unstaged, WholeFiles bool
	Revision, MergeBase  string
	// PatchFile is a config's, and is read as far as a config may have it read.
	PatchFile string
	// Patch is the caller's own, and counts if PatchDir says where its names start.
	Patch    []byte
	PatchDir string
}

// InspectRequest asks for the findings of files and directories.
type InspectRequest struct {
	Options Options
	Query   Query
	// Paths are files and directories. A file is analysed within its package,
	// and only its own findings are reported.
	Paths []string
	// Recursive extends each directory to everything below it.
	Recursive bool
	// Shallow lists those of Paths that Recursive does not extend.
	Shallow []string
	// OwnModule stops Recursive at nested modules, as the go command stops "./...".
	// From outside any module, it enters only those of a workspace.
	OwnModule bool
	// Importers adds the packages of the workspace that import, directly or
	// not, a package that Paths name.
	Importers bool
	// Last says that the caller will ask nothing more. A runtime that serves nobody
	// else then lets each module's workers go as they finish.
	Last bool
}

// Progress counts the packages of a running inspection, dependencies included.
type Progress struct {
	Done, Total int
	// Linter is about to run. Only a worker with Spec.Careful reports it.
	Linter string
}

// FormatRequest asks for one file's text as its formatters would have it.
type FormatRequest struct {
	Options   Options
	Selection Selection
	Path      string
	Text      []byte // normalised
	// KeepImports stops goimports from adding or removing an import.
	KeepImports bool
	// KeepTags leaves every struct tag as it is.
	KeepTags bool
	// Regardless formats even a file that is generated or excluded. A selected
	// formatter that cannot run is then an error.
	Regardless bool
}

// Formatted is the answer to a FormatRequest.
type Formatted struct {
	Text       []byte   // normalised; the request's text when no formatter applies
	Formatters []string // those that applied to the file
	// Unmet says, for each formatter that is still not content with Text, why.
	Unmet map[string]string
}
