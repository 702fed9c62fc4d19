package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"hash/crc64"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
)

// shadow is a private copy of a directory, for linters that open files by name
// when the text to analyse is not what the disk holds.
type shadow struct {
	mu      sync.Mutex
	written map[string]source.Hash // by file name
}

// Shadow makes one of a directory's private copies hold the files, and returns
// its path. That ends with the real path, and has no word of the copy's name, so
// that patterns match both or neither.
// Each copy serves one analysis at a time.
func (w *Workspace) Shadow(copyName, original string, files []*File) (string, error) {
	dir := filepath.Join(w.Go.Scratch, fmt.Sprint(crc64.Checksum([]byte(copyName), crc64.MakeTable(crc64.ISO))), strings.TrimPrefix(original, filepath.VolumeName(original)))
	entry, _ := w.shadows.LoadOrStore(dir, new(shadow))
	s := entry.(*shadow)
	s.mu.Lock()
	defer s.mu.Unlock()
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o700)
	}
	present := map[string]source.Hash{}
	for _, entry := range entries {
		if !entry.IsDir() {
			present[entry.Name()] = s.written[entry.Name()]
		}
	}
	s.written = map[string]source.Hash{}
	if _, module := w.home(original); module != nil && module.Dir == original {
		files = append(slices.Clip(files), ReadFile(module.GoMod)) // some linters spare a module's root
	}
	for _, f := range files {
		name := filepath.Base(f.Path)
		if present[name] != f.Hash {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), f.Text, 0o600))
		}
		s.written[name] = f.Hash
		delete(present, name)
	}
	for name := range present {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	if err != nil {
		s.written = nil
		return "", fmt.Errorf("copying unsaved text for linters that read files: %w", err)
	}
	return dir, nil
}

// Renamed returns a file with the same positions as f, under other names.
func Renamed(f *token.File, directives []LineDirective, rename func(string) string) *token.File {
	twin := token.NewFileSet().AddFile(rename(f.Name()), f.Base(), f.Size())
	twin.SetLines(f.Lines())
	for _, d := range directives {
		twin.AddLineColumnInfo(d.Offset, rename(d.Filename), d.Line, d.Column)
	}
	return twin
}

// LineDirective is the effect of a //line comment.
type LineDirective struct {
	Offset, Line, Column int
	Filename             string
}

func mayHaveLineDirective(text []byte) bool {
	return bytes.Contains(text, []byte("//line ")) || bytes.Contains(text, []byte("/*line "))
}

func lineDirectives(s *Syntax) []LineDirective {
	if !mayHaveLineDirective(s.File.Text) {
		return nil
	}
	// A FileSet shows them only in its serialised form.
	var serialised struct {
		Files []struct{ Infos []LineDirective }
	}
	fset := token.NewFileSet()
	fset.AddExistingFiles(s.Token)
	var buffer bytes.Buffer
	if err := errors.Join(fset.Write(json.NewEncoder(&buffer).Encode), json.Unmarshal(buffer.Bytes(), &serialised)); err != nil {
		panic(err) // strings and integers always encode
	}
	return serialised.Files[0].Infos
}
