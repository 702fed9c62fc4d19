package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// inspectionFlags are the flags with which check and fix say what to look at.
type inspectionFlags struct {
	options       *optionFlags
	selection     *api.Selection
	stdinPath     string
	newFromRev    string
	since         string
	platforms     []string
	noRecurse     bool
	allowExcluded bool
}

func addInspectionFlags(cmd *cobra.Command) *inspectionFlags {
	f := &inspectionFlags{options: addOptionFlags(cmd).withNoConfig(cmd), selection: addSelectionFlags(cmd)}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		// An unset shell variable must not come to mean the whole directory.
		if slices.Contains(args, "") || cmd.Flags().Changed("stdin-path") && f.stdinPath == "" {
			return errors.New(`a path is empty; use "." for the working directory`)
		}
		if cmd.Flags().Changed("since") && f.since == "" {
			return errors.New("--since needs a revision, such as HEAD or main")
		}
		if cmd.Flags().Changed("platform") && len(f.platforms) == 0 {
			return errors.New("--platform needs a platform, such as windows, or all")
		}
		if f.stdinPath != "" && len(args) > 0 {
			return errors.New("--stdin-path names the one file to look at; give no PATH with it")
		}
		return nil
	}
	cmd.Flags().StringVar(&f.stdinPath, "stdin-path", "", "take the text of `FILE`, which need not exist, from stdin")
	cmd.Flags().StringVar(&f.since, "since", "", "keep only findings that the merge base of git revision `REV` and HEAD lacks")
	cmd.Flags().StringVar(&f.newFromRev, "new-from-rev", "", "keep only findings on lines changed since git revision `REV`")
	cmd.Flags().StringSliceVar(&f.platforms, "platform", nil, "check these `PLATFORMS`, each GOOS[/GOARCH][+TAG...], or \"all\"")
	cmd.Flags().BoolVar(&f.noRecurse, "no-recurse", false, "take a directory to mean only its own package")
	cmd.Flags().BoolVar(&f.allowExcluded, "allow-excluded", false, "do not fail over a named file that no build here includes")
	return f
}

// request returns what the parsed flags and the PATH arguments ask for. With
// --stdin-path it reads stdin, and that file is the request's only path.
func (f *inspectionFlags) request(e *env.Env, args []string) (*api.InspectRequest, error) {
	req := &api.InspectRequest{
		Options:   f.options.options(e),
		Query:     api.Query{Selection: *f.selection, NewFromRev: f.newFromRev, Since: f.since, Platforms: f.platforms},
		Paths:     resolvePaths(e, args),
		Recursive: !f.noRecurse,
	}
	if f.stdinPath == "" {
		return req, nil
	}
	text, err := io.ReadAll(io.LimitReader(e.Stdin, source.MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading stdin: %w", err)
	}
	if len(text) > source.MaxSize {
		return nil, fmt.Errorf("stdin holds more than %d MB, the limit for one file", source.MaxSize>>20)
	}
	path := e.Resolve(f.stdinPath)
	req.Paths = []string{path}
	req.Query.Overlay.Files = map[string][]byte{path: text}
	return req, nil
}

// exitStatus is the status that a result earns.
func (f *inspectionFlags) exitStatus(result *api.Result) int {
	missed := func(path string) bool {
		return !f.allowExcluded || !slices.ContainsFunc(result.Skipped, func(skip api.Skip) bool { return skip.Kind == api.Excluded && skip.Path == path })
	}
	switch {
	case slices.ContainsFunc(result.Unchecked, missed) || slices.ContainsFunc(result.Skipped, func(skip api.Skip) bool { return skip.Kind.Fails() }):
		return ExitTrouble
	case len(result.Findings) > 0:
		return ExitFindings
	default:
		return ExitClean
	}
}
