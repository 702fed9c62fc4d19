package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
)

// tree is hotlint's source, written out for one build. It lies at the same path
// each time, since that path is in the keys of the go command's build cache.
type tree struct {
	env       *env.Env
	dir       string
	goCommand string
	variables []string // beyond the caller's
	version   string   // hotlint's
	lock      *flock.Flock
}

// newTree waits for any other build. The caller must remove the tree.
func (b *Builder) newTree(ctx context.Context) (*tree, error) {
	if err := place.MakePrivate(string(b.Dir)); err != nil {
		return nil, err
	}
	t := &tree{env: b.Env, dir: b.Dir.path("source"), goCommand: "go", version: b.Version, lock: flock.New(b.Dir.path("lock"))}
	t.variables = []string{"PWD=" + t.dir, "GOWORK=off", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOTMPDIR=" + t.dir}
	if free, err := t.lock.TryLock(); err == nil && !free {
		t.announce("Waiting for another build")
	}
	if _, err := t.lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	files, err := stockFiles()
	err = errors.Join(err, os.RemoveAll(t.dir)) // that of a build that was killed
	files["go.mod"+stockSuffix], files["go.sum"+stockSuffix] = files["go.mod"], files["go.sum"]
	for name, text := range files {
		err = cmp.Or(err, t.write(name, text))
	}
	if err != nil {
		t.remove()
		return nil, err
	}
	return t, nil
}

func (t *tree) remove() {
	os.RemoveAll(t.dir)
	t.lock.Close()
}

func (t *tree) write(name string, text []byte) error {
	path := filepath.Join(t.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func (t *tree) announce(step string) { fmt.Fprintln(t.env.Stderr, step) }

// useProjectsGo picks the Go of the caller's directory, where a toolchain line or a
// version manager may choose a later one. A worker cannot read a later Go's code.
func (t *tree) useProjectsGo(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "go", "env", "GOROOT")
	cmd.Dir, cmd.Env = t.env.Dir, t.env.Environ
	out, err := t.output(ctx, cmd)
	if err != nil {
		return err
	}
	root := strings.TrimSpace(string(out))
	t.goCommand, t.variables = filepath.Join(root, "bin", programName("go")), append(t.variables, "GOROOT="+root)
	return nil
}

// runGo runs the go command in the tree.
func (t *tree) runGo(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, t.goCommand, args...)
	cmd.Dir, cmd.Env = t.dir, slices.Concat(t.env.Environ, t.variables)
	return t.output(ctx, cmd)
}

// output lets the user see the go command's progress and complaints as they come.
func (t *tree) output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = t.env.Stderr
	out, err := cmd.Output()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		err = errors.New("the go command failed, as it says above")
	}
	return out, cmp.Or(ctx.Err(), err)
}

// editionPackage is the import path of package edition, whose variables the linker sets.
var editionPackage = reflect.TypeFor[tree]().PkgPath() + "/edition"

// compile returns the program. Only the linker gets other flags than in a plain
// `go build`, so the build cache serves. It too is spared if last, which may be
// empty, names the same program.
func (t *tree) compile(ctx context.Context, suffix, last string) ([]byte, error) {
	t.announce("Compiling hotlint, which takes minutes the first time")
	name := programName("hotlint")
	if program, err := os.ReadFile(last); err == nil {
		_ = t.write(name, program) // it only saves time
	}
	linkFlags := fmt.Sprintf("-ldflags=-s -w -X %[1]s.suffix=%[2]s -X %[1]s.version=%[3]s", editionPackage, suffix, t.version)
	if _, err := t.runGo(ctx, "build", "-mod=mod", "-buildvcs=false", linkFlags, "-o", name, "."); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(t.dir, name))
}
