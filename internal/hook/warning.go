package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
)

// A warning says that something went unchecked. Unlike a note it is for the user
// as well as the model, since the hook's silence would pass for clean code.

// maxWarnings is how many one reply spells out.
const maxWarnings = 4

// lacks opens the warning about an unavailable linter.
const lacks = "hotlint does not run "

// warnOnce adds a warning unless the session has heard it.
func (t *handling) warnOnce(warning string) {
	if t.isNews(warning) {
		t.warnings = append(t.warnings, warning)
	}
}

func (t *handling) cannotCheck(reason string) {
	t.warnOnce("hotlint cannot check this code: " + reason)
}

// warnOf warns of a skip that no edit of the code will cure.
func (t *handling) warnOf(skip *api.Skip) {
	linters := strings.Join(skip.Linters, ", ")
	switch {
	case skip.Kind == api.Unavailable:
		t.warnOnce(lacks + linters + ": " + skip.Reason)
	case skip.Kind == api.Failed && linters == "":
		t.cannotCheck(skip.Reason)
	case skip.Kind == api.Failed:
		t.warnOnce("hotlint could not run " + linters + ": " + skip.Reason)
	}
}

// forgetTrouble makes the next failure news again. An unavailable linter is told
// once a session, however often the config changes.
func (t *handling) forgetTrouble() {
	t.Said = slices.DeleteFunc(t.Said, func(said string) bool { return !strings.HasPrefix(said, lacks) })
}

// warningText returns the event's warnings, each on a line.
func (t *handling) warningText() string {
	var p page
	for i, warning := range t.warnings {
		if i == maxWarnings {
			fmt.Fprintf(&p, moreInCheck, len(t.warnings)-i)
			break
		}
		p.line(report.Shorten(t.event.Dir, warning))
	}
	return strings.TrimSuffix(p.String(), "\n")
}
