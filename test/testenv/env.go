package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env returns the variables of a user who has never run hotlint: a new home and
// state directory, hotlint on the PATH, a git identity and no network. Go's
// caches and hotlint's disk cache are shared, so that the standard library is
// analysed once. The daemon, if one starts, ends with the test.
func Env(tb testing.TB) []string {
	tb.Helper()
	environ, cleanUp := NewEnv(tb)
	tb.Cleanup(cleanUp)
	return environ
}

// NewEnv is Env for a caller that chooses when to clean up.
func NewEnv(tb testing.TB) (environ []string, cleanUp func()) {
	tb.Helper()
	binary := Binary(tb)
	dir, err := os.MkdirTemp("", "hl") //nolint:usetesting // tb.TempDir is too long for a socket's path
	Check(tb, err)
	dir, err = filepath.EvalSymlinks(dir)
	Check(tb, err)
	home, state, temp := filepath.Join(dir, "home"), filepath.Join(dir, "state"), filepath.Join(dir, "tmp")
	for _, path := range []string{home, state, temp} {
		Check(tb, os.Mkdir(path, 0o700))
	}
	Check(tb, os.Symlink(SharedDir(tb, "store"), filepath.Join(state, "store")))
	searchPath := []string{filepath.Dir(binary), filepath.Join(goSettings.GOROOT, "bin"), os.Getenv("PATH")}
	environ = []string{
		"PATH=" + strings.Join(searchPath, string(filepath.ListSeparator)),
		"HOME=" + home,
		"TMPDIR=" + temp,
		"HOTLINT_CACHE=" + state,
		"GOLANGCI_LINT_CACHE=" + SharedDir(tb, "golangci-lint"),
		"GOCACHE=" + goSettings.GOCACHE,
		"GOMODCACHE=" + goSettings.GOMODCACHE,
		"GOFLAGS=" + goSettings.GOFLAGS,
		"GOPROXY=off",
		"GOTOOLCHAIN=local",
		"GO_TELEMETRY_CHILD=2", // or each new home gets a background process
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	return environ, func() {
		if stopped := Run(tb, dir, environ, "", "stop"); stopped.Status != 0 {
			tb.Errorf("hotlint stop: %s", stopped.Stderr)
		}
		if err := os.RemoveAll(dir); err != nil {
			tb.Error(err)
		}
	}
}

// Output is what one run of a program came to.
type Output struct {
	Status         int
	Stdout, Stderr string
}

// Run runs hotlint to its end.
func Run(tb testing.TB, dir string, environ []string, stdin string, args ...string) Output {
	tb.Helper()
	return RunProgram(tb, Binary(tb), dir, environ, stdin, args...)
}

// RunProgram runs any program to its end.
func RunProgram(tb testing.TB, program, dir string, environ []string, stdin string, args ...string) Output {
	tb.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, environ
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Check(tb, err)
	}
	return Output{Status: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

// Git runs git, which must succeed, and returns its output.
func Git(tb testing.TB, dir string, environ []string, args ...string) string {
	tb.Helper()
	out := RunProgram(tb, "git", dir, environ, "", args...)
	if out.Status != 0 {
		tb.Fatalf("git %s: %s%s", args, out.Stdout, out.Stderr)
	}
	return out.Stdout
}
