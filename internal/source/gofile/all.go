package gofile

import "github.com/hotlint/hotlint/internal/api"

// Comments returns all the file's comments, in order. Finding markers is slow,
// so Machine is only a hint there: ask ToolReads about those that matter.
func (f *File) Comments() []Comment { return f.comments }

// ToolReads reports whether a tool reads one of the file's comments.
func (f *File) ToolReads(c Comment) bool {
	return f.met(api.Edit{Start: c.Start + 1, End: c.Start + 1})[0].Machine
}
