package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// File is one version of a file. It is never modified.
type File struct {
	Path    string
	Text    []byte      // normalised
	Hash    source.Hash // of Text
	RawHash source.Hash // of the bytes as saved or sent
	// Verbatim says that Text is what the disk held when the file was read.
	Verbatim bool
	// Unsaved says that it is a request's overlay.
	Unsaved bool
	// Converted says that normalising changed the text.
	Converted bool
	// Err says why the file could not be read. It then has no text.
	Err error
	// Pretends lists the Go files that its //line directives may name. Linters open those in its place.
	Pretends []string
}

var lineDirectiveToGo = regexp.MustCompile(`/[/*]line ([^\n]*?\.go):\d`)

func newFile(path string, raw []byte) *File {
	if len(raw) > source.MaxSize {
		return &File{Path: path, Err: errTooLarge}
	}
	f := &File{Path: path, Text: source.Normalize(raw), RawHash: source.Sum(raw)}
	f.Hash = f.RawHash
	if f.Converted = len(f.Text) != len(raw); f.Converted {
		f.Hash = source.Sum(f.Text)
	}
	if mayHaveLineDirective(f.Text) {
		for _, match := range lineDirectiveToGo.FindAllSubmatch(f.Text, -1) {
			f.Pretends = append(f.Pretends, filepath.Clean(env.Join(filepath.Dir(path), string(match[1]))))
		}
		f.Pretends = slices.Compact(slices.Sorted(slices.Values(f.Pretends)))
	}
	return f
}

var (
	errTooLarge  = fmt.Errorf("it is larger than hotlint's limit of %d MB", source.MaxSize>>20)
	errIrregular = errors.New("it is not a regular file")
)

// Watch returns a function that reports whether the disk has held the file's text
// ever since. Comparing the text alone would miss a change that was undone.
func (f *File) Watch() (held func() bool) {
	before, _ := stamp.Path(f.Path) // a file that is missing has no text below
	return func() bool {
		same := f.onDisk()
		after, _ := stamp.Path(f.Path)
		return same && after == before
	}
}

func (f *File) onDisk() bool {
	if !f.Verbatim {
		return false
	}
	now := ReadFile(f.Path)
	return now.Verbatim && bytes.Equal(now.Text, f.Text)
}

// lasting returns the stamp, or the zero stamp if it is too young to vouch for
// what is read next.
func lasting(s stamp.Stamp) stamp.Stamp {
	if s.Settled() {
		return s
	}
	return stamp.Stamp{}
}

// ReadFile returns a file as it is on disk.
func ReadFile(path string) *File { return readFile(path, diskFile{}).file }

// diskFile is a File with the stamp that vouches for it.
type diskFile struct {
	file  *File
	stamp stamp.Stamp
}

// readFile returns the file as it is on disk, which is last.file itself if it
// has not changed.
func readFile(path string, last diskFile) diskFile {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return diskFile{file: &File{Path: path, Err: err}}
	case !info.Mode().IsRegular():
		return diskFile{file: &File{Path: path, Err: errIrregular}}
	case info.Size() > source.MaxSize:
		return diskFile{file: &File{Path: path, Err: errTooLarge}}
	}
	now := stamp.Of(info)
	if now == last.stamp && last.file != nil {
		return last
	}
	now = lasting(now)
	raw, err := os.ReadFile(path)
	if err != nil {
		return diskFile{file: &File{Path: path, Err: err}}
	}
	f := newFile(path, raw)
	f.Verbatim = !f.Converted
	if last.file != nil && last.file.RawHash == f.RawHash {
		f = last.file
	}
	return diskFile{f, now}
}
