package custom

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// addPlugins makes the tree import a list's plugins, and require their modules.
func (t *tree) addPlugins(ctx context.Context, list *List) error {
	text, err := os.ReadFile(filepath.Join(t.dir, "go.mod"))
	if err != nil {
		return err
	}
	goMod, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return err
	}
	imports := []byte("package main\n\n")
	var queries []string
	for _, p := range list.Plugins {
		imports = fmt.Appendf(imports, "import _ %q\n", p.Import)
		if p.Path == "" {
			queries = append(queries, p.Module+"@"+p.Version)
		} else if err := goMod.AddReplace(p.Module, "", p.Path, ""); err != nil {
			return err
		}
	}
	if err := t.write("go.mod", modfile.Format(goMod.Syntax)); err != nil {
		return err
	}
	for _, query := range queries {
		t.announce("Fetching " + query)
		if _, err := t.runGo(ctx, "get", "--", query); err != nil {
			return fmt.Errorf("cannot fetch %s: %w", query, err)
		}
	}
	return t.write(importsFile, imports)
}

// listedPackage is the part of `go list`'s answer that names a package's files.
type listedPackage struct {
	Dir    string
	Module struct {
		Replace *struct{ Version, GoMod string }
	}
	GoFiles, CgoFiles, IgnoredGoFiles, CFiles, CXXFiles, HFiles, SFiles, EmbedFiles []string
}

// compilePlugins comes before the rest of the build, to fail early. It returns the
// list, and what the build takes from local plugins. Their tests and other packages
// are left out, since a plugin's module may be the project itself.
func (t *tree) compilePlugins(ctx context.Context, list *List) ([]input, error) {
	t.announce("Compiling the plugins")
	args := []string{"list", "-mod=mod", "-buildvcs=false", "-deps", "-export", "-json=Export,Dir,Module,GoFiles,CgoFiles,IgnoredGoFiles,CFiles,CXXFiles,HFiles,SFiles,EmbedFiles", "--"}
	for _, p := range list.Plugins {
		args = append(args, p.Import)
	}
	out, err := t.runGo(ctx, args...)
	if err != nil {
		return nil, fmt.Errorf("cannot compile the plugins: %w", err)
	}
	var paths []string
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		if local := pkg.Module.Replace; local != nil && local.Version == "" {
			paths = append(paths, local.GoMod, pkg.Dir)
			for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.IgnoredGoFiles, pkg.CFiles, pkg.CXXFiles, pkg.HFiles, pkg.SFiles, pkg.EmbedFiles) {
				paths = append(paths, filepath.Join(pkg.Dir, name))
			}
		}
	}
	slices.Sort(paths)
	inputs := []input{{list.path, list.sum}}
	for _, path := range slices.Compact(paths) {
		sum, err := inputSum(path)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input{path, sum})
	}
	return inputs, nil
}
