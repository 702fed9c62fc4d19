package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"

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

func (s goSettings) port() string { return s.GOOS + "/" + s.GOARCH }
