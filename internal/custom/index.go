package custom

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// Dir is the private directory of the builds.
type Dir string

// DirIn returns the one in a state directory.
func DirIn(stateDir string) Dir { return Dir(filepath.Join(stateDir, "custom")) }

func (d Dir) path(name string) string   { return filepath.Join(string(d), name) }
func (d Dir) indexPath() string         { return d.path("index") }
func (d Dir) programs() string          { return d.path("programs") }
func (d Dir) programOf(b *build) string { return filepath.Join(d.programs(), b.Program) }

// build is the record of one list's last build.
type build struct {
	List    string
	Root    string      // the repository that it serves
	Source  source.Hash // see sourceSum
	Inputs  []input     // the list first
	Program string      // a name in the directory of programs, which follows from the content
}

// index lists the builds, the latest first.
type index []*build

// readIndex takes a damaged file for an empty one: the next build replaces it.
func readIndex(path string) (builds index, _ error) {
	data, err := os.ReadFile(path)
	if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&builds) != nil {
		return nil, nil
	}
	return builds, err
}

// of returns the build of a list, or nil.
func (x index) of(list string) *build {
	return x.first(func(b *build) bool { return b.List == list })
}

func (x index) first(wanted func(*build) bool) *build {
	if at := slices.IndexFunc(x, wanted); at >= 0 {
		return x[at]
	}
	return nil
}

// record adds a build to the index in place of its list's last, and drops those
// of directories that are gone. The caller holds the lock.
func (d Dir) record(latest *build) error {
	builds, _ := readIndex(d.indexPath()) // there is none at first
	builds = slices.Insert(slices.DeleteFunc(builds, func(b *build) bool {
		dir := filepath.Dir(b.List)
		return dir == filepath.Dir(latest.List) || !env.Exists(dir)
	}), 0, latest)
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(builds); err != nil {
		return err
	}
	if err := maybe.WriteFile(d.indexPath(), data.Bytes(), 0o600); err != nil {
		return err
	}
	programs, err := os.ReadDir(d.programs())
	for _, entry := range programs {
		if builds.first(func(b *build) bool { return b.Program == entry.Name() }) == nil {
			os.Remove(filepath.Join(d.programs(), entry.Name())) // or else the next build does
		}
	}
	return err
}
