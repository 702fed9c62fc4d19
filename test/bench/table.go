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
	seed    uint64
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

// A row is a subject's median round, or one edit of a trial with places.
type row struct {
	subject      string
	ours, theirs sample
}

// speed is how many times faster hotlint was.
func (r row) speed() float64 { return ratio(r.theirs.time, r.ours.time) }

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

// mean returns a row with the geometric means of some rows' times, and their highest memory.
func mean(rows []row) row {
	side := func(of func(row) sample) sample {
		var samples []sample
		var sum float64
		for _, r := range rows {
			samples = append(samples, of(r))
			sum += math.Log(float64(of(r).time))
		}
		return sample{time.Duration(math.Round(math.Exp(sum / float64(len(rows))))), summarise(samples).memory}
	}
	return row{rows[0].subject, side(func(r row) sample { return r.ours }), side(func(r row) sample { return r.theirs })}
}

// slowestTenth returns the rows with the lowest speeds, the very lowest first.
func slowestTenth(rows []row) []row {
	return slices.SortedFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(a.speed(), b.speed()) })[:(len(rows)+9)/10]
}

// bySubject returns the mean of each subject's rows, which follow each other.
func bySubject(rows []row) (means []row) {
	for from, to := 0, 1; from < len(rows); to++ {
		if to == len(rows) || rows[to].subject != rows[from].subject {
			means, from = append(means, mean(rows[from:to])), to
		}
	}
	return means
}

// A target is what a group must reach. A zero field asks nothing.
type target struct {
	mean, tenth, each float64       // speeds
	slack             time.Duration // by which a row may be slower
}

func (t target) judge(rows []row) string {
	var terms []string
	if t.mean > 0 {
		terms = append(terms, fmt.Sprintf("mean %.2g×", t.mean))
	}
	if t.tenth > 0 {
		terms = append(terms, fmt.Sprintf("slowest tenth %.2g×", t.tenth))
	}
	if t.each > 0 {
		terms = append(terms, fmt.Sprintf("each %.2g×", t.each))
	}
	if t.slack > 0 {
		terms = append(terms, fmt.Sprintf("each within %d ms", t.slack.Milliseconds()))
	}
	if len(terms) == 0 {
		return ""
	}
	missed := mean(rows).speed() < t.mean || mean(slowestTenth(rows)).speed() < t.tenth || slices.ContainsFunc(rows, func(r row) bool {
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
	printHeader(out, "Work", "Against", "Subjects", "hotlint", "Speed", "Slowest tenth", "Lowest")
	for _, g := range t.groups {
		if len(g.rows) == 0 {
			continue
		}
		byTime := slices.SortedFunc(slices.Values(g.rows), func(a, b row) int { return cmp.Compare(a.ours.time, b.ours.time) })
		took := slices.Compact([]string{milliseconds(byTime[0].ours.time), milliseconds(byTime[len(byTime)-1].ours.time)})
		count := strconv.Itoa(len(bySubject(g.rows)))
		if g.prime != nil {
			count += fmt.Sprintf(", edits: %d", len(g.rows))
		}
		slowest := slowestTenth(g.rows)
		printRow(out, g.title, g.rival, count, strings.Join(took, " to "),
			"**"+times(mean(g.rows).speed())+"**", times(mean(slowest).speed()), times(slowest[0].speed()))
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
		printRow(out, title, "", "", "**"+times(mean(g.rows).speed())+"**", g.target.judge(g.rows), "", "", "")
		for _, r := range bySubject(g.rows) {
			printRow(out, r.subject, milliseconds(r.ours.time), milliseconds(r.theirs.time), times(r.speed()), "",
				megabytes(r.ours.all), megabytes(r.ours.worker), megabytes(r.theirs.all))
		}
	}
	fmt.Fprintf(out, `
Each edit is new text, and every answer was checked for the finding that it planted. The work is the edited
package unless a row says otherwise; in CI it is the whole module, without a daemon. A subject runs with
golangci-lint's default linters or with its module's own config.

Real functions and packages were chosen by seed %d, and each tool was timed once at each. A warm hotlint had
seen a comment added to that file before. Other times are medians of %d rounds after a warm-up, the tools taking
turns. Speed is the geometric mean of the ratios, over all edits or subjects, and over the lowest tenth of them.

Memory is peak resident memory during the timed work. Without a daemon, it is the most that all of a tool's
processes held at once, go commands included, in readings %d ms apart. With one, "All of hotlint" adds up
the peaks of servers, daemon and workers, and golangci-lint's figure is that of its largest process.
`, t.seed, t.rounds, pollInterval.Milliseconds())
	for _, note := range slices.Concat(t.frontEnds(), t.firstRunMemory(), t.moduleSize(), t.skipped) {
		fmt.Fprintf(out, "\n%s\n", note)
	}
}

func (t *table) rowsOf(name string) []row {
	if at := slices.IndexFunc(t.groups, func(g group) bool { return g.name == name }); at >= 0 {
		return t.groups[at].rows
	}
	return nil
}

// frontEnds compares the other ways to ask with MCP, on the same edits.
func (t *table) frontEnds() (notes []string) {
	const allowedRatio, allowedLag = 1.5, 20 * time.Millisecond
	mcp := t.rowsOf("real-mcp")
	for _, name := range []string{"real-hook", "real-run", "real-lsp"} {
		if rows := t.rowsOf(name); len(rows) > 0 && len(mcp) > 0 {
			took, base := mean(rows).ours.time, mean(mcp).ours.time
			notes = append(notes, fmt.Sprintf("%s takes %s, which is %s the %s of real-mcp (within %s or %s: %s).",
				name, milliseconds(took), times(ratio(took, base)), milliseconds(base),
				times(allowedRatio), milliseconds(allowedLag), verdict(ratio(took, base) <= allowedRatio || took <= base+allowedLag)))
		}
	}
	return notes
}

func (t *table) firstRunMemory() (notes []string) {
	for _, r := range t.rowsOf("first") {
		if r.theirs.all > 0 {
			notes = append(notes, fmt.Sprintf("The first run on %s needs %s golangci-lint's peak memory.", r.subject, times(ratio(r.ours.all, r.theirs.all))))
		}
	}
	return notes
}

// moduleSize says what the number of packages costs a body edit, if both generated modules ran.
func (t *table) moduleSize() (notes []string) {
	took := map[string]time.Duration{}
	for _, r := range t.rowsOf("mcp") {
		took[r.subject] = r.ours.time
	}
	if few, many := took[fewPackages.name], took[manyPackages.name]; few > 0 && many > 0 {
		notes = append(notes, fmt.Sprintf("The same body edit takes %s as long among 2,000 packages as among 200 (at most 2×: %s).",
			times(ratio(many, few)), verdict(many <= 2*few)))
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
