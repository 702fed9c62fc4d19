package custom

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/custom/edition"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// Finder picks the build for a worker. It reads only what has changed since it last
// looked, and is safe for concurrent use.
type Finder struct {
	Dir Dir

	configs stamp.Cache[bool]
	indexes stamp.Cache[index]
	sums    stamp.Cache[source.Hash]
}

// Find says where the plugins of a config, which may be empty, come from in a module.
// A custom build has its own, whatever the repository lists.
func (f *Finder) Find(environ []string, module, config string) api.Plugins {
	if config == "" || f.Dir == "" || edition.IsCustom() {
		return api.Plugins{}
	}
	if may, _ := f.configs.Get(config, mayNamePlugin); !may { // the worker explains an error
		return api.Plugins{}
	}
	// The two differ for a submodule under its parent's config.
	roots := []string{rootOf(environ, module), rootOf(environ, filepath.Dir(config))}
	if err := f.Dir.checkApart(environ, roots...); err != nil {
		return api.Plugins{Lack: err.Error()}
	}
	builds, _ := f.indexes.Get(f.Dir.indexPath(), readIndex) // there is none before the first build
	list := nearestList(module, roots)
	b := builds.of(list)
	if list == "" { // it may lie among the repository's tools
		b = builds.first(func(b *build) bool { return slices.Contains(roots, b.Root) && env.Exists(b.List) })
	}
	switch {
	case b == nil && list == "":
		return api.Plugins{Lack: "none is built for this repository; run `hotlint custom` beside a .custom-gcl.yml that lists it"}
	case b == nil:
		return api.Plugins{Lack: "it is not built; run " + commandFor(list)}
	}
	if err := f.checkFresh(b); err != nil {
		return api.Plugins{Lack: fmt.Sprintf("%v; run %s", err, commandFor(b.List))}
	}
	return api.Plugins{Program: f.Dir.programOf(b), Lack: "the last build has none of that name; list it, and run " + commandFor(b.List)}
}

func commandFor(list string) string { return "`hotlint custom` beside " + list }

var customWord, moduleWord = regexp.MustCompile(`(?i)\bcustom\b`), regexp.MustCompile(`\bmodule\b`)

// mayNamePlugin looks for the words that a module plugin needs in any format. Only
// a worker parses a config, and only it knows which links may be followed.
func mayNamePlugin(config string) (bool, error) {
	if _, err := os.Readlink(config); err == nil {
		return true, nil
	}
	text, err := source.ReadFile(config)
	return customWord.Match(text) && moduleWord.Match(text), err
}

// nearestList returns the list at or above dir and in one of some repositories, or "".
func nearestList(dir string, roots []string) string {
	dir = env.Nearest(dir, listNames...)
	if dir == "" || !slices.ContainsFunc(roots, func(root string) bool { return env.Within(root, dir) }) {
		return ""
	}
	return env.FirstIn(dir, listNames...)
}

// checkApart refuses a directory that a repository could have brought, with its
// programs and its index.
func (d Dir) checkApart(environ []string, roots ...string) error {
	dir, home := env.Resolve("", string(d)), env.Resolve("", env.Home(environ))
	for _, root := range roots {
		if env.Within(root, dir) && root != home {
			return errors.New("hotlint starts no program from a state directory in the repository; set HOTLINT_CACHE to one outside it, and run `hotlint custom`")
		}
	}
	return nil
}

// checkFresh says why a build cannot serve, if it cannot.
func (f *Finder) checkFresh(b *build) error {
	if err := place.CheckPrivate(string(f.Dir)); err != nil {
		return err
	}
	if own, err := sourceSum(); err != nil || own != b.Source {
		return errors.New("another version of hotlint built it")
	}
	for _, in := range b.Inputs {
		if sum, err := f.sums.Get(in.Path, inputSum); err != nil || sum != in.Sum {
			return fmt.Errorf("%s has changed since the last build", in.Path)
		}
	}
	if !env.Exists(f.Dir.programOf(b)) {
		return errors.New("its build has been removed")
	}
	return nil
}
