package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

// Linters is the JSON form of a catalogue.
type Linters struct {
	Config  string   `json:"config,omitempty"`
	Notices []string `json:"notices"`
	Linters []Linter `json:"linters"`
}

// Linter is one linter or formatter.
type Linter api.Linter

// LinterStates are the states by which NewLinters can choose.
var LinterStates = []string{"all", "enabled", "disabled", "fixable"}

// NewLinters reports the linters that are in one of the LinterStates, where "" means
// all, and whose name or summary contains some text, in any case.
func NewLinters(catalog *api.Catalog, dir, text, state string) *Linters {
	list := &Linters{Config: env.Relative(dir, catalog.Config), Notices: convert(catalog.Notices, dir, Shorten), Linters: []Linter{}}
	for _, l := range catalog.Linters {
		inState := map[string]bool{"all": true, "enabled": l.Enabled, "disabled": !l.Enabled, "fixable": l.CanFix}
		if inState[cmp.Or(state, "all")] && strings.Contains(strings.ToLower(l.Name+"\n"+l.Summary), strings.ToLower(text)) {
			list.Linters = append(list.Linters, Linter(l))
		}
	}
	return list
}

// String lists the enabled linters and then the disabled ones, a line each.
func (l *Linters) String() string {
	lines := map[bool]string{}
	for _, linter := range l.Linters {
		lines[linter.Enabled] += "  " + linter.String() + "\n"
	}
	var text strings.Builder
	for _, notice := range l.Notices {
		fmt.Fprintf(&text, "notice: %s\n", notice)
	}
	if lines[true] != "" {
		fmt.Fprintf(&text, "Enabled by %s:\n%s", cmp.Or(l.Config, "default"), lines[true])
	}
	if lines[false] != "" {
		fmt.Fprintf(&text, "Disabled:\n%s", lines[false])
	}
	if len(l.Linters) == 0 {
		text.WriteString("No linter matches.\n")
	}
	return text.String()
}

// String returns "name [marks]: summary".
func (l Linter) String() string {
	var marks []string
	if l.Formatter {
		marks = append(marks, "formatter")
	} else if l.CanFix {
		marks = append(marks, "fixes")
	}
	if l.Deprecated {
		marks = append(marks, "deprecated")
	}
	line := l.Name
	if len(marks) > 0 {
		line += " [" + strings.Join(marks, ", ") + "]"
	}
	if l.Summary != "" {
		line += ": " + l.Summary
	}
	return line
}
