package custom

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// listNames are in the order in which golangci-lint prefers them.
var listNames = []string{".custom-gcl.json", ".custom-gcl.yaml", ".custom-gcl.yml"}

// List is a .custom-gcl.yml file. golangci-lint's reader of it cannot be imported.
type List struct {
	Version           string // of golangci-lint
	Name, Destination string
	Plugins           []Plugin

	path string
	root string // of its repository
	sum  source.Hash
}

// Plugin is one entry of a List. It has a Version or a Path.
type Plugin struct {
	Module, Import string
	Version        string
	Path           string // absolute, once the List is read
}

// rootOf returns the project that holds dir, or else dir.
func rootOf(environ []string, dir string) string { return cmp.Or(env.Project(environ, dir), dir) }

// ReadList reads and checks the list in the caller's working directory.
func ReadList(e *env.Env) (*List, error) {
	list := &List{path: env.FirstIn(e.Dir, listNames...), root: rootOf(e.Environ, e.Dir)}
	if list.path == "" {
		return nil, errors.New("this directory has no .custom-gcl.yml; run it beside the one that lists your plugins")
	}
	if err := list.read(); err != nil {
		return nil, fmt.Errorf("%s: %w", list.path, err)
	}
	return list, nil
}

func (l *List) read() error {
	dir := filepath.Dir(l.path)
	if !env.Holds(l.root, env.Resolve(dir, l.path)) {
		return errors.New("it leads outside the repository's files, so it was not read; move it inside")
	}
	text, err := source.ReadText(l.path)
	if err != nil {
		return err
	}
	l.sum = source.Sum(text)
	if err := yaml.Unmarshal(text, l); err != nil {
		return err
	}
	if len(l.Plugins) == 0 {
		return errors.New("it lists no plugins")
	}
	for i := range l.Plugins {
		if err := l.Plugins[i].complete(dir); err != nil {
			return fmt.Errorf("plugin %d: %w", i+1, err)
		}
	}
	return nil
}

// versionQuery matches what may follow the @ in `go get`.
var versionQuery = regexp.MustCompile(`^([<>]=?)?\w[\w.+/-]*$`)

// complete fills in the defaults, and refuses all that the go command could take
// for anything but a module, a package and a version.
func (p *Plugin) complete(dir string) error {
	p.Import = cmp.Or(p.Import, p.Module)
	checkModule := module.CheckPath
	switch {
	case p.Module == "":
		return errors.New("it needs a module")
	case (p.Version == "") == (p.Path == ""):
		return errors.New("it needs either a version or a path")
	case p.Path != "":
		p.Path = env.Resolve(dir, p.Path)
		checkModule = module.CheckImportPath // it is never fetched, so it need not name a host
		if !env.Exists(filepath.Join(p.Path, "go.mod")) {
			return fmt.Errorf("there is no go.mod in %s; path must name the root of the plugin's module", p.Path)
		}
	case !versionQuery.MatchString(p.Version):
		return fmt.Errorf("%q is not a version, a branch or a commit", p.Version)
	}
	return cmp.Or(checkModule(p.Module), module.CheckImportPath(p.Import))
}
