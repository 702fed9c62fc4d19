// Package testenv gives tests the real hotlint binary, an environment of their
// own to run it in, modules to run it on, and golangci-lint to compare it with.
package testenv

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// goSettings are the go command's, read before any test changes its directory
// or its variables.
var goSettings = must(readGoSettings())

func readGoSettings() (settings struct{ GOMOD, GOROOT, GOCACHE, GOMODCACHE, GOFLAGS string }, err error) {
	out, err := exec.Command("go", "env", "-json", "GOMOD", "GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS").Output()
	if err != nil {
		return settings, err
	}
	return settings, json.Unmarshal(out, &settings)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Root returns the root of hotlint's own module.
func Root() string { return filepath.Dir(goSettings.GOMOD) }

// SharedDir returns a directory outside the repository that outlives the test
// run. Every test package that gives the same name gets the same one.
func SharedDir(tb testing.TB, name string) string {
	tb.Helper()
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("hotlint-test-%d", os.Getuid()), name)
	Check(tb, os.MkdirAll(dir, 0o700))
	return dir
}

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var built struct {
	once sync.Once
	err  error
}

// Binary returns the path of hotlint, built from this checkout. Linking it takes
// seconds, so test packages share one.
func Binary(tb testing.TB) string {
	tb.Helper()
	dir := SharedDir(tb, fmt.Sprintf("bin-%.6x", sha256.Sum256([]byte(Root()))))
	binary := filepath.Join(dir, "hotlint")
	built.once.Do(func() { built.err = errors.Join(dependOnSources(), build(binary)) })
	Check(tb, built.err)
	return binary
}

// build leaves an up-to-date binary untouched, since other tests are running it.
func build(binary string) error {
	lock := flock.New(binary + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	latest := binary + ".latest"
	if _, err := goCommand(Root(), "build", "-ldflags=-w", "-o", latest, "."); err != nil {
		return err
	}
	want, err := os.ReadFile(latest)
	if err != nil {
		return err
	}
	if have, err := os.ReadFile(binary); err == nil && bytes.Equal(have, want) {
		return nil
	}
	if err := os.WriteFile(binary+".new", want, 0o700); err != nil {
		return err
	}
	return os.Rename(binary+".new", binary)
}

// dependOnSources opens each directory of the module. The go command notes that,
// and will not reuse the test's result once the binary's source has changed.
func dependOnSources() error {
	return filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

var oracle = sync.OnceValues(func() (string, error) { return goCommand(Root(), "tool", "-n", "golangci-lint") })

// Oracle returns the path of the real golangci-lint, at the embedded version.
// Run it with --allow-parallel-runners.
func Oracle(tb testing.TB) string {
	tb.Helper()
	path, err := oracle()
	Check(tb, err)
	return path
}

func goCommand(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
