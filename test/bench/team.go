package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

const cacheProgram = "github.com/bradfitz/go-tool-cache/cmd/go-cacher@v0.0.0-20260919185303-c660171c910c"

// teammate has one checkout fill a cache program's directory, and then runs in
// a second checkout that shares nothing else of hotlint's with it.
func teammate(ctx context.Context, s *site) (asker, error) {
	if err := s.install(ctx, cacheProgram); err != nil {
		return nil, err
	}
	dir, err := s.tempDir()
	if err != nil {
		return nil, err
	}
	if s.latest, err = changeNothing(ctx, s); err != nil {
		return nil, err
	}
	second := filepath.Join(dir, "checkout")
	if err := copyTree(second, s.root); err != nil {
		return nil, err
	}
	if _, err := output(ctx, second, "git", "init"); err != nil {
		return nil, err
	}
	runIn := func(ctx context.Context, root string) (answer, error) {
		cmd := s.command(ctx, s.link, s.runArguments()...)
		cmd.Dir, cmd.Env = root, slices.Concat(cmd.Env, []string{
			"HOTLINT_CACHE=" + filepath.Join(dir, fmt.Sprint("local", serial())),
			fmt.Sprintf(`%s="%s" -cache-dir "%s"`, api.CacheProgramVariable, s.program("go-cacher"), filepath.Join(dir, "shared")),
		})
		a, err := execute(cmd)
		if err == nil && strings.Contains(a.text, api.CacheProgramVariable) {
			err = fmt.Errorf("the cache program failed:\n%.2000s", a.text)
		}
		return a, err
	}
	_, err = runIn(ctx, s.root)
	return func(ctx context.Context, _ *change) (answer, error) { return runIn(ctx, second) }, err
}

// findingLine matches a finding in golangci-lint's text format.
var findingLine = regexp.MustCompile(`(?m)^\S+:\d+(:\d+)?: .*`)

// sameFindings compares two outputs of `run`.
func sameFindings(ours, theirs string) error {
	count := map[string]int{}
	for _, line := range findingLine.FindAllString(ours, -1) {
		count[line]++
	}
	for _, line := range findingLine.FindAllString(theirs, -1) {
		count[line]--
	}
	var differences []string
	for line, surplus := range count {
		if surplus != 0 {
			differences = append(differences, fmt.Sprintf("%+d %s", surplus, line))
		}
	}
	if slices.Sort(differences); len(differences) > 0 {
		return fmt.Errorf("hotlint has more (+) or fewer (-) findings than its rival:\n%.2000s", strings.Join(differences, "\n"))
	}
	return nil
}
