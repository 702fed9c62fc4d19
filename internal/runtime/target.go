package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/release"
)

// target says which worker a call needs.
type target struct {
	spec      api.Spec
	environ   []string // the whole of the caller's, for a worker that must be started
	goWork    string   // the go.work file that uses the module, or "off"
	goCommand goCommand
}

// key is equal for targets that one worker can serve. It leaves out the
// variables that cannot change a finding, so that an editor, an agent and a
// shell share a worker. It leaves out the plugins, so that a new build's worker
// takes the place of the last one's.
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
	spec := t.spec
	spec.Plugins = api.Plugins{}
	return fmt.Sprintf("%#v %q %q %s", spec, settings, t.goWork, t.goCommand.identity)
}

// goVariable matches GOFLAGS, GOOS and the like, but not GOOGLE_API_KEY.
var goVariable = regexp.MustCompile(`^(GO[A-Z0-9]+|CGO_\w+|PKG_CONFIG\w*)$`)

func affectsFindings(name string) bool {
	switch name {
	case "CC", "CXX", "CPATH", "SDKROOT", "HOME", "HOTLINT_LINTER_TIMEOUT", "HOTLINT_VERIFY", api.CacheProgramVariable:
		return true
	case "GOBIN", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GOTRACEBACK", "GOWORK":
		return false
	}
	return goVariable.MatchString(name)
}

// targetOf returns the worker for a directory, or why there can be none.
func (v *view) targetOf(dir string, o owner, storeDir string) (*target, error) {
	if err := release.Check("go.mod asks for", v.moduleOf(o).goVersion); err != nil {
		return nil, err
	}
	command, err := v.layout.goCommand(v.options.Env)
	if err != nil {
		return nil, err
	}
	root, goWork := cmp.Or(o.module, dir), "off"
	if o.module != "" {
		goWork, _ = v.workspaceOf(root)
	} else if v.unsaved[dir] != nil {
		root = env.Nearest(dir, ".") // a worker needs a directory that exists
	}
	config := v.configOf(o)
	return &target{
		spec: api.Spec{
			Dir:       root,
			NoModule:  o.module == "",
			Config:    config,
			BuildTags: union(api.SplitTags(v.options.BuildTags)),
			Roots:     rootsBeyond(v.options.Env, root, v.options.Roots),
			RunKeys:   v.options.RunKeys,
			StoreDir:  StoreDir(v.options.Env, storeDir),
			Plugins:   v.layout.plugins.Find(v.options.Env, root, config),
		},
		environ:   v.options.Env,
		goWork:    goWork,
		goCommand: command,
	}, nil
}

// rootsBeyond drops the roots that lie in dir's repository, where a config may
// name files anyway, so that callers with and without roots share a worker.
func rootsBeyond(environ []string, dir string, roots []string) (beyond []string) {
	if len(roots) == 0 {
		return nil
	}
	dir = cmp.Or(env.Repository(environ, dir), dir)
	for _, root := range union(roots) {
		if !env.Within(dir, root) {
			beyond = append(beyond, root)
		}
	}
	return beyond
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
