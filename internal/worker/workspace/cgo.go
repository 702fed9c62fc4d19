package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// The C compiler obeys a preamble's #include lines and flags, and quotes what it
// reads in its errors. So only a preamble that is saved in the project gets there.
var errPreamble = errors.New("unsaved text changes the package's cgo code; save it to have it checked")

// preamble returns the C code above a file's imports of "C", or nil if it has none.
func preamble(f *File) []string {
	var code []string
	for _, docs := range gofile.Preambles(gofile.Head(f.Text)) {
		code = append(code, "")
		for _, doc := range docs {
			for _, comment := range doc.List {
				code = append(code, comment.Text)
			}
		}
	}
	return code
}

// changesPreamble reports whether the overlay gives a directory C code that
// the disk does not have.
func (s *Snapshot) changesPreamble(dir string) bool {
	if selected := s.selection(dir); len(s.overlay[dir]) == 0 || len(selected.CgoFiles)+len(s.apart[dir]) == 0 && !usesSwig(selected) {
		return false
	}
	for name, unsaved := range s.overlay[dir] {
		if unsaved == nil {
			continue
		}
		saved := ReadFile(unsaved.Path)
		if !strings.HasSuffix(name, ".go") {
			if saved.Hash != unsaved.Hash {
				return true
			}
		} else if code := preamble(unsaved); strings.Join(code, "") != "" && (saved.Err != nil || !slices.Equal(code, preamble(saved))) {
			return true
		}
	}
	return false
}

func usesSwig(selected *build.Package) bool {
	return len(selected.SwigFiles)+len(selected.SwigCXXFiles) > 0
}

// CgoError says that cgo rejected a package, or could not run.
type CgoError struct {
	Message string
}

func (e *CgoError) Error() string { return e.Message }

// compiled returns the files that the compiler would be given: those without
// cgo as they are, and what cgo makes of the others.
func (w *Workspace) compiled(ctx context.Context, pkg *Package, files []*File) ([]*File, error) {
	scratch, err := os.MkdirTemp(w.Go.Scratch, "cgo")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	if pkg.Immutable == "" {
		// Hide what the disk has and the package has not: files that are refused, or
		// that unsaved text removes or excludes.
		for name, onDisk := range w.scan(pkg.Dir).files {
			if path := onDisk.file.Path; !slices.ContainsFunc(files, func(f *File) bool { return f.Path == path }) &&
				(strings.HasSuffix(name, ".go") || onDisk.file.Err != nil) {
				overlay.Replace[path] = ""
			}
		}
	}
	var result, tests []*File
	for _, f := range files {
		if pkg.Immutable == "" && !f.onDisk() {
			overlay.Replace[f.Path] = filepath.Join(scratch, filepath.Base(f.Path))
			err = errors.Join(err, os.WriteFile(overlay.Replace[f.Path], f.Text, 0o600))
		}
		if strings.HasSuffix(f.Path, "_test.go") {
			tests = append(tests, f)
		} else if preamble(f) == nil {
			result = append(result, f)
		}
	}
	encoded, _ := json.Marshal(overlay) // strings always encode
	overlayFile := filepath.Join(scratch, "overlay.json")
	if err = errors.Join(err, os.WriteFile(overlayFile, encoded, 0o600)); err != nil {
		return nil, err
	}
	args := slices.Concat(headerFlags(pkg), []string{"-compiled", "-json=CompiledGoFiles,Error", "-overlay=" + overlayFile, "--", pkg.Path})
	if pkg.byFiles || pkg.Module == nil && pkg.Immutable == "" {
		args = args[:len(args)-1]
		for _, f := range files[:len(files)-len(tests)] {
			args = append(args, f.Path)
		}
	}
	listings, err := w.goList(ctx, args)
	if err != nil {
		return nil, err
	}
	result = append(result, tests...)
	for _, l := range listings {
		if l.Error != nil && pkg.swig {
			return nil, fmt.Errorf("%s needs the Go code that SWIG generates, which the go command could not make: %s", pkg.Path, strings.TrimSpace(l.Error.Err))
		}
		if l.Error != nil {
			return nil, &CgoError{Message: strings.TrimSpace(l.Error.Err)}
		}
		for _, path := range l.CompiledGoFiles {
			if filepath.IsAbs(path) {
				result = append(result, ReadFile(path))
			}
		}
	}
	return result, nil
}
