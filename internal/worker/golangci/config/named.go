package config

// This file vets the files that linters would open by themselves.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
)

// vetNamedFiles fails each linter whose settings name a file that may not be
// read, and leaves it no way to open that file.
func (l *Loaded) vetNamedFiles(ctx context.Context, cfg *config.Config) {
	placeholders := config.NewPlaceholderReplacer(cfg)
	settings := &cfg.Linters.Settings
	if err := l.prepareHeader(ctx, &settings.Goheader, placeholders); err != nil {
		l.Unusable["goheader"] = Obstacle{api.Failed, "bad settings: " + err.Error()}
		settings.Goheader = config.GoHeaderSettings{}
	}
	// gocritic takes these keys in any case, and viper does not lower those in a list.
	for check, params := range settings.Gocritic.SettingsPerCheck {
		for key, value := range params {
			if strings.ToLower(check+"."+key) != "ruleguard.rules" {
				continue
			}
			files, err := l.ruleFiles(value, placeholders)
			if err != nil && runsRuleguard(&settings.Gocritic) {
				l.Unusable["gocritic"] = Obstacle{api.Failed, "bad settings: ruleguard's rules: " + err.Error()}
			}
			params[key] = strings.Join(files, ",")
		}
	}
}

// prepareHeader puts the template file's text in place of its path, and disarms
// the git commands that goheader runs on each file.
func (l *Loaded) prepareHeader(ctx context.Context, settings *config.GoHeaderSettings, placeholders *strings.Replacer) error {
	if path := placeholders.Replace(settings.TemplatePath); path != "" && settings.Template == "" {
		l.watch(path)
		text, err := l.ReadNamed(path)
		if err != nil {
			return fmt.Errorf("template-path: %w", err)
		}
		if settings.Template = strings.TrimSpace(string(text)); settings.Template == "" {
			return fmt.Errorf("template-path: %s is empty", path)
		}
	}
	settings.TemplatePath = ""
	if settings.Template == "" {
		return nil
	}
	if !l.watchRepository() {
		return nil
	}
	overrides, err := git.Overrides(ctx, l.Spec.Dir, os.Environ())
	if errors.Is(err, exec.ErrNotFound) { // goheader does without
		return nil
	}
	for _, entry := range overrides {
		name, value, _ := strings.Cut(entry, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// watchRepository fills GitInputs, and reports whether there is a repository. Another
// may yet be created, anywhere below that.
func (l *Loaded) watchRepository() bool {
	root := git.WorkTree(l.Spec.Dir)
	for dir, below := l.Spec.Dir, ""; dir != root && dir != below; dir, below = filepath.Dir(dir), dir {
		l.GitInputs = append(l.GitInputs, filepath.Join(dir, ".git"))
	}
	if root != "" {
		l.GitInputs = append(l.GitInputs, filepath.Join(root, ".git", "config"))
	}
	return root != ""
}

// ruleFiles expands ruleguard's patterns to files that may be read. ruleguard
// will split and expand the result again, so each name must stand for itself.
func (l *Loaded) ruleFiles(setting any, placeholders *strings.Replacer) (files []string, err error) {
	patterns, ok := setting.(string)
	if !ok {
		return nil, errors.New("write one string, with commas between its patterns")
	}
	if patterns == "" {
		return nil, nil
	}
	for pattern := range strings.SplitSeq(placeholders.Replace(patterns), ",") {
		pattern = strings.TrimSpace(pattern)
		matches, err := filepath.Glob(pattern)
		if len(matches) != 1 || matches[0] != pattern {
			l.watch(filepath.Dir(pattern))
		}
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("no file matches %q", pattern)
		}
		for _, file := range matches {
			l.watch(file)
			if err := l.MayRead(file); err != nil {
				return nil, err
			}
			if strings.ContainsAny(filepath.ToSlash(file), `,*?[\$`) || strings.TrimSpace(file) != file {
				return nil, fmt.Errorf("ruleguard would take the name %q for a pattern; rename it", file)
			}
		}
		files = append(files, matches...)
	}
	for _, file := range files {
		l.watchNamedPackages(file)
	}
	return files, nil
}

// quotedPath matches a package's path, alone or in the qualified name of a type.
var quotedPath = regexp.MustCompile("[\"`]\\*?([\\w./~-]+?)(?:\\.[A-Z][\\w.]*)?[\"`]")

// watchNamedPackages makes inputs of the packages that a rule file may name. ruleguard
// type-checks them by itself, whether or not the checked code imports them.
func (l *Loaded) watchNamedPackages(ruleFile string) {
	goMod := filepath.Join(l.Spec.Dir, "go.mod")
	l.watch(goMod)                    // for the versions of other modules' packages
	rules, _ := l.ReadNamed(ruleFile) // ruleguard reports a failure
	modules, _ := source.ReadFile(goMod)
	for _, match := range quotedPath.FindAllStringSubmatch(string(rules), -1) {
		rest, own := strings.CutPrefix(match[1]+"/", modfile.ModulePath(modules)+"/")
		if !own {
			continue
		}
		dir := filepath.Join(l.Spec.Dir, rest)
		l.watch(dir)
		entries, _ := os.ReadDir(dir) // it may yet appear
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				l.watch(filepath.Join(dir, name))
			}
		}
	}
}

// watch notes where a path leads and, if that may be read, makes it an input.
func (l *Loaded) watch(path string) {
	if _, watched := l.targets[path]; watched {
		return
	}
	target := env.Resolve(l.Spec.Dir, path)
	if l.targets[path] = target; l.trusts(path, target) {
		l.Inputs = append(l.Inputs, target)
	}
}

// Relinked reports whether a path that the config names now leads elsewhere,
// which puts it out of date just as a change to its Inputs does.
func (l *Loaded) Relinked() bool {
	for path, target := range l.targets {
		if env.Resolve(l.Spec.Dir, path) != target {
			return true
		}
	}
	return false
}

var godoclintConfigs = []string{
	".godoc-lint.yaml", ".godoc-lint.yml", ".godoc-lint.json", ".godoclint.yaml", ".godoclint.yml", ".godoclint.json",
}

// OwnConfigs lists the config files of its own that a linter would read for the
// package in dir. On an error, one may not be read and the linter must not run.
func (l *Loaded) OwnConfigs(linter, dir string) (files []string, err error) {
	for ; linter == "godoclint" && env.Within(l.Spec.Dir, dir); dir = filepath.Dir(dir) {
		for _, name := range godoclintConfigs {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				continue
			}
			if err := l.MayRead(path); err != nil {
				return nil, err
			}
			files = append(files, path)
		}
		if dir == l.Spec.Dir {
			break
		}
	}
	return files, nil
}
