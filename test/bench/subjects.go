package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A subject is a file to edit, in a module, under a config.
type subject struct {
	name string // such as cobra/own
	// module names the copy, which subjects with the same config share.
	module string
	create func(ctx context.Context, dir string) error
	config config
	// file and function are where edits go, unless a seed chooses. Nothing uses
	// the function as a value, so it can gain a variadic parameter. A checkout has neither.
	file, function string
	importsFmt     bool
}

// A config names the linters to run.
type config string

const (
	defaultLinters config = "default"
	ownLinters     config = "own"
	allLinters     config = "all"
)

var configTexts = map[config]string{
	defaultLinters: "version: \"2\"\n",
	allLinters:     "version: \"2\"\nlinters:\n  default: all\n",
}

const golangciModule = "github.com/golangci/golangci-lint/v2"

var subjects = slices.Concat(
	dependency("cobra", "github.com/spf13/cobra", "args.go", "legacyArgs", defaultLinters, ownLinters),
	dependency("go-sdk", "github.com/modelcontextprotocol/go-sdk", "mcp/server.go", "NewServer", defaultLinters),
	dependency("lint-config", golangciModule, "pkg/config/loader.go", "NewLintersLoader", defaultLinters, ownLinters),
	dependency("lint-run", golangciModule, "pkg/commands/run.go", "newRunCommand", ownLinters),
	dependency("http2", "golang.org/x/net", "http2/frame.go", "ReadFrameHeader", defaultLinters),
	dependency("revive", "github.com/mgechev/revive", "lint/linter.go", "New", defaultLinters, ownLinters),
	dependency("logrus", "github.com/sirupsen/logrus", "entry.go", "NewEntry", defaultLinters, ownLinters),
	dependency("fsnotify", "github.com/fsnotify/fsnotify", "fsnotify.go", "NewBufferedWatcher", defaultLinters),
	[]subject{fewPackages, manyPackages},
)

var (
	fewPackages  = generated("gen200", shape{packages: 200, files: 2, functions: 5})
	manyPackages = generated("gen2000", shape{packages: 2000, files: 2, functions: 5})
)

// dependency returns subjects in a module that hotlint's go.mod selects, one for each config.
func dependency(name, module, file, function string, configs ...config) (list []subject) {
	create := func(ctx context.Context, dir string) error {
		if _, err := output(ctx, "", "go", "mod", "download", module); err != nil {
			return err
		}
		source, err := output(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}", module)
		if err != nil {
			return err
		}
		return os.CopyFS(dir, os.DirFS(source))
	}
	for _, c := range configs {
		list = append(list, subject{name + "/" + string(c), module, create, c, file, function, true})
	}
	return list
}

func matching(re *regexp.Regexp) []subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return !re.MatchString(s.name) })
}

func (s *subject) home(l *lab) string {
	return filepath.Join(l.dir, "modules", strings.ReplaceAll(s.module, "/", "-")+"-"+string(s.config))
}

// copyTo returns the lab's copy of the subject's module, which is a git repository.
func (s *subject) copyTo(ctx context.Context, l *lab) (string, error) {
	dir := s.home(l)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	draft := dir + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	if err := s.create(ctx, draft); err != nil {
		return "", err
	}
	if s.config != ownLinters {
		if err := writeFile(filepath.Join(draft, ".golangci.yml"), configTexts[s.config]); err != nil {
			return "", err
		}
	}
	for _, command := range []string{
		"git init",
		"git add --force .",
		"git -c user.name=bench -c user.email=bench@example.com -c commit.gpgSign=false -c gc.auto=0 commit --no-verify -m copy",
	} {
		if _, err := output(ctx, draft, strings.Fields(command)...); err != nil {
			return "", err
		}
	}
	return dir, os.Rename(draft, dir)
}
