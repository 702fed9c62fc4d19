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
func (h *handling) warnOnce(warning string) {
	if h.isNews(warning) {
		h.warnings = append(h.warnings, warning)
	}
}

func (h *handling) cannotCheck(reason string) {
	h.warnOnce("hotlint cannot check this code: " + reason)
}

// warnOf warns of a skip that no edit of the code will cure. The model never hears
// of a cure that needs the user's consent, or it would run the command itself.
func (h *handling) warnOf(skip *api.Skip) {
	linters := strings.Join(skip.Linters, ", ")
	switch {
	case skip.NeedsConsent && h.event.reachesUser():
		if warning := lacks + linters + ": " + skip.Reason; h.isNews(warning) {
			h.forUser = append(h.forUser, warning)
		}
	case skip.NeedsConsent:
		h.warnOnce(lacks + linters + ": it is a plugin, which only the user may set up")
	case skip.Kind == api.Unavailable:
		h.warnOnce(lacks + linters + ": " + skip.Reason)
	case skip.Kind == api.Failed && linters == "":
		h.cannotCheck(skip.Reason)
	case skip.Kind == api.Failed:
		h.warnOnce("hotlint could not run " + linters + ": " + skip.Reason)
	}
}

// forgetTrouble makes the next failure news again. An unavailable linter is told
// once a session, however often the config changes.
func (h *handling) forgetTrouble() {
	h.Said = slices.DeleteFunc(h.Said, func(said string) bool { return !strings.HasPrefix(said, lacks) })
}

// warningText returns the event's warnings, each on a line.
func (h *handling) warningText() string {
	var p page
	for i, warning := range h.warnings {
		if i == maxWarnings {
			fmt.Fprintf(&p, moreInCheck, len(h.warnings)-i)
			break
		}
		p.line(report.Shorten(h.event.Dir, warning))
	}
	return strings.TrimSuffix(p.String(), "\n")
}

// withUserOnly returns a text for the user, with the warnings that the model must not hear.
func (h *handling) withUserOnly(text string) string {
	for _, warning := range h.forUser {
		text = strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\n"+report.Shorten(h.event.Dir, warning), "\n")
	}
	return text
}
