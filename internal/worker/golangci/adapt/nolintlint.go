package adapt

import (
	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
)

// withinFile ends an issue's edits with their file. With a directive in column 1,
// nolintlint deletes the newline too, even where the file ends without one.
func withinFile(p *driver.Pass, issue api.Issue) api.Issue {
	for _, fix := range issue.Fixes {
		for _, f := range p.Package.Files {
			for i := range fix.Edits {
				if edit := &fix.Edits[i]; edit.Path == f.Path && edit.End == len(f.Text)+1 {
					edit.End--
				}
			}
		}
	}
	return issue
}
