package hook

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/mark"
)

// baseline is the code without the agent's changes: the earlier text of each
// changed file.
type baseline map[string]earlier

type earlier struct {
	text  []byte
	guess bool
}

func (b baseline) text(path string) []byte {
	if e, ok := b[path]; ok {
		return e.text
	}
	return readText(path)
}

// sure returns the part of the baseline that is no guess.
func (b baseline) sure() baseline {
	sure := maps.Clone(b)
	maps.DeleteFunc(sure, func(_ string, e earlier) bool { return e.guess })
	return sure
}

// overlay returns the baseline as the runtime takes it.
func (b baseline) overlay() api.Overlay {
	overlay := api.Overlay{Files: map[string][]byte{}}
	for path, e := range b {
		switch {
		case !isGo(path):
		case len(e.text) == 0:
			overlay.Absent = append(overlay.Absent, path)
		default:
			overlay.Files[path] = e.text
		}
	}
	return overlay
}

// holds reports whether a file exists in the baseline, or a directory has Go files there.
func (b baseline) holds(path string) bool {
	for name, e := range b {
		if isGo(name) && len(e.text) > 0 && (name == path || unitOf(name) == path) {
			return true
		}
	}
	_, changed := b[path]
	entries, err := os.ReadDir(path)
	if err != nil {
		return env.Exists(path) && (!changed || !isGo(path))
	}
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		_, changed := b[filepath.Join(path, entry.Name())]
		return isGo(entry.Name()) && !changed
	})
}

// review works out which findings of some units are the agent's.
type review struct {
	*handling
	request api.InspectRequest
	// modules are inspected whole, beside the request's paths.
	modules []string
	base    baseline
	// before and beforeSure are the findings with all changes undone, and with
	// those undone that are surely the agent's. Both are nil until needed.
	before, beforeSure *api.Result
	// unfixed holds the findings with the hook's own fixes undone, or is nil.
	unfixed *api.Result

	// now is the latest inspection, and entries[i] the ledger's line for its
	// finding i. They join the ledger with record.
	now     *api.Result
	entries []entry
	// unpaired are the ledger's other entries.
	unpaired []entry
}

// newReview prepares the review of the units that the baseline's files lie in.
func (h *handling) newReview(base baseline) *review {
	var paths []string
	for path := range base {
		// Naming the file too gets it checked under the build tags that it needs.
		paths = append(paths, unitOf(path), path)
	}
	slices.Sort(paths)
	return &review{handling: h, base: base, request: api.InspectRequest{Paths: slices.Compact(paths)}}
}

// findings inspects the code with a baseline's changes undone, or as it is for nil.
func (r *review) findings(ctx context.Context, undone baseline) (*api.Result, error) {
	req := r.request
	req.Query.Overlay = undone.overlay()
	req.Paths = slices.DeleteFunc(slices.Clone(req.Paths), func(path string) bool { return !undone.holds(path) })
	if req.Paths = append(req.Paths, r.modules...); len(req.Paths) == 0 {
		return &api.Result{}, nil
	}
	return r.inspect(ctx, req)
}

// run inspects the code and blames its findings. With current set, the ledger
// is known to hold the baseline's findings, which are then asked for only to
// confirm that something is new. Otherwise they are asked for first, which
// leaves the runtime holding the newer code.
func (r *review) run(ctx context.Context, current bool) error {
	if !current {
		if err := r.inspectBaseline(ctx); err != nil {
			return err
		}
	}
	now, err := r.findings(ctx, nil)
	if err != nil {
		return err
	}
	if unseen := r.match(now); unseen {
		if err := r.inspectBaseline(ctx); err != nil {
			return err
		}
	}
	if r.before == nil {
		return nil
	}
	return r.acquit(ctx, r.blame())
}

func (r *review) inspectBaseline(ctx context.Context) (err error) {
	if r.before != nil {
		return nil
	}
	if r.before, err = r.findings(ctx, r.base); err != nil {
		return err
	}
	r.beforeSure = r.before
	if sure := r.base.sure(); len(sure) < len(r.base) {
		r.beforeSure, err = r.findings(ctx, sure)
	}
	return err
}

// match gives each finding its entry from the ledger, or a new one that calls
// it old. It reports whether any was not in the ledger.
func (r *review) match(now *api.Result) (unseen bool) {
	units := map[string]bool{}
	for path := range r.base {
		units[unitOf(path)] = true
	}
	for i := range now.Findings {
		units[unitOf(now.Findings[i].Path)] = true
	}
	var related []entry
	var known []mark.Mark
	r.now, r.entries, r.unpaired = now, nil, nil
	for _, e := range r.Ledger {
		if units[unitOf(e.Path)] {
			related, known = append(related, e), append(known, e.Mark)
		} else {
			r.unpaired = append(r.unpaired, e)
		}
	}

	found := mark.All(now.Findings, readText)
	paired := make([]bool, len(related))
	for i, j := range mark.Pair(found, known, mark.InAnyFile) {
		e := entry{Path: now.Findings[i].Path, Linter: now.Findings[i].Linter, Mark: found[i]}
		e.At, e.Line = now.Findings[i].At, now.Findings[i].Range.StartLine
		e.Fixable = r.Fix && now.Findings[i].Grade() == api.Safe && r.Files[e.Path] != nil && !isUnusedDeclaration(&now.Findings[i])
		if j >= 0 {
			e.Status, e.Guess, paired[j] = related[j].Status, related[j].Guess, true
		} else {
			unseen = true
		}
		r.entries = append(r.entries, e)
	}
	for j, e := range related {
		if !paired[j] {
			r.unpaired = append(r.unpaired, e)
		}
	}
	return unseen
}

func (r *review) marks() []mark.Mark {
	found := make([]mark.Mark, len(r.entries))
	for i, e := range r.entries {
		found[i] = e.Mark
	}
	return found
}

// blame makes the agent's each old entry that the baseline lacks, and returns their indexes.
func (r *review) blame() []int {
	brought := r.brought(r.base, r.before)
	surely := brought
	if r.beforeSure != r.before {
		surely = r.brought(r.base.sure(), r.beforeSure)
	}
	var fresh []int
	var freshMarks []mark.Mark
	for i, e := range r.entries {
		if e.Status == old && (brought[i] || surely[i]) {
			fresh, freshMarks = append(fresh, i), append(freshMarks, e.Mark)
		}
	}
	written := r.base.writtenLines()
	for k, returned := range mark.Pair(freshMarks, r.Gone, mark.InSameFunction) {
		if i := fresh[k]; returned < 0 {
			r.entries[i].Status, r.entries[i].Guess = owed, !surely[i]
			if isUnusedDeclaration(&r.now.Findings[i]) && written(&r.now.Findings[i]) {
				r.entries[i].Status = waiting
			}
		}
	}
	for _, i := range fresh {
		if r.entries[i].Status == owed && r.echoesWaiting(&r.now.Findings[i]) {
			r.entries[i].Status = waiting
		}
	}
	return slices.DeleteFunc(fresh, func(i int) bool { return r.entries[i].Status == old })
}

func isUnusedDeclaration(f *api.Finding) bool {
	return f.Tag == api.TagUnusedImport || f.Tag == api.TagUnusedVariable || f.Linter == "unused"
}

// echoesWaiting reports whether a finding is a linter's objection to an import
// or a variable whose compile error waits for its use.
func (r *review) echoesWaiting(f *api.Finding) bool {
	if f.Linter != "goimports" && f.Tag != api.TagUnusedCode {
		return false
	}
	for i, e := range r.entries {
		switch unused := &r.now.Findings[i]; {
		case e.Path != f.Path || e.Status != waiting:
		case unused.Tag == api.TagUnusedImport && f.Linter == "goimports",
			unused.Tag == api.TagUnusedVariable && f.Tag == api.TagUnusedCode && f.At.Line == unused.At.Line:
			return true
		}
	}
	return false
}

// brought reports which findings are not among those of a baseline. Where a
// linter could not see the baseline, only the lines written since then count.
func (r *review) brought(base baseline, before *api.Result) []bool {
	written := base.writtenLines()
	brought := make([]bool, len(r.entries))
	for i, j := range mark.Match(mark.Version{Findings: r.now.Findings, Text: readText}, mark.Version{Findings: before.Findings, Text: base.text}) {
		f := &r.now.Findings[i]
		switch skip := missed(before, f.Path, f.Linter); {
		case skip == api.Pending: // the next event decides
		case !isGo(f.Path): // go.mod has no overlay
			brought[i] = written(f)
		case skip != "":
			brought[i] = j < 0 && written(f)
		default:
			brought[i] = j < 0
		}
	}
	return brought
}

// writtenLines returns a test for whether a finding is on a line that the baseline lacks.
func (b baseline) writtenLines() func(*api.Finding) bool {
	written := map[string][]bool{} // by line, from 0
	return func(f *api.Finding) bool {
		e, changed := b[f.Path]
		if !changed {
			return false
		}
		lines, ok := written[f.Path]
		if !ok {
			text := readText(f.Path)
			gained := mark.Surplus(text, e.text)
			for line := range strings.Lines(string(text)) {
				lines = append(lines, gained[mark.Squeeze(line)] > 0)
			}
			written[f.Path] = lines
		}
		return f.At.Line <= len(lines) && lines[f.At.Line-1]
	}
}

// missed returns the reason that a linter did not look at a file, or "" if it did.
func missed(result *api.Result, path, linter string) api.SkipKind {
	var kind api.SkipKind
	for _, skip := range result.Skipped {
		if !skip.Covers(path, linter) {
			continue
		}
		if skip.Kind == api.Pending {
			return skip.Kind
		}
		if skip.Kind != api.Blocked || linter != api.Typecheck {
			kind = skip.Kind
		}
	}
	return kind
}

// pending returns what the budget ran out on, now or in the baseline.
func (r *review) pending() []api.Skip {
	var skips []api.Skip
	for _, result := range []*api.Result{r.now, r.before, r.beforeSure, r.unfixed} {
		if result != nil {
			skips = append(skips, result.Skipped...)
		}
	}
	return slices.DeleteFunc(skips, func(skip api.Skip) bool { return skip.Kind != api.Pending })
}

func (r *review) unfinished() bool { return len(r.pending()) > 0 }

func (r *review) late(path string) bool {
	return slices.ContainsFunc(r.pending(), func(skip api.Skip) bool { return skip.Holds(path) })
}

// settled reports whether a file's unit has been checked as far as it ever will be.
func (r *review) settled(path string) bool {
	return !r.late(path) && !slices.ContainsFunc(r.now.Skipped, func(skip api.Skip) bool {
		return skip.Holds(path) && (skip.Kind == api.Blocked || skip.Kind == api.Failed && len(skip.Linters) == 0)
	})
}

// maxGone bounds the memory of old findings that vanished.
const maxGone = 500

// record writes the review into the session. An entry whose finding was not
// seen again stays unless it was looked for in full.
func (r *review) record() {
	looked := map[string]bool{}
	for _, path := range r.now.Files {
		looked[path] = true
	}
	r.Ledger = slices.Clone(r.entries)
	reconfigured := r.reconfigured()
	for _, e := range r.unpaired {
		_, changed := r.base[e.Path]
		switch {
		case !looked[e.Path] && !changed, !r.settled(e.Path), missed(r.now, e.Path, e.Linter) != "":
			r.Ledger = append(r.Ledger, e)
			continue
		case e.Status == old && e.Linter != api.Typecheck && !e.Mark.WholeFile():
			r.Gone = append(r.Gone, e.Mark)
		}
		if reconfigured[filepath.Dir(e.Path)] {
			r.noteVanished(e)
		}
	}
	r.noteConfigs()
	r.Gone = r.Gone[max(0, len(r.Gone)-maxGone):]

	for path := range r.base {
		if file := r.Files[path]; file != nil {
			if file.Late = r.late(path); r.settled(path) {
				file.settle()
			}
		}
	}
	for _, skip := range r.now.Skipped {
		r.warnOf(&skip)
	}
}

// take returns the findings whose entries pass a test, and moves those on to a status.
func (r *review) take(next status, wanted func(*entry) bool) []api.Finding {
	var findings []api.Finding
	for i := range r.entries {
		if e := &r.entries[i]; wanted(e) {
			findings = append(findings, r.now.Findings[i])
			e.Status = next
		}
	}
	return findings
}
