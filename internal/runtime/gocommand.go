package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"slices"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// goCommand is the go on a caller's PATH, which is not this process's.
type goCommand struct {
	path string
	// shim says that it is no part of a GOROOT. Such a program, a version
	// manager's for one, may start another release at any time.
	shim bool
	// identity covers its file, the settings of `go env -w` and, once a shim has
	// been asked, what that starts.
	identity string
}

func (l *layout) goCommand(environ []string) (goCommand, error) {
	name, searchPath := "go", env.Getenv(environ, "PATH")
	if goruntime.GOOS == "windows" {
		name, searchPath = "go.exe", cmp.Or(searchPath, env.Getenv(environ, "Path"))
	}
	for _, dir := range filepath.SplitList(searchPath) {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || goruntime.GOOS == "windows") {
			settings, _ := stamp.Path(goEnvFile(environ)) // most users have none
			shim, err := l.shims.Get(path, isShim)
			return goCommand{path: path, shim: shim, identity: fmt.Sprint(stamp.Of(info), settings)}, err
		}
	}
	return goCommand{}, errors.New("the go command is not on the PATH; install Go (https://go.dev/dl) or add its bin directory to the PATH")
}

func isShim(path string) (bool, error) {
	program, err := filepath.EvalSymlinks(path)
	return !env.Exists(filepath.Join(program, "..", "..", "src", "runtime")), err
}

// goEnvFile returns the file that `go env -w` writes.
func goEnvFile(environ []string) string {
	dir := cmp.Or(env.Getenv(environ, "XDG_CONFIG_HOME"), filepath.Join(env.Home(environ), ".config"))
	switch goruntime.GOOS {
	case "darwin":
		dir = filepath.Join(env.Home(environ), "Library", "Application Support")
	case "windows":
		dir = env.Getenv(environ, "APPDATA")
	}
	return cmp.Or(env.Getenv(environ, "GOENV"), filepath.Join(dir, "go", "env"))
}

// goSettings are those that the go command ends up with, wherever they were set.
type goSettings struct {
	GOROOT, GOVERSION, GOMODCACHE, GOFLAGS, GOEXPERIMENT, GOOS, GOARCH string

	CgoEnabled string `json:"CGO_ENABLED"`
}

// askGo runs the target's go command as its worker would.
func (t *target) askGo(ctx context.Context) (settings goSettings, err error) {
	cmd := exec.CommandContext(ctx, t.goCommand.path, "env", "-json",
		"GOROOT", "GOVERSION", "GOMODCACHE", "GOFLAGS", "GOEXPERIMENT", "GOOS", "GOARCH", "CGO_ENABLED")
	cmd.Dir, cmd.Env = t.spec.Dir, append(slices.Clip(t.environ), "GOWORK="+t.goWork, "PWD="+t.spec.Dir)
	out, err := cmd.Output()
	if err != nil {
		return settings, fmt.Errorf("go env failed: %w", err)
	}
	return settings, json.Unmarshal(out, &settings)
}

// throughShim returns the target for the Go that a shim starts right now. Only
// the shim knows which files and variables decide that, so each call asks it.
func (t *target) throughShim(ctx context.Context) *target {
	if !t.goCommand.shim {
		return t
	}
	settings, _ := t.askGo(ctx) // a failure leads to a new worker, which explains it
	asked := *t
	asked.goCommand.identity += fmt.Sprintf("%q", settings)
	return &asked
}
