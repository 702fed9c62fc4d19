// Package grade says which fixes keep a program's behaviour. A fix is unsafe
// unless the table lists its rule as safe and the rule's guard admits its shape.
//
// The guards of comments and spacing are here. Those of code need types, so they
// are in package proof, which has run when File is called. Package builds comes
// last, and withdraws the grades that hold only for the active build.
package grade

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/grade/proof"
)

// File sets the grade of each fix of one file's findings, and drops the fixes
// whose positions cannot be trusted. The text function returns a file's normalised text.
func File(path string, findings []api.Finding, text func(path string) []byte) {
	outlines := make(map[string]*gofile.File)
	parse := func(path string) *gofile.File {
		if outlines[path] == nil {
			outlines[path] = gofile.Parse(path, text(path))
		}
		return outlines[path]
	}
	for i := range findings {
		f := &findings[i]
		if f.Tag == api.TagFormatting || len(f.Fixes) == 0 {
			continue
		}
		r := lookup(f.Linter, f.Code)
		var fixes []api.Fix
		for _, fix := range f.Fixes {
			if r.grade != api.NoFix && placed(f, fix, text) {
				fix.Grade = r.rate(f, &fix, parse)
				fix.OfSafeRule = r.grade == api.Safe
				at := len(fixes)
				if r.preferred != "" && strings.HasPrefix(fix.Message, r.preferred) {
					at = 0
				}
				fixes = slices.Insert(fixes, at, fix)
			}
		}
		f.Fixes = fixes
	}
}

// placed reports whether a fix has edits, and each is where it can be meant to be.
func placed(f *api.Finding, fix api.Fix, text func(string) []byte) bool {
	for path, edits := range edit.ByFile(fix.Edits) {
		// A path outside the package has no text. Only a damaged cache entry can name one.
		if len(text(path)) == 0 || !edit.Valid(edits, len(text(path))) || f.Linter == "errorlint" && missesVerb(text(path), edits) {
			return false
		}
	}
	return len(fix.Edits) > 0
}

// rate returns a fix's grade. It may give the fix a flaw or premises.
func (r *row) rate(f *api.Finding, fix *api.Fix, parse func(string) *gofile.File) api.Grade {
	path := fix.Edits[0].Path // a //line directive can put the finding in another file
	admitted := r.admits != nil && fix.Flaw == "" && !slices.ContainsFunc(fix.Edits, func(e api.Edit) bool { return e.Path != path })
	if admitted {
		file := parse(path)
		s := &site{Offer: proof.Offer{Fix: fix, Text: file.Text}, finding: f, file: file, edits: edit.Sorted(fix.Edits)}
		admitted = r.admits(s) && !s.changesLiteral() && !s.changesDirective()
	}
	switch {
	case fix.Flaw != "":
		return api.NoFix
	case admitted:
		return api.Safe
	}
	return api.Unsafe
}

var formatVerb = regexp.MustCompile(`%[-+# \d.*\[\]]*[a-zA-Z]$`)

// missesVerb reports whether errorlint's edit to %w hits something other than a
// verb. It counts in the format's value, so each escape before the verb shifts it.
func missesVerb(text []byte, edits []api.Edit) bool {
	return slices.ContainsFunc(edits, func(e api.Edit) bool {
		return e.Text == "w" && !formatVerb.Match(text[max(e.End-16, 0):e.End])
	})
}

// lookup returns the row for a rule. Unknown rules are unsafe.
func lookup(linter, rule string) *row {
	for i, r := range table {
		if slices.Contains(r.linters, linter) && (r.rules == nil || slices.Contains(r.rules, rule)) {
			return &table[i]
		}
	}
	return &unknown
}

var unknown = row{grade: api.Unsafe}

// Rule returns the best grade that a rule's fixes can have, or NoFix if it is not
// known to offer any. For a code that is the linter's name, it covers all its rules.
func Rule(linter, code string) api.Grade {
	var best api.Finding
	for _, r := range table {
		if slices.Contains(r.linters, linter) && (r.rules == nil || code == linter || slices.Contains(r.rules, code)) {
			best.Fixes = append(best.Fixes, api.Fix{Grade: r.grade})
		}
	}
	return best.Grade()
}
