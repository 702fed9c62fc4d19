package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// golangciLintForEachBuild runs golangci-lint for each build of `--platform all` in turn.
// Each that compiles must have the planted finding.
func golangciLintForEachBuild(ctx context.Context, s *site) (asker, error) {
	builds, err := s.allBuilds(ctx)
	if err != nil {
		return nil, err
	}
	log.Printf("the builds of %s are %s", s.name, strings.Join(builds, ", "))
	return func(ctx context.Context, c *change) (last answer, err error) {
		for _, build := range builds {
			pair, tags, _ := strings.Cut(build, "+")
			goos, goarch, _ := strings.Cut(pair, "/")
			args := s.runArguments()
			if tags != "" {
				args = append(args, "--build-tags="+strings.ReplaceAll(tags, "+", ","))
			}
			cmd := s.command(ctx, s.golangci, args...)
			cmd.Env = slices.Concat(cmd.Env, []string{"GOOS=" + goos, "GOARCH=" + goarch})
			switch a, err := execute(cmd); {
			case err != nil:
				return a, err
			case strings.Contains(a.text, c.proof):
				last = a
			case !a.hasCompileError():
				return answer{text: "For " + build + ":\n" + a.text}, nil
			}
		}
		return last, nil
	}, nil
}

// allBuilds returns the builds that `--platform all` chooses. A report names them
// only for findings that differ, so it plants a compile error that quotes the system.
func (s *site) allBuilds(ctx context.Context) (builds []string, err error) {
	clause, err := s.packageClause()
	if err != nil {
		return nil, err
	}
	probe := filepath.Join(s.root, s.packageDir(), "probe"+fmt.Sprint(serial())+".go")
	if err := writeFile(probe, clause+"\n\nimport \"runtime\"\n\nvar _ = map[string]int{runtime.GOOS: 1, runtime.GOOS: 2}\n"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Remove(probe)) }()
	out, _ := s.command(ctx, s.hotlint, s.checkArguments("check", "--platform=all", "--format=json")...).Output() // it has findings
	var report struct {
		Files []struct {
			Diagnostics []struct{ Data struct{ Platforms []string } }
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, err
	}
	for _, file := range report.Files {
		for _, d := range file.Diagnostics {
			builds = append(builds, d.Data.Platforms...)
		}
	}
	if len(builds) == 0 {
		return nil, errors.New("one system has all the files")
	}
	slices.Sort(builds)
	return slices.Compact(builds), nil
}
