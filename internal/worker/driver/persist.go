package driver

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// A package has two entries on disk: its summary, which all configs with the
// same fact analyzers share, and its reports. Neither names the checkout, and
// only what was computed on a whole package without errors is stored.

// storable leaves out editable cgo code, whose headers may lie anywhere and are in no key.
func storable(pkg *workspace.Package) bool { return !pkg.Cgo || pkg.Immutable != "" }

// fetch has the store look for a package's entries on other machines.
func (d *Driver) fetch(ctx context.Context, n *node) {
	switch {
	case !storable(n.pkg) || n.unsaved:
	case len(n.linters) == 0:
		d.config.Store.Fetch(ctx, n.key)
	default:
		d.config.Store.Fetch(ctx, n.key, d.reportsKey(n.pkg, n.key))
	}
}

// putter stores a value under a key.
type putter func(source.Hash, []byte)

func (d *Driver) save(n *node, res *result) {
	pkg, put := n.pkg, d.config.Store.Share
	if n.unsaved {
		put = d.config.Store.Put
	}
	if d.config.Store == nil || !storable(pkg) || res.proof.key != res.key || res.health != sound || len(res.errors)+len(res.factFailures) > 0 {
		return
	}
	if pkg.Immutable == "" && res.files == nil { // once loaded, it would be reused file by file
		return
	}
	if res.lacksRecords() { // it is there already
		return
	}
	if res.summary.unstored.Swap(false) {
		d.saveSummary(n, res, put)
	}
	d.saveReports(pkg, res, put)
}

// placesOf returns the directories that a summary's positions may lie below. Another machine has others.
func (d *Driver) placesOf(n *node, res *result) []string {
	env := &d.config.Workspace.Go.Env
	dirs := append(res.anchor.dirs(n), env.GOROOT, env.GOMODCACHE)
	if module := n.pkg.Module; module != nil { // a //line directive may lead there
		dirs = append(dirs, module.Dir)
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Clean(dir) + string(filepath.Separator)
	}
	return dirs
}

func (d *Driver) saveSummary(n *node, res *result, put putter) {
	encoded, err := res.summary.encoded()
	if err != nil {
		return
	}
	var outwardData bytes.Buffer
	if out := res.surface.outward(); out != nil && gob.NewEncoder(&outwardData).Encode(out) != nil {
		return
	}
	data := slices.Concat(res.surface.api[:], res.anchor.text[:])
	for _, field := range [][]byte{[]byte(strings.Join(d.placesOf(n, res), "\x00")), encoded.types, encoded.facts, outwardData.Bytes(), []byte(strings.Join(res.anchor.packages, " "))} {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(field))), field...)
	}
	put(res.key, data)
}

// load returns a stored result without its reports, or nil.
func (d *Driver) load(n *node) *result {
	if !storable(n.pkg) {
		return nil
	}
	data, ok := d.config.Store.Get(n.key)
	if !ok {
		return nil
	}
	res := &result{surface: newSurface(n), key: n.key, proof: proof{key: n.key}, files: hashes(n.pkg)}
	data = data[copy(res.surface.api[:], data):]
	data = data[copy(res.anchor.text[:], data):]
	var fields [5][]byte
	for i := range fields {
		if len(data) < 4 || uint64(binary.BigEndian.Uint32(data)) > uint64(len(data)-4) {
			return nil
		}
		end := 4 + int(binary.BigEndian.Uint32(data))
		fields[i], data = data[4:end], data[end:]
	}
	if res.anchor.packages = strings.Fields(string(fields[4])); !res.anchor.holdsFor(n) {
		return nil
	}
	encoded := &encodedSummary{types: fields[1], facts: fields[2], moves: map[string]string{}}
	was, now := strings.Split(string(fields[0]), "\x00"), d.placesOf(n, res)
	for i := range min(len(was), len(now)) {
		encoded.moves[was[i]] = now[i]
	}
	res.summary = &summary{encoded: func() (*encodedSummary, error) { return encoded, nil }}
	res.surface.outward = sync.OnceValue(func() *outward {
		if out := new(outward); gob.NewDecoder(bytes.NewReader(fields[3])).Decode(out) == nil {
			return out
		}
		return nil // an immutable package has none
	})
	return res
}

// hashes identifies each of a package's Go files, and whether the build has it.
func hashes(pkg *workspace.Package) map[string]source.Hash {
	all := map[string]source.Hash{}
	for _, f := range pkg.Files {
		all[f.Path] = f.Hash
	}
	for _, f := range pkg.Ignored {
		all[f.Path] = source.Sum(f.Hash[:])
	}
	return all
}

type storedReport struct {
	Linter, Inputs string
	Issues         []api.Issue
}

// rootMark stands for the module's directory in stored issues.
const rootMark = "\x00root"

func (d *Driver) reportsKey(pkg *workspace.Package, key source.Hash) source.Hash {
	// Stored paths are relative to the root, so they hold for one place below it.
	place := mover(d.config.Workspace.Go.Dir, rootMark)(pkg.Dir + string(filepath.Separator))
	return new(store.Key).Add("reports", place).AddHash(key).AddHash(d.config.IssueSalt).Sum()
}

func (d *Driver) saveReports(pkg *workspace.Package, res *result, put putter) {
	var stored []storedReport
	for name, report := range res.reports {
		if report.proof.key == res.key && report.Failure == "" && !report.quotes {
			stored = append(stored, storedReport{name, report.task.inputs, moved(report.Issues, d.config.Workspace.Go.Dir, rootMark)})
		}
	}
	var buffer bytes.Buffer
	if len(stored) > 0 && gob.NewEncoder(&buffer).Encode(stored) == nil {
		put(d.reportsKey(pkg, res.key), buffer.Bytes())
	}
}

// loadReports returns the result with the stored reports that it lacks.
func (d *Driver) loadReports(n *node, res *result) *result {
	data, ok := d.config.Store.Get(d.reportsKey(n.pkg, res.key))
	var stored []storedReport
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil {
		return res
	}
	fuller := *res
	fuller.reports = map[string]*LinterResult{}
	for _, report := range stored {
		fuller.reports[report.Linter] = &LinterResult{task: task{inputs: report.Inputs}, proof: proof{key: res.key}, Issues: moved(report.Issues, rootMark, d.config.Workspace.Go.Dir)}
	}
	maps.Copy(fuller.reports, res.reports)
	return &fuller
}

func mover(from, to string) func(string) string {
	return strings.NewReplacer(from+string(filepath.Separator), to+string(filepath.Separator)).Replace
}

// moved returns copies of issues with one directory's name in place of another's.
func moved(issues []api.Issue, from, to string) []api.Issue {
	move := mover(from, to)
	issues = slices.Clone(issues)
	for i := range issues {
		issue := &issues[i]
		issue.Path, issue.Text = move(issue.Path), move(issue.Text)
		issue.Related, issue.Fixes = slices.Clone(issue.Related), slices.Clone(issue.Fixes)
		for j := range issue.Related {
			issue.Related[j].Path = move(issue.Related[j].Path)
		}
		for j := range issue.Fixes {
			edits := slices.Clone(issue.Fixes[j].Edits)
			for k := range edits {
				edits[k].Path = move(edits[k].Path)
			}
			issue.Fixes[j].Edits = edits
		}
	}
	return issues
}
