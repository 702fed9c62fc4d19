package dropin

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/result"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/fix"
)

// goFile is a file that `fmt` is to format.
type goFile struct {
	fix.Change        // its Path is resolved, and formatFiles sets its texts
	name       string // as the arguments lead to it
	readOnly   bool
}

// findFiles returns each Go file in and below the arguments once, whatever its
// build constraints, unless formatters.exclusions.paths covers it.
func (in *invocation) findFiles() (files []*goFile, err error) {
	exclusions := in.cfg.Formatters.Exclusions
	excluder, err := processors.NewExclusionPaths(in.log, &config.LinterExclusions{Paths: exclusions.Paths, WarnUnused: exclusions.WarnUnused})
	if err != nil {
		return nil, err
	}
	defer excluder.Finish()
	roots := []string{"."}
	if len(in.args) > 0 {
		roots = in.args
	}
	seen := map[string]bool{}
	for _, root := range roots {
		root = filepath.Clean(strings.ReplaceAll(root, "...", ""))
		names, err := goFilesBelow(root)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			path := in.Env.Resolve(name)
			relative, _ := filepath.Rel(in.cfg.GetBasePath(), filepath.Join(in.Env.Resolve(filepath.Dir(name)), filepath.Base(name)))
			kept, _ := excluder.Process([]*result.Issue{{RelativePath: relative}}) // it has no errors
			switch info, err := os.Stat(path); {
			case len(kept) == 0 || seen[path]:
			case !env.Within(in.Env.Resolve(root), path):
				in.warnUnformatted(name, "it is a link to a file outside the named paths")
			case err != nil:
				return nil, err
			default:
				files, seen[path] = append(files, &goFile{fix.Change{Path: path}, name, info.Mode().Perm()&0o200 == 0}), true
			}
		}
	}
	return files, nil
}

// goFilesBelow walks as golangci-lint's fmt does, into nested modules too.
func goFilesBelow(root string) (names []string, err error) {
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && strings.Trim(entry.Name(), ".") != ""
		switch {
		case entry.IsDir() && (hidden || slices.Contains([]string{"vendor", "testdata", "node_modules"}, entry.Name())):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && filepath.Ext(name) == ".go":
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func (in *invocation) warnUnformatted(path, reason string) {
	in.log.Warnf("Not fully formatted: %s: %s", env.Relative(in.Env.Dir, path), reason)
}
