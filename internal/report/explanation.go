package report

import (
	"fmt"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// Explanation is the JSON form of one linter's or rule's text.
type Explanation api.Explanation

// String returns the explanation as Markdown that also reads well as plain text.
func (e *Explanation) String() string {
	var text strings.Builder
	title := e.Code
	if e.Linter != e.Code {
		title += " (" + e.Linter + ")"
	}
	state := "disabled"
	if e.Enabled {
		state = "enabled"
	}
	fmt.Fprintf(&text, "# %s\n\n%s\n\n- State: %s\n- Fix: %s\n", title, strings.TrimSpace(e.Text), state, e.Fix)
	if e.URL != "" {
		fmt.Fprintf(&text, "- More: %s\n", e.URL)
	}
	if e.Settings != "" {
		fmt.Fprintf(&text, "\n## Current settings\n\n```yaml\n%s\n```\n", strings.TrimRight(e.Settings, "\n"))
	}
	if e.Silence != "" {
		fmt.Fprintf(&text, "\n## To silence it\n\n%s\n", strings.TrimSpace(e.Silence))
	}
	return text.String()
}
