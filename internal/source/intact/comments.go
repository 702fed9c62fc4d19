package intact

import (
	"go/build/constraint"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

func comments(f *gofile.File) []item {
	var items []item
	var above item // the last line of a text that a tool reads, in which order counts
	code, clause, oldFormEnd := scanCode(f), f.Span(f.Syntax).Start, oldConstraintsEnd(f)
	for _, c := range f.Comments() {
		if constrains := c.Start < clause && constraint.IsGoBuild(c.Text) || c.Start < oldFormEnd && constraint.IsPlusBuild(c.Text); !constrains {
			it := item{c, spelling(c.Text, code.inExample(c.Start)), code.subject(c)}
			if !c.Machine && !c.IsDirective() && !code.inExample(c.Start) { // gofmt indents a doc comment's code with one tab
				it.value = codeIndent.ReplaceAllString(it.value, "\t")
			}
			if strings.HasPrefix(c.Text, "//go:generate") && c.Start > 0 && f.Text[c.Start-1] != '\n' {
				it.value = " " + it.value // it counts only at the start of a line
			}
			if c.Machine && !c.IsDirective() {
				if above.Group == c.Group {
					it.subject += "\nbelow " + above.value
				}
				above = it
			}
			items = append(items, it)
		}
	}
	return items
}

var codeIndent = regexp.MustCompile(`(?m)^(?:\t|[ \t]{2})[ \t]*`)

// spelling drops the white space that no reader of a comment minds.
func spelling(comment string, inExample bool) string {
	body, isLine := strings.CutPrefix(strings.TrimRight(comment, " \t"), "//")
	switch bare := strings.TrimSpace(body); {
	case !isLine:
		return comment
	case inExample:
		return strings.TrimPrefix(body, " ")
	case strings.HasPrefix(bare, "@"): // swaggo aligns these in columns
		return strings.Join(strings.Fields(bare), " ")
	case strings.HasPrefix(bare, "+"), strings.HasPrefix(bare, "#"):
		return bare
	}
	return body
}

// commentHarms lets prose be laid out anew, as long as all its words remain.
func (c *contents) commentHarms(after *contents) (harms []*Harm) {
	gone, come := missing(c.comments, after.comments), missing(after.comments, c.comments)
	spare, moved := make(map[string]int), make(map[string]bool)
	for _, it := range come {
		moved[it.value] = true
		for _, word := range words(it.Text) {
			spare[word]++
		}
	}
	for _, it := range gone {
		lost := false
		for _, word := range words(it.Text) {
			spare[word]--
			lost = lost || spare[word] < 0
		}
		switch {
		case lost:
			harms = append(harms, c.harmTo(it, "delete the comment"))
		case !c.ToolReads(it.Comment):
		case moved[it.value]:
			harms = append(harms, c.harmTo(it, "change the code that goes with the comment"))
		default:
			harms = append(harms, c.harmTo(it, "change the comment"))
		}
	}
	for _, it := range come {
		if after.ToolReads(it.Comment) {
			harm := after.harmTo(it, "make a directive of the comment")
			harm.made, harms = true, append(harms, harm)
		}
	}
	return harms
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// words returns a comment's words or, for a ruler and the like, its signs.
func words(comment string) []string {
	if found := word.FindAllString(comment, -1); found != nil {
		return found
	}
	return strings.Fields(comment[len("//"):])
}

// buildConstraint returns the constraint that the go command heeds. gofmt would
// make one out of a line that stands in the wrong place.
func buildConstraint(f *gofile.File) string {
	var all constraint.Expr
	clause, oldFormEnd := f.Span(f.Syntax).Start, oldConstraintsEnd(f)
	for _, c := range f.Comments() {
		if c.Start > clause {
			break
		}
		switch expr, err := constraint.Parse(c.Text); {
		case err != nil:
		case constraint.IsGoBuild(c.Text) && constraint.GoVersion(expr) != "":
			return expr.String() + ", which sets the file's language version"
		case constraint.IsGoBuild(c.Text):
			return expr.String()
		case c.Start >= oldFormEnd:
		case all == nil:
			all = expr
		default:
			all = &constraint.AndExpr{X: all, Y: expr}
		}
	}
	if all == nil {
		return ""
	}
	return all.String()
}

// oldConstraintsEnd returns the offset from which a +build line is dead. One counts
// only if an empty line follows it before any /* */ comment or the package clause.
func oldConstraintsEnd(f *gofile.File) int {
	end := f.Span(f.Syntax).Start
	if f.Syntax.Doc != nil {
		end = f.Span(f.Syntax.Doc).Start
	}
	for _, c := range f.Comments() {
		if strings.HasPrefix(c.Text, "/*") {
			return min(end, c.Group.Start)
		}
	}
	return end
}
