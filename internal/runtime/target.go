package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/api"
	"github.com/hotlint/hotlint/internal/runtime/release"
	"github.com/hotlint/hotlint/internal/runtime/stamp"
)

// target says which worker a call needs.
type target struct {
	spec    api.Spec
	environ []string // the whole of the caller's, for a worker that must be started
	goWork  string   // the go.work file that uses the module, or "off"
	// toolchain identifies the go command and the settings of `go env -w`.
	toolchain string
}

// key is equal for targets that one worker can serve. It leaves out the
// variables that cannot change a finding, so that an editor, an agent and a
// shell share a worker.
func (t *target) key() string {
	settings := map[string]string{}
	for _, entry := range t.environ {
		if name, value, _ := strings.Cut(entry, "="); affectsFindings(name) {
			settings[name] = value
			if value == "" {
				delete(settings, name)
			}
		}
	}
	return fmt.Sprintf("%#v %q %q %s", t.spec, settings, t.goWork, t.toolchain)
}

// goVariable matches GOFLAGS, GOOS and the like, but not GOOGLE_API_KEY.
var goVariable = regexp.MustCompile(`^(GO[A-Z0-9]+|CGO_\w+|PKG_CONFIG\w*)$`)

func affectsFindings(name string) bool {
	switch name {
	case "CC", "CXX", "CPATH", "SDKROOT", "HOME", "HOTLINT_LINTER_TIMEOUT", "HOTLINT_VERIFY":
		return true
	case "GOBIN", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GOTRACEBACK", "GOWORK":
		return false
	}
	return goVariable.MatchString(name)
}

// targetOf returns the worker for a directory, or why there can be none.
func (v *view) targetOf(dir string, s scope, storeDir string) (*target, error) {
	if err := release.Check("go.mod asks for", v.moduleOf(s).goVersion); err != nil {
		return nil, err
	}
	toolchain, err := identifyToolchain(v.options.Env)
	if err != nil {
		return nil, err
	}
	root, goWork := cmp.Or(s.module, dir), "off"
	if s.module != "" {
		goWork, _ = v.workspaceOf(root)
	} else if v.unsaved[dir] != nil {
		root = env.Nearest(dir, ".") // a worker needs a directory that exists
	}
	return &target{
		spec: api.Spec{
			Dir:       root,
			NoModule:  s.module == "",
			Config:    v.configOf(s),
			BuildTags: union(api.SplitTags(v.options.BuildTags)),
			Roots:     rootsBeyond(root, v.options.Roots),
			StoreDir:  storeDir,
		},
		environ:   v.options.Env,
		goWork:    goWork,
		toolchain: toolchain,
	}, nil
}

// rootsBeyond drops the roots that lie in dir's repository, where a config may
// name files anyway, so that callers with and without roots share a worker.
func rootsBeyond(dir string, roots []string) (beyond []string) {
	if len(roots) == 0 {
		return nil
	}
	dir = cmp.Or(env.Nearest(dir, ".git"), dir)
	for _, root := range union(roots) {
		if !env.Within(dir, root) {
			beyond = append(beyond, root)
		}
	}
	return beyond
}

// identifyToolchain finds the go command on the caller's PATH, which is not this process's.
func identifyToolchain(environ []string) (string, error) {
	name, path := "go", env.Getenv(environ, "PATH")
	if goruntime.GOOS == "windows" {
		name, path = "go.exe", cmp.Or(path, env.Getenv(environ, "Path"))
	}
	for _, dir := range filepath.SplitList(path) {
		info, err := os.Stat(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || goruntime.GOOS == "windows") {
			settings, _ := stamp.Path(goEnvFile(environ)) // most users have none
			return fmt.Sprint(stamp.Of(info), settings), nil
		}
	}
	return "", errors.New("the go command is not on the PATH; install Go (https://go.dev/dl) or add its bin directory to the PATH")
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
