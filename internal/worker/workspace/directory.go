package workspace

import (
	"bytes"
	"errors"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// directory is one version of a directory's source files. Only its selection
// is filled in later.
type directory struct {
	path  string
	stamp stamp.Stamp // vouches for names, links, objects and hasGoMod
	names []string
	links []string // those names that are symbolic links
	// objects are the names of the .syso files, which are never read.
	objects []string
	// hasGoMod says that a module starts here.
	hasGoMod bool
	files    map[string]diskFile
	err      error // from listing a directory that exists
	// script is the path of a file that is selected whatever its constraints say.
	script string

	selection *selection
}

// selection is what go/build makes of a directory's files.
type selection struct {
	once sync.Once
	pkg  *build.Package
	err  error
}

// buildsObject reports whether a .syso file's name suits the target.
func (w *Workspace) buildsObject(name string) bool {
	matches, _ := w.context.MatchFile("", name) // opens no binary file
	return matches
}

// scan returns the directory as it is on disk. It reads only what has changed.
func (w *Workspace) scan(path string) *directory {
	last := &directory{}
	if cached, ok := w.directories.Load(path); ok {
		last = cached.(*directory)
	}
	d := &directory{path: path, selection: new(selection)}
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		w.directories.Delete(path)
		return d
	}
	if now := stamp.Of(info); now == last.stamp {
		d.stamp, d.names, d.links, d.objects, d.hasGoMod = now, last.names, last.links, last.objects, last.hasGoMod
	} else {
		d.stamp = lasting(now)
		d.list()
	}
	d.files = make(map[string]diskFile, len(d.names))
	same := last.selection != nil && len(d.names) == len(last.names)
	for _, name := range d.names {
		file := path + string(filepath.Separator) + name
		var refusal error
		if slices.Contains(d.links, name) {
			refusal = w.MayRead(file)
		}
		if refusal != nil {
			d.files[name] = diskFile{file: &File{Path: file, Err: refusal}}
		} else {
			d.files[name] = readFile(file, last.files[name])
		}
		same = same && d.files[name].file == last.files[name].file
	}
	if same {
		d.selection = last.selection
	}
	w.directories.Store(path, d)
	return d
}

func (d *directory) list() {
	entries, err := os.ReadDir(d.path)
	if err != nil {
		d.err, d.stamp = err, stamp.Stamp{}
	}
	for _, entry := range entries {
		name := entry.Name()
		d.hasGoMod = d.hasGoMod || name == "go.mod"
		if strings.HasSuffix(name, ".syso") {
			d.objects = append(d.objects, name)
		}
		if entry.IsDir() || !source.IsPackageFile(name) {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := os.Stat(filepath.Join(d.path, name)); err == nil && target.IsDir() {
				d.stamp = stamp.Stamp{} // it cannot vouch for where a link leads
				continue
			}
			d.links = append(d.links, name)
		}
		d.names = append(d.names, name)
	}
}

// with returns the directory with some files replaced, or removed where nil.
func (d *directory) with(changes map[string]*File) *directory {
	result := d
	for name, file := range changes {
		onDisk, exists := d.files[name]
		if file == nil && !exists || file != nil && exists && file.RawHash == onDisk.file.RawHash {
			continue
		}
		if result == d {
			result = &directory{path: d.path, objects: d.objects, hasGoMod: d.hasGoMod, files: map[string]diskFile{}, selection: new(selection)}
			maps.Copy(result.files, d.files)
		}
		if file == nil {
			delete(result.files, name)
		} else {
			result.files[name] = diskFile{file: file}
		}
	}
	if result != d {
		result.names = slices.Sorted(maps.Keys(result.files))
	}
	return result
}

func (d *directory) hasGoFiles() bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return strings.HasSuffix(name, ".go") })
}

// pick returns the named files.
func (d *directory) pick(lists ...[]string) []*File {
	var files []*File
	for _, name := range slices.Concat(lists...) {
		if f, ok := d.files[name]; ok {
			files = append(files, f.file)
		}
	}
	return files
}

// selectFiles sorts the directory's readable files by build constraints and
// package clause.
func (d *directory) selectFiles(target build.Context) *build.Package {
	s := d.selection
	s.once.Do(func() {
		target.IsDir = func(string) bool { return true }
		target.ReadDir = func(string) ([]fs.FileInfo, error) {
			var infos []fs.FileInfo
			for _, name := range d.names {
				if d.files[name].file.Err == nil {
					infos = append(infos, regularFile{name: name})
				}
			}
			return infos, nil
		}
		target.OpenFile = func(path string) (io.ReadCloser, error) {
			text := d.files[filepath.Base(path)].file.Text
			if path == d.script {
				text = unconstrained(text)
			}
			return io.NopCloser(bytes.NewReader(text)), nil
		}
		s.pkg, s.err = target.ImportDir(d.path, 0)
		if !target.CgoEnabled {
			s.pkg.SwigFiles, s.pkg.SwigCXXFiles = nil, nil
		}
		if _, empty := errors.AsType[*build.NoGoError](s.err); empty {
			s.err = nil
		}
	})
	return s.pkg
}

// regularFile is as much of a FileInfo as go/build asks for.
type regularFile struct {
	fs.FileInfo
	name string
}

func (f regularFile) Name() string    { return f.name }
func (regularFile) IsDir() bool       { return false }
func (regularFile) Mode() fs.FileMode { return 0 }
