package fix

import (
	"sort"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// lostComment returns a comment that the edited file lacks, although no fix
// rewords it or removes it as its finding's directive. outline's Casualty spots
// most of them from the edits alone; this goes by the parsed result, and so sees
// one of two equal comments go, or code end up in a comment.
func (d *draft) lostComment(edited *gofile.File) *gofile.Comment {
	words := func(c gofile.Comment) string { return strings.Join(strings.Fields(c.Text), " ") }
	spare := make(map[string]int)
	for _, c := range edited.Comments() {
		spare[words(c)]++
	}
	changeable := d.changeableComments()
	for i, c := range d.base.Comments() {
		if changeable[i] {
			continue
		}
		if spare[words(c)]--; spare[words(c)] < 0 {
			return &c
		}
	}
	return nil
}

// changeableComments says of each comment of the base whether a fix may change it.
func (d *draft) changeableComments() []bool {
	comments := d.base.Comments()
	changeable := make([]bool, len(comments))
	for _, c := range d.candidates {
		at := c.offsetIn(d.path, d.base)
		for _, e := range c.parts[d.path].Edits {
			first := sort.Search(len(comments), func(i int) bool { return comments[i].End >= e.Start })
			for i := first; i < len(comments) && comments[i].Start <= e.End; i++ {
				changeable[i] = changeable[i] || mayChange(d.base.File, comments[i], e, at)
			}
		}
	}
	return changeable
}

// mayChange reports whether an edit only rewords a comment that it meets, or the
// comment is the directive that the finding at an offset is about.
func mayChange(file *gofile.File, comment gofile.Comment, e api.Edit, at int) bool {
	trimmed := edit.Trim(file.Text, e)
	inside := comment.Start+len("//") <= trimmed.Start && trimmed.End <= comment.End
	rewritten := file.PointsInto(comment.Group, at) && (strings.Contains(e.Text, "//") || strings.Contains(e.Text, "/*"))
	return inside || rewritten || file.PointsInto(comment.Span, at) && file.ToolReads(comment)
}
