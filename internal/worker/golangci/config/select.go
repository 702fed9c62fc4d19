package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// Choice is what one call runs. Its lists are sorted.
type Choice struct {
	// Run lists linters and formatters, but not typecheck and none that does nothing.
	Run []string
	// Skipped names those that were chosen and cannot run.
	Skipped []api.Skip
	// Wanted lists all that the config or the call enables. Disable and
	// EnableOnly do not shrink it.
	Wanted []string
}

// Select applies a call's Selection to the config. An unknown name is an
// *api.UsageError.
func (l *Loaded) Select(selection api.Selection) (*Choice, error) {
	if slices.Contains(selection.Disable, api.Typecheck) {
		return nil, &api.UsageError{Message: "typecheck cannot be disabled: compile errors are always reported"}
	}
	enable, enableErr := l.resolve(selection.Enable)
	disable, disableErr := l.resolve(selection.Disable)
	only, onlyErr := l.resolve(selection.EnableOnly)
	if err := cmp.Or(enableErr, disableErr, onlyErr); err != nil {
		return nil, err
	}

	wanted := maps.Clone(l.Enabled)
	maps.Copy(wanted, enable)
	maps.Copy(wanted, only)
	choice := &Choice{Wanted: slices.Sorted(maps.Keys(wanted))}
	for _, name := range choice.Wanted {
		chosen := !disable[name]
		if len(selection.EnableOnly) > 0 {
			chosen = only[name]
		}
		bad, unusable := l.Unusable[name]
		switch {
		case !chosen:
		case bad.Kind == api.Unavailable && slices.Contains(selection.Disable, "all") && !only[name]:
		case unusable:
			choice.Skipped = append(choice.Skipped, api.Skip{Path: l.Spec.Dir, Kind: bad.Kind, Linters: []string{name}, Reason: bad.Reason, NeedsConsent: bad.Kind == api.Unavailable && l.IsPlugin(name)})
		case !l.DoesNothing(name):
			choice.Run = append(choice.Run, name)
		}
	}
	return choice, nil
}

// resolve turns a call's names into linters' own, expanding "all".
func (l *Loaded) resolve(names []string) (map[string]bool, error) {
	set := map[string]bool{}
	for _, name := range names {
		_, unusable := l.Unusable[name]
		switch lc := l.Linter(name); {
		case name == "all":
			for _, lc := range l.AllLinters() {
				if !lc.IsDeprecated() && !golangci.IsFormatter(lc.Name()) {
					set[lc.Name()] = true
				}
			}
		case lc != nil:
			set[lc.Name()] = true
		case unusable:
			set[name] = true
		default:
			hint := cmp.Or(DidYouMean(name, l.LinterNames()), "; `hotlint linters` lists them")
			return nil, &api.UsageError{Message: fmt.Sprintf("unknown linter %q%s", name, hint)}
		}
	}
	delete(set, api.Typecheck)
	return set, nil
}

// LinterNames lists every linter and formatter, on or off.
func (l *Loaded) LinterNames() []string { return namesOf(l.AllLinters()) }

// DoesNothing reports whether golangci-lint has put a stub in a linter's place,
// as it does when the module's Go version is too old for it.
func (l *Loaded) DoesNothing(name string) bool {
	lc := l.Linter(name)
	if lc == nil {
		return false
	}
	_, stub := lc.Linter.(linter.Noop)
	return stub
}
