package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

type table struct {
	rounds  int
	groups  []group
	skipped []string
}

// A group is the rows of one kind of work.
type group struct {
	kind
	rival string
	once  bool
	rows  []row
}

type row struct {
	subject      string
	ours, theirs sample
}

// speed is how many times faster hotlint was.
func (r row) speed() float64 { return ratio(r.theirs.time, r.ours.time) }

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

func meanSpeed(rows []row) float64 {
	var sum float64
	for _, r := range rows {
		sum += math.Log(r.speed())
	}
	return math.Exp(sum / float64(len(rows)))
}

// A target is what a group must reach. A zero field asks nothing.
type target struct {
	mean, each float64       // speeds
	slack      time.Duration // by which a row may be slower
}

func (t target) judge(rows []row) string {
	var terms []string
	if t.mean > 0 {
		terms = append(terms, fmt.Sprintf("mean %.2g×", t.mean))
	}
	if t.each > 0 {
		terms = append(terms, fmt.Sprintf("each %.2g×", t.each))
	}
	if t.slack > 0 {
		terms = append(terms, fmt.Sprintf("each within %d ms", t.slack.Milliseconds()))
	}
	missed := meanSpeed(rows) < t.mean || slices.ContainsFunc(rows, func(r row) bool {
		return r.speed() < t.each || t.slack > 0 && r.ours.time > r.theirs.time+t.slack
	})
	return strings.Join(terms, ", ") + ": " + verdict(!missed)
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// printSummary prints a row for each kind of work, as docs/performance.md has them.
func (t *table) printSummary(out io.Writer) {
	printHeader(out, "Work", "Against", "Subjects", "hotlint", "Speed", "Lowest")
	for _, g := range t.groups {
		if len(g.rows) == 0 {
			continue
		}
		byTime := slices.SortedFunc(slices.Values(g.rows), func(a, b row) int { return cmp.Compare(a.ours.time, b.ours.time) })
		took := slices.Compact([]string{milliseconds(byTime[0].ours.time), milliseconds(byTime[len(byTime)-1].ours.time)})
		lowest := slices.MinFunc(g.rows, func(a, b row) int { return cmp.Compare(a.speed(), b.speed()) })
		printRow(out, g.title, g.rival, strconv.Itoa(len(g.rows)), strings.Join(took, " to "), "**"+times(meanSpeed(g.rows))+"**", times(lowest.speed()))
	}
	fmt.Fprintln(out)
}

func (t *table) print(out io.Writer) {
	t.printSummary(out)
	printHeader(out, "Work and subject", "hotlint", "Rival", "Speed", "Target", "All of hotlint", "Its worker", "Rival's peak")
	for _, g := range t.groups {
		if len(g.rows) == 0 {
			continue
		}
		title := fmt.Sprintf("**%s**, against %s", g.title, g.rival)
		if g.once {
			title += " (one round)"
		}
		printRow(out, title, "", "", "**"+times(meanSpeed(g.rows))+"**", g.target.judge(g.rows), "", "", "")
		for _, r := range g.rows {
			printRow(out, r.subject, milliseconds(r.ours.time), milliseconds(r.theirs.time), times(r.speed()), "",
				megabytes(r.ours.all), megabytes(r.ours.worker), megabytes(r.theirs.all))
		}
	}
	fmt.Fprintf(out, `
Times are medians of %d rounds after a warm-up, the tools taking turns. Each edit is new text, and every
answer was checked for the finding that it planted. The work is the edited package unless a row says
otherwise. A bold speed is the geometric mean of the rows below it. A subject runs with golangci-lint's
default linters or with its module's own config. To keep a full run short, only body edits use every subject.

Memory is peak resident memory during the timed work. "All of hotlint" adds up the peaks of its
processes (servers, daemon and workers), but for a client that is gone within %d ms. golangci-lint's
figure is its max RSS, which leaves out the go commands that run beside it unless one of them is larger.
`, t.rounds, pollInterval.Milliseconds())
	for _, note := range append(t.moduleSize(), t.skipped...) {
		fmt.Fprintf(out, "\n%s\n", note)
	}
}

// moduleSize says what the number of packages costs a body edit, if both generated modules ran.
func (t *table) moduleSize() (notes []string) {
	for _, g := range t.groups {
		took := map[string]time.Duration{}
		for _, r := range g.rows {
			took[r.subject] = r.ours.time
		}
		if few, many := took[fewPackages.name], took[manyPackages.name]; g.name == "mcp" && few > 0 && many > 0 {
			notes = append(notes, fmt.Sprintf("The same body edit takes %s as long among 2,000 packages as among 200 (at most 2×: %s).",
				times(ratio(many, few)), verdict(many <= 2*few)))
		}
	}
	return notes
}

// printHeader starts a Markdown table whose columns after the first hold figures.
func printHeader(out io.Writer, cells ...string) {
	printRow(out, cells...)
	fmt.Fprintf(out, "|---|%s\n", strings.Repeat("--:|", len(cells)-1))
}

func printRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func times(ratio float64) string {
	if ratio < 1 {
		return fmt.Sprintf("%.2f×", ratio)
	}
	return fmt.Sprintf("%.1f×", ratio)
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", ratio(d, time.Millisecond))
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

func megabytes(size int64) string {
	if size == 0 {
		return ""
	}
	return fmt.Sprintf("%d MB", size>>20)
}
