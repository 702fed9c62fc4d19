// Package intact keeps a formatter to layout. It compares a text before and
// after, and takes back the changes that cost a comment, alter or displace one
// that a tool reads, or alter a string, a struct tag or the build constraint.
package intact

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Harm is a change that is more than layout.
type Harm struct {
	Does  string // such as "delete the comment"
	Line  int    // in the text before
	Quote string // what it is done to

	made bool // the comment is a new one, so Line is in the text after
}

// quoteLimit is the length of a quotation that is enough to recognise a comment.
const quoteLimit = 60

// Describe completes a sentence that begins "it would".
func (h *Harm) Describe(path string) string {
	quote, _, cut := strings.Cut(h.Quote, "\n")
	if runes := []rune(quote); len(runes) > quoteLimit {
		quote, cut = string(runes[:quoteLimit]), true
	}
	if cut {
		quote += "..."
	}
	return fmt.Sprintf("%s at %s:%d: %s", h.Does, filepath.Base(path), h.Line, quote)
}

// Compare returns the first harm that lies between a file without syntax errors
// and a new layout of it, or nil.
func Compare(before, after *gofile.File) *Harm {
	return cmp.Or(survey(before, Frozen{}).harms(survey(after, Frozen{}))...)
}

// Frozen says what else must stay as it is.
type Frozen struct {
	Imports bool // none comes or goes
	Tags    bool // to the letter, even in a defined type
	Code    bool // the tokens below the imports, as essence has them
}

// Keep returns as much of after as does no harm to before, and the first harm
// that it took back, if any. A before with a syntax error cannot be judged.
func Keep(path string, before, after []byte, frozen Frozen) ([]byte, *Harm) {
	if bytes.Equal(before, after) {
		return after, nil
	}
	parsed := gofile.Parse(path, before)
	if parsed.Err != nil {
		return after, nil
	}
	formatted := gofile.Parse(path, after)
	was, is := survey(parsed, frozen), survey(formatted, frozen)
	harms := was.formattingHarms(is)
	switch {
	case len(harms) == 0:
		return after, nil
	case formatted.Err != nil:
		return before, harms[0]
	}
	old, ideal := was.essence(), is.essence()
	return divide(parsed, withImportTail(parsed, formatted)).mostThat(harms, func(text []byte) bool {
		trial := survey(gofile.Parse(path, text), frozen)
		return len(was.formattingHarms(trial)) == 0 && trial.essence().isOf(old, ideal)
	}), harms[0]
}

// contents is what a formatter must leave as it is.
type contents struct {
	*gofile.File
	comments []item // without build constraints
	literals []item
	frozen   Frozen
}

// item is a comment or a literal.
type item struct {
	gofile.Comment // of a literal, only the span and the text
	// value is the same for every harmless spelling, and subject names the code
	// that it applies to.
	value, subject string
}

func survey(f *gofile.File, frozen Frozen) *contents {
	if f.Err != nil {
		return &contents{File: f}
	}
	return &contents{File: f, comments: comments(f), literals: literals(f, frozen.Tags), frozen: frozen}
}

func (c *contents) harmTo(it item, does string) *Harm {
	return &Harm{Does: does, Line: c.Line(it.Start), Quote: it.Text}
}

func (c *contents) harms(after *contents) (harms []*Harm) {
	if after.Err != nil {
		return []*Harm{{Does: "break the syntax", Line: 1, Quote: after.Err.Error()}}
	}
	if was, is := buildConstraint(c.File), buildConstraint(after.File); was != is {
		harms = append(harms, &Harm{Does: "change the build constraint", Line: 1, Quote: fmt.Sprintf("%q becomes %q", was, is)})
	}
	for _, lost := range missing(c.literals, after.literals) {
		harms = append(harms, c.harmTo(lost, "change the "+lost.subject))
	}
	return append(harms, c.commentHarms(after)...)
}

func (c *contents) formattingHarms(after *contents) []*Harm {
	harms := c.harms(after)
	if after.Err != nil {
		return harms
	}
	statements, members := c.units()
	if s, m := after.units(); s != statements || m > members { // simplifying may drop a type
		harms = append(harms, &Harm{Does: "split a statement or a member", Line: 1, Quote: "a comment stands inside it"})
	}
	if c.frozen.Code && !slices.Equal(c.essence().code, after.essence().code) {
		harms = append(harms, &Harm{Does: "change the code", Line: 1, Quote: "a line of it is taken for a comment"})
	}
	if harm := c.importHarm(after); harm != nil {
		harms = append(harms, harm)
	}
	return harms
}

// missing returns the items that have no match of their own among others.
func missing(items, others []item) []item {
	type identity struct {
		value, subject string
		machine        bool
	}
	spare := make(map[identity]int, len(others))
	for _, it := range others {
		spare[identity{it.value, it.subject, it.Machine}]++
	}
	var unmatched []item
	for _, it := range items {
		id := identity{it.value, it.subject, it.Machine}
		if spare[id]--; spare[id] < 0 {
			unmatched = append(unmatched, it)
		}
	}
	return unmatched
}
