package golangci

// This file vets the files that linters would open by themselves.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
)

// vetNamedFiles fails each linter whose settings name a file that may not be
// read, and leaves it no way to open that file.
func (s *Setup) vetNamedFiles(ctx context.Context, cfg *config.Config) {
	placeholders := config.NewPlaceholderReplacer(cfg)
	settings := &cfg.Linters.Settings
	if err := s.prepareHeader(ctx, &settings.Goheader, placeholders); err != nil {
		s.unusable["goheader"] = obstacle{api.Failed, "bad settings: " + err.Error()}
		settings.Goheader = config.GoHeaderSettings{}
	}
	// gocritic takes these keys in any case, and viper does not lower those in a list.
	for check, params := range settings.Gocritic.SettingsPerCheck {
		for key, value := range params {
			if strings.ToLower(check+"."+key) != "ruleguard.rules" {
				continue
			}
			files, err := s.ruleFiles(value, placeholders)
			if err != nil && runsRuleguard(&settings.Gocritic) {
				s.unusable["gocritic"] = obstacle{api.Failed, "bad settings: ruleguard's rules: " + err.Error()}
			}
			params[key] = strings.Join(files, ",")
		}
	}
}

func runsRuleguard(settings *config.GoCriticSettings) bool {
	for _, check := range builtInChecks() {
		if check.Name == "ruleguard" {
			return runsCheck(settings, check)
		}
	}
	return true
}

// prepareHeader puts the template file's text in place of its path, and disarms
// the git commands that goheader runs on each file.
func (s *Setup) prepareHeader(ctx context.Context, settings *config.GoHeaderSettings, placeholders *strings.Replacer) error {
	if path := placeholders.Replace(settings.TemplatePath); path != "" && settings.Template == "" {
		s.watch(path)
		text, err := s.readNamed(path)
		if err != nil {
			return fmt.Errorf("template-path: %w", err)
		}
		if settings.Template = strings.TrimSpace(string(text)); settings.Template == "" {
			return fmt.Errorf("template-path: %s is empty", path)
		}
	}
	settings.TemplatePath = ""
	root := env.Nearest(s.spec.Dir, ".git") // the one that git finds, even a home directory
	if settings.Template == "" || root == "" {
		return nil
	}
	s.Inputs = append(s.Inputs, filepath.Join(root, ".git", "config"))
	overrides, err := git.Overrides(ctx, s.spec.Dir, os.Environ())
	if errors.Is(err, exec.ErrNotFound) { // goheader does without
		return nil
	}
	for name, value := range overrides {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// ruleFiles expands ruleguard's patterns to files that may be read. ruleguard
// will split and expand the result again, so each name must stand for itself.
func (s *Setup) ruleFiles(setting any, placeholders *strings.Replacer) (files []string, err error) {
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
			s.watch(filepath.Dir(pattern))
		}
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("no file matches %q", pattern)
		}
		for _, file := range matches {
			s.watch(file)
			if err := s.MayRead(file); err != nil {
				return nil, err
			}
			if strings.ContainsAny(filepath.ToSlash(file), `,*?[\$`) || strings.TrimSpace(file) != file {
				return nil, fmt.Errorf("ruleguard would take the name %q for a pattern; rename it", file)
			}
		}
		files = append(files, matches...)
	}
	return files, nil
}

// watch notes where a path leads and, if that may be read, makes it an input.
func (s *Setup) watch(path string) {
	if _, watched := s.targets[path]; watched {
		return
	}
	target := env.Resolve(s.spec.Dir, path)
	if s.targets[path] = target; s.trusts(path, target) {
		s.Inputs = append(s.Inputs, target)
	}
}

// Relinked reports whether a path that the config names now leads elsewhere,
// which puts the Setup out of date just as a change to its Inputs does.
func (s *Setup) Relinked() bool {
	for path, target := range s.targets {
		if env.Resolve(s.spec.Dir, path) != target {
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
func (s *Setup) OwnConfigs(linter, dir string) (files []string, err error) {
	for ; linter == "godoclint" && env.Within(s.spec.Dir, dir); dir = filepath.Dir(dir) {
		for _, name := range godoclintConfigs {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				continue
			}
			if err := s.MayRead(path); err != nil {
				return nil, err
			}
			files = append(files, path)
		}
		if dir == s.spec.Dir {
			break
		}
	}
	return files, nil
}
