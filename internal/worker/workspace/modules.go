package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Module is a module, as `go list` describes it.
type Module struct {
	Path, Version string
	Replace       *Module
	Main          bool
	Dir, GoMod    string
	GoVersion     string
}

// impliedGoVersion is what the go command assumes of a go.mod without a go line.
const impliedGoVersion = "1.16"

// readModules finds the main modules, and pins every file that decides which
// version of a dependency is in use.
func (w *Workspace) readModules() error {
	var dirs []string
	var root string
	switch env := w.Go.Env; {
	case env.GOWORK != "":
		root = filepath.Dir(env.GOWORK)
		w.pin(env.GOWORK, env.GOWORK+".sum", filepath.Join(root, "vendor", "modules.txt"))
		work, err := readModuleFile(env.GOWORK, modfile.ParseWork)
		if err != nil {
			return err
		}
		for _, use := range work.Use {
			dirs = append(dirs, w.Pins.Resolve(absolute(root, use.Path)))
		}
		w.pinReplacements(root, work.Replace)
	case env.GOMOD != "":
		root = resolve(filepath.Dir(env.GOMOD), ".")
		dirs = []string{root}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, "go.mod")
		w.pinGoMod(path)
		w.pin(filepath.Join(dir, "go.sum"), filepath.Join(dir, "vendor"), filepath.Join(dir, "vendor", "modules.txt")) // vendor counts even without its list
		mod, err := readModuleFile(path, modfile.Parse)
		if err != nil {
			return err
		}
		if mod.Module == nil {
			return fmt.Errorf("%s has no module line; add one with `go mod edit -module=example.com/name`", path)
		}
		module := &Module{Path: mod.Module.Mod.Path, Main: true, Dir: dir, GoMod: path, GoVersion: impliedGoVersion}
		if mod.Go != nil {
			module.GoVersion = mod.Go.Version
		}
		w.modules = append(w.modules, module)
		w.pinReplacements(dir, mod.Replace)
	}
	if vendor := filepath.Join(root, "vendor"); root != "" && env.Exists(vendor) {
		w.vendor = resolve(vendor, ".")
	}
	slices.SortFunc(w.modules, func(a, b *Module) int { return cmp.Compare(len(b.Path), len(a.Path)) })

	// A new go.work, or a first go.mod, changes what the main modules are.
	for dir := w.Go.Dir; ; dir = filepath.Dir(dir) {
		w.Pins.Add(filepath.Join(dir, "go.work"))
		if len(dirs) == 0 {
			w.Pins.Add(filepath.Join(dir, "go.mod"))
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func (w *Workspace) pinReplacements(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			module := &Module{Path: r.Old.Path, Dir: w.Pins.Resolve(absolute(dir, r.New.Path))}
			w.pinGoMod(filepath.Join(module.Dir, "go.mod"))
			w.replacements = append(w.replacements, module)
		}
	}
}

func readModuleFile[F modfile.File | modfile.WorkFile](path string, parse func(string, []byte, modfile.VersionFixer) (*F, error)) (*F, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data, nil)
}

// resolve returns the real directory that a module file in dir means by path.
func resolve(dir, path string) string {
	path = absolute(dir, path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ModuleFiles identifies what go.mod, go.sum and their like say.
func (w *Workspace) ModuleFiles() source.Hash { return w.moduleFiles.Sum() }

func (w *Workspace) pin(paths ...string) { w.moduleFiles.AddHash(w.Pins.Add(paths...)) }

func (w *Workspace) pinGoMod(path string) { w.moduleFiles.AddHash(w.Pins.add(directivesOf, path)) }

// directivesOf identifies a go.mod without its layout and its comments, but for "indirect".
func directivesOf(path string) (source.Hash, error) {
	f := ReadFile(path)
	mod, err := modfile.Parse(f.Path, f.Text, nil)
	if err != nil || f.Err != nil || f.Converted { // the go command refuses a byte order mark
		return f.RawHash, f.Err
	}
	key := new(store.Key)
	for _, statement := range mod.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			key.Add(statement.Token...)
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				key.Add(statement.Token...).Add(line.Token...)
			}
		}
	}
	for _, required := range mod.Require {
		key.Add(strconv.FormatBool(required.Indirect))
	}
	return key.Sum(), nil
}
