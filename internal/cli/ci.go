package cli

import (
	"cmp"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/dropin/printers"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/report"
)

// writeForCI prints a result in a format that has only findings. Its remarks go
// to stderr, and those that fail the run also become findings of hotlint's own,
// so that the document is never read as clean.
func (f *outputFlags) writeForCI(e *env.Env, result *api.Result) error {
	r := report.Page(result, e.Dir, nil)
	text := f.newText(e, e.Stderr, e.StderrTerminal)
	text.remarks(r)
	if err := text.Flush(); err != nil {
		return err
	}
	findings := slices.Clone(result.Findings)
	for i := range findings {
		findings[i].Message += report.Platforms(&findings[i])
	}
	addTrouble := func(path, message string) {
		findings = append(findings, api.Finding{Path: e.Resolve(path), At: api.Position{Line: 1, Column: 1}, Linter: "hotlint", Message: message})
	}
	for _, skip := range r.Skipped {
		if skip.Kind.Fails() {
			addTrouble(skip.Path, skip.String())
		}
	}
	for _, path := range r.Unexplained() {
		addTrouble(path, report.NothingChecked(path))
	}
	nameFromRepository(e, findings)
	return printers.Print(e.Stdout, f.format.value, findings)
}

// nameFromRepository makes the findings' paths start where CI systems look them
// up: at the root of the working directory's repository, submodules included.
func nameFromRepository(e *env.Env, findings []api.Finding) {
	checkout := env.Repository(e.Environ, e.Dir)
	names := map[string]string{}
	for i := range findings {
		path := findings[i].Path
		if names[path] == "" {
			names[path] = env.Relative(cmp.Or(checkout, env.Repository(e.Environ, path), e.Dir), path)
		}
		findings[i].Path = names[path]
	}
}
