package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hotlint/hotlint/internal/custom/edition"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Builder carries out `hotlint custom`. It writes nothing that lasts until the
// program is whole, and shows its progress on the caller's standard error.
type Builder struct {
	Env     *env.Env
	Dir     Dir
	Version string // hotlint's, which the build keeps
}

// Build builds hotlint with a list's plugins, and returns the path of the user's copy.
func (b *Builder) Build(ctx context.Context, list *List, output Output) (string, error) {
	path, err := output.pathFor(list)
	if err != nil {
		return "", err
	}
	t, err := b.newTree(ctx)
	if err != nil {
		return "", err
	}
	defer t.remove()
	latest, program, err := b.compile(ctx, t, list)
	if err != nil {
		return "", fmt.Errorf("%w; nothing was changed", err)
	}
	if err := install(path, program); err != nil {
		return "", err
	}
	if err := b.Dir.checkApart(b.Env.Environ, list.root); err != nil {
		t.announce(fmt.Sprintf("note: only %s has the plugins: %v", path, err))
		return path, nil
	}
	if err := install(b.Dir.programOf(latest), program); err != nil {
		return "", err
	}
	return path, b.Dir.record(latest)
}

func (b *Builder) compile(ctx context.Context, t *tree, list *List) (latest *build, program []byte, err error) {
	latest = &build{List: list.path, Root: list.root}
	if latest.Source, err = sourceSum(); err != nil {
		return nil, nil, err
	}
	if err := t.useProjectsGo(ctx); err != nil {
		return nil, nil, err
	}
	if err := t.addPlugins(ctx, list); err != nil {
		return nil, nil, err
	}
	// The inputs are read before the last compilation, so that an edit in between counts as a change.
	if latest.Inputs, err = t.compilePlugins(ctx, list); err != nil {
		return nil, nil, err
	}
	key := new(store.Key)
	for _, in := range latest.Inputs {
		key.AddHash(in.Sum)
	}
	var last string
	if builds, _ := readIndex(b.Dir.indexPath()); builds.of(list.path) != nil {
		last = b.Dir.programOf(builds.of(list.path))
	}
	program, err = t.compile(ctx, fmt.Sprintf("-custom-gcl-%.8x", key.Sum()), last)
	latest.Program = programName(fmt.Sprintf("hotlint-%.8x", source.Sum(program)))
	return latest, program, err
}

// Rebuild builds hotlint without plugins, with the caller's Go, and returns its path.
// That is this program's own, but for what the output says. It reads nothing in the
// caller's directory.
func (b *Builder) Rebuild(ctx context.Context, output Output) (string, error) {
	own, err := os.Executable()
	if err != nil {
		return "", err
	}
	own = b.Env.Resolve(own)
	path := filepath.Join(b.Env.Resolve(cmp.Or(output.Destination, filepath.Dir(own))), filepath.Base(own))
	if output.Name != "" {
		path = filepath.Join(filepath.Dir(path), programName(output.Name))
	}
	if path == own {
		if err := checkReplaceable(own); err != nil {
			return "", fmt.Errorf("%w; pass --destination with a directory that comes first on your PATH", err)
		}
	}
	t, err := b.newTree(ctx)
	if err != nil {
		return "", err
	}
	defer t.remove()
	program, err := t.compile(ctx, "", path)
	if err != nil {
		return "", fmt.Errorf("%w; nothing was changed", err)
	}
	return path, install(path, program)
}

// checkReplaceable spares the user a build of minutes that could not be installed.
func checkReplaceable(own string) error {
	if edition.IsCustom() {
		return errors.New("this is a custom build, which would lose its plugins")
	}
	probe, err := os.CreateTemp(filepath.Dir(own), ".hotlint")
	if err != nil {
		return fmt.Errorf("cannot replace %s: %w", own, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
