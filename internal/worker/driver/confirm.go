package driver

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// proof says for which inputs something was computed on the whole package, or
// found to equal what was. It is zero for what was put together from an earlier
// version's, and names that version in a spared importer's.
type proof struct {
	key   source.Hash // the result's
	exact source.Hash // the node's, unless it came from disk
}

// Difference is how a whole package's analysis contradicts a result that came by
// a shortcut. Each is a fault in hotlint.
type Difference struct {
	api.Correction
	Package string
	// Details has a line for each issue that only one side has.
	Details []string
}

// shownDetails is enough to find the cause, and keeps a message readable.
const shownDetails = 12

func (d *Difference) Error() string {
	return fmt.Sprintf("warm and whole analyses of %s differ in %s:\n\t%s",
		d.Package, strings.Join(d.Analyzers, ", "), strings.Join(d.Details[:min(len(d.Details), shownDetails)], "\n\t"))
}

// verified returns a result once a whole analysis of the node's very source has
// agreed with it. The error may be a *Difference.
func (r *run) verified(n *node, res *result) (*result, error) {
	doubted := slices.DeleteFunc(slices.Clone(n.linters), func(linter task) bool { return res.report(linter).proof.exact == n.exact })
	if n.pkg.Immutable != "" || res.proof.exact == n.exact && len(doubted) == 0 {
		return res, nil
	}
	// The rest must not pass for confirmed along with these.
	for _, linter := range res.unproven() {
		if !slices.ContainsFunc(doubted, func(t task) bool { return t.Name == linter.Name }) {
			doubted = append(doubted, linter)
		}
	}
	confirmed, difference, err := r.confirm(n, res, doubted)
	if difference != nil {
		return nil, difference
	}
	return confirmed, err
}

// unproven returns the tasks of the reports that were put together from earlier ones.
func (res *result) unproven() (tasks []task) {
	for _, report := range res.reports {
		if report.proof == (proof{}) {
			tasks = append(tasks, report.task)
		}
	}
	return tasks
}

// confirm analyses a package whole, with some linters, and stores the outcome. It
// puts a proven result in the place of warm: warm's own content unless they differ.
//
// The analysis shares neither syntax nor scratch files with any other, so it needs
// no turn and holds nobody up.
func (r *run) confirm(n *node, warm *result, linters []task) (*result, *Difference, error) {
	whole, err := r.analyse(n.copyApart(linters), nil, nil)
	if err != nil {
		return nil, nil, err
	}
	difference := differenceOf(n, warm, whole)
	agreed := *warm
	agreed.proof, agreed.reports = whole.proof, maps.Clone(warm.reports)
	for name, report := range warm.reports {
		if whole.reports[name] == nil {
			whole.reports[name] = report
		} else {
			agreed.reports[name] = new(*report)
			agreed.reports[name].proof = whole.proof
		}
	}
	r.driver.save(n, whole)
	proven := &agreed
	if difference != nil {
		proven = whole
	}
	r.driver.slot(n.pkg.ID).replace(warm, proven)
	return proven, difference, nil
}

func (n *node) copyApart(linters []task) *node {
	return &node{pkg: n.pkg, imports: n.imports, linters: linters, key: n.key, exact: n.exact, frame: n.frame, apart: true}
}

// differenceOf returns nil if warm agrees with all that whole has.
func differenceOf(n *node, warm, whole *result) *Difference {
	d := &Difference{Correction: api.Correction{Dir: n.pkg.Dir}, Package: n.pkg.ID}
	d.compareIssues(api.Typecheck, warm.errors, whole.errors, func(api.Issue) bool { return false })
	files := hashes(n.pkg)
	for _, name := range slices.Sorted(maps.Keys(whole.reports)) {
		ours, theirs := warm.reports[name], whole.reports[name]
		if ours.Blocked != theirs.Blocked || (ours.Failure == "") != (theirs.Failure == "") {
			d.add(name, fmt.Sprintf("%s ran to its end on one side only: %s%s", name, ours.Failure, theirs.Failure))
		} else if ours.Failure == "" {
			d.compareIssues(name, ours.Issues, theirs.Issues, func(issue api.Issue) bool {
				_, isOwn := files[issue.Path] // a //line directive can lead one astray, and nobody is shown that
				return !isOwn && filepath.Base(issue.Path) != "go.mod" || theirs.task.Varies != nil && theirs.task.Varies(issue)
			})
		}
	}
	if warm.surface.api != whole.surface.api {
		before := len(d.Details)
		for name, sum := range whole.factSums {
			if ours, known := warm.factSums[name]; known && ours != sum {
				d.add(name, "the facts of "+name)
			}
		}
		if len(d.Details) == before {
			d.add("summary", "what importers see of the package")
		}
	}
	if len(d.Details) == 0 {
		return nil
	}
	slices.Sort(d.Details)
	d.Analyzers = sortedSet(d.Analyzers)
	return d
}

func (d *Difference) add(analyzer, detail string) {
	d.Analyzers, d.Details = append(d.Analyzers, analyzer), append(d.Details, detail)
}

func (d *Difference) compareIssues(linter string, warm, whole []api.Issue, leftOut func(api.Issue) bool) {
	surplus, issues := map[string]int{}, map[string]api.Issue{}
	for sign, side := range map[int][]api.Issue{+1: warm, -1: whole} {
		for _, issue := range side {
			if !leftOut(issue) {
				content := contentOf(issue)
				surplus[content], issues[content] = surplus[content]+sign, issue
			}
		}
	}
	for content, count := range surplus {
		if count == 0 {
			continue
		}
		issue, analyzer, side := issues[content], linter, "whole"
		if issue.Analyzer != "" && issue.Analyzer != linter {
			analyzer += "/" + issue.Analyzer
		}
		if count > 0 {
			side = "warm"
		}
		d.add(analyzer, fmt.Sprintf("%s:%d:%d: only %s: %q (%s)", issue.Path, issue.Line, issue.Column, side, issue.Text, analyzer))
	}
}

// contentOf leaves out the order of a fix's edits, which some linters take from a map.
func contentOf(issue api.Issue) string {
	issue.Fixes = slices.Clone(issue.Fixes)
	for i, fix := range issue.Fixes {
		issue.Fixes[i].Edits = slices.SortedStableFunc(slices.Values(fix.Edits), func(a, b api.Edit) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
		})
	}
	return fmt.Sprintf("%v", issue)
}
