package driver

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Disk is where an analyzer that opens files by name finds the analysed text.
type Disk struct {
	// Fset has the pass's positions, under the names to open.
	Fset *token.FileSet
	// Dir is the package's directory, or else a private copy of it.
	Dir string
}

// OnDisk calls run with a Disk on which the files hold the analysed text. That is
// the real one if they do so throughout; otherwise what run has
// reported is dropped, and it is called on a copy.
func (p *Pass) OnDisk(files []*workspace.File, run func(Disk) error) error {
	u := p.unit.parsed
	// Some analyzers also look at the files beside those that they are given.
	if !slices.ContainsFunc(p.Package.Files, func(f *workspace.File) bool { return !f.Verbatim }) {
		var watches []func() bool
		for _, f := range files {
			watches = append(watches, f.Watch())
		}
		err := func() (err error) {
			defer recovered(&err)
			return run(Disk{Fset: u.fset, Dir: p.Package.Dir})
		}()
		if !slices.ContainsFunc(watches, func(held func() bool) bool { return !held() }) {
			return err
		}
		p.diagnostics, p.emitted = nil, nil
	}
	disk, err := u.shadow()
	if err != nil {
		return err
	}
	return run(disk)
}

// OnShownFiles is OnDisk for an analyzer that reads each file that it is shown.
// Where that is an outline it finds the outline, whose positions mean nothing.
func (p *Pass) OnShownFiles(run func(Disk) error) error {
	if err := p.unit.parsed.vetted(); err != nil {
		return err
	}
	if p.Package.Cgo {
		return p.OnDisk(p.Package.Files, run)
	}
	if len(p.Edited) == len(p.Files) {
		var shown []*workspace.File
		for _, s := range p.Edited {
			shown = append(shown, s.File)
		}
		return p.OnDisk(shown, run)
	}
	var files []*workspace.File
	for _, s := range p.Syntax {
		if slices.Contains(p.Edited, s) {
			files = append(files, s.File)
		} else {
			files = append(files, s.Outline().File())
		}
	}
	disk, err := p.unit.parsed.makeShadow("outlines", files)
	if err != nil {
		return err
	}
	return run(disk)
}

func (p *parsed) makeShadow(copyName string, contents []*workspace.File) (Disk, error) {
	pkg := p.pkg
	copyName += " " + pkg.ID // a directory's packages are analysed side by side
	if p.apart {
		copyName += "-apart"
	}
	dir, err := p.workspace.Shadow(copyName, pkg.Dir, contents)
	return p.diskAt(dir), err
}

// Nowhere returns a Disk that has no files, for an analyzer that reads them only
// to decorate its issues.
func (p *Pass) Nowhere() Disk {
	return p.unit.parsed.diskAt(filepath.Join(p.unit.parsed.workspace.Go.Scratch, "nowhere"))
}

// WithImportedText returns a FileSet like fset, for an analyzer that opens the
// files of other packages in search of a mark. An editable file that has the mark
// is found with the analysed text, and one without it is not found at all.
func (p *Pass) WithImportedText(fset *token.FileSet, mark string) (*token.FileSet, error) {
	ws := p.unit.parsed.workspace
	places := map[string]string{}
	for _, dep := range p.unit.parsed.world.closure {
		for _, f := range dep.sources {
			dir := filepath.Join(ws.Go.Scratch, "nowhere", dep.types.Path())
			if bytes.Contains(f.Text, []byte(mark)) {
				var err error
				if dir, err = ws.Shadow(fmt.Sprintf("imported-%.8x-%s", f.Hash, baseName(f)), filepath.Dir(f.Path), []*workspace.File{f}); err != nil {
					return nil, err
				}
			}
			places[f.Path] = filepath.Join(dir, baseName(f))
		}
	}
	var files []*token.File
	for f := range fset.Iterate {
		if place, editable := places[f.Name()]; editable {
			f = workspace.Renamed(f, nil, func(string) string { return place })
		}
		files = append(files, f)
	}
	moved := token.NewFileSet()
	moved.AddExistingFiles(files...)
	return moved, nil
}

func (p *parsed) diskAt(dir string) Disk {
	rename := func(name string) string {
		if p.sources[name] == nil {
			return name
		}
		return filepath.Join(dir, filepath.Base(name))
	}
	files := make([]*token.File, len(p.syntax))
	for i, s := range p.syntax {
		files[i] = workspace.Renamed(s.Token, s.LineDirectives(), rename)
	}
	return Disk{Fset: p.world.fileSet(files), Dir: dir}
}

// vetLineDirectives returns an error if a //line directive could lead an
// analyzer to read, and quote, a file outside the project.
func (p *parsed) vetLineDirectives() error {
	for _, s := range p.syntax {
		for _, directive := range s.LineDirectives() {
			name := directive.Filename
			if p.sources[name] != nil || p.sources[s.File.Path] == nil && !strings.HasSuffix(name, ".go") {
				continue
			}
			if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := p.workspace.MayRead(name); err != nil {
				return fmt.Errorf("a //line directive in %s names a file that hotlint will not read: %w", filepath.Base(s.File.Path), err)
			}
		}
	}
	return nil
}
