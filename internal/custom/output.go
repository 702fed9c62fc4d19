package custom

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/renameio/v2/maybe"

	"github.com/hotlint/hotlint/internal/env"
)

// Output is where the user's flags put a program. An empty field leaves the choice open.
type Output struct {
	Destination, Name string
}

// pathFor returns where a list's program goes. The flags may point anywhere, but
// the list may not. A link at that very path is replaced, so it is not resolved.
func (o Output) pathFor(list *List) (string, error) {
	dir := env.Resolve(filepath.Dir(list.path), cmp.Or(o.Destination, list.Destination, "."))
	name := cmp.Or(o.Name, list.Name, "custom-gcl")
	switch {
	case o.Name == "" && (name != filepath.Base(name) || !env.Holds(list.root, filepath.Join(list.root, name))):
		return "", fmt.Errorf("%s: the name %q is not one for a program's file; correct it, or pass --name", list.path, name)
	case o.Destination == "" && !env.Holds(list.root, dir):
		return "", fmt.Errorf("%s: the destination %q leads outside the repository's files; move it inside, or pass --destination", list.path, list.Destination)
	}
	return filepath.Join(dir, programName(name)), nil
}

func programName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// install puts a program at path, whole or not at all. It leaves the same program
// untouched, and with that its daemon.
func install(path string, program []byte) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 && info.Size() == int64(len(program)) {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, program) {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := maybe.WriteFile(path, program, 0o755); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Chmod(path, 0o755) // it has the mode of the file that it replaced
}
