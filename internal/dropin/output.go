package dropin

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/golangci/golangci-lint/v2/pkg/printers"
	"github.com/golangci/golangci-lint/v2/pkg/result"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"

	"github.com/hotlint/hotlint/internal/api"
)

// process applies those of golangci-lint's processors that a worker leaves out.
func (r *run) process(issues []*result.Issue) ([]*result.Issue, error) {
	log, caps := r.log.Child(logutils.DebugKeyRunner), &r.cfg.Issues
	return pass(issues,
		processors.NewUniqByLine(caps.UniqByLine),
		processors.NewMaxSameIssues(caps.MaxSameIssues, log.Child(logutils.DebugKeyMaxSameIssues), r.cfg),
		processors.NewMaxFromLinter(caps.MaxIssuesPerLinter, log.Child(logutils.DebugKeyMaxFromLinter), r.cfg),
		processors.NewPathPrettifier(log, &r.cfg.Output),
		processors.NewSortResults(&r.cfg.Output),
	)
}

// warnUnused has golangci-lint's exclusions meet the issues again, to name those that match none.
func (r *run) warnUnused(unfiltered []api.Issue) error {
	log, exclusions := r.log.Child(logutils.DebugKeyRunner), &r.cfg.Linters.Exclusions
	if !exclusions.WarnUnused {
		return nil
	}
	paths, err := processors.NewExclusionPaths(log, exclusions)
	if err != nil {
		return err
	}
	issues := make([]*result.Issue, len(unfiltered))
	for i, issue := range unfiltered {
		issues[i] = r.newIssue(issue.Linter, issue.Text, issue.Path, issue.Line)
	}
	rules := processors.NewExclusionRules(log.Child(logutils.DebugKeyExclusionRules), fsutils.NewLineCache(fsutils.NewFileCache()), exclusions)
	if _, err = pass(issues, paths, processors.NewGeneratedFileFilter(exclusions.Generated), rules); err != nil {
		log.Warnf("Cannot tell which exclusions are unused: %v", err) // as for a file that does not parse
	}
	return nil
}

func pass(issues []*result.Issue, chain ...processors.Processor) (_ []*result.Issue, err error) {
	for _, processor := range chain {
		if issues, err = processor.Process(issues); err != nil {
			return nil, err
		}
		processor.Finish()
	}
	return issues, nil
}

// outputFiles maps each format that goes to a file to its path, as written.
func (r *run) outputFiles() map[string]string {
	f := &r.cfg.Output.Formats
	paths := map[string]string{
		"text": f.Text.Path, "json": f.JSON.Path, "tab": f.Tab.Path, "html": f.HTML.Path, "checkstyle": f.Checkstyle.Path,
		"code-climate": f.CodeClimate.Path, "junit-xml": f.JUnitXML.Path, "teamcity": f.TeamCity.Path, "sarif": f.Sarif.Path,
	}
	maps.DeleteFunc(paths, func(_, path string) bool { return path == "" || path == "stdout" || path == "stderr" })
	return paths
}

// confineOutput vets the output files that the config chooses. A flag may choose any.
func (r *run) confineOutput() error {
	for format, path := range r.outputFiles() {
		flag := "output." + format + ".path"
		if r.flags.Changed(flag) || path == os.DevNull {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.cfg.GetBasePath(), path)
		}
		// The printer makes the directories by the cleaned path, which may lead elsewhere.
		if err := cmp.Or(r.confine(path, r.options.Config), r.confine(filepath.Clean(path), r.options.Config)); err != nil {
			return fmt.Errorf("output.formats.%s.path: %w; move it inside, or pass it as --%s", format, err, flag)
		}
	}
	return nil
}

func (r *run) print(issues []*result.Issue) (err error) {
	r.withGlobals(r.colors(r.Env.Terminal), func() {
		var printer *printers.Printer
		if printer, err = printers.NewPrinter(r.log, &r.cfg.Output.Formats, &r.report, r.cfg.GetBasePath()); err == nil {
			err = printer.Print(issues)
		}
	})
	if err == nil && r.cfg.Output.ShowStats {
		r.printStats(issues)
	}
	return err
}

func (r *run) printStats(issues []*result.Issue) {
	if len(issues) == 0 {
		fmt.Fprintln(&r.stdout, "0 issues.")
		return
	}
	counts := map[string]int{}
	for _, issue := range issues {
		counts[issue.FromLinter]++
	}
	fmt.Fprintln(&r.stdout, len(issues), "issues:")
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&r.stdout, "* %s: %d\n", name, counts[name])
	}
}
