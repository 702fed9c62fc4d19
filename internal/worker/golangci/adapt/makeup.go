package adapt

import (
	"slices"

	"github.com/hotlint/hotlint/internal/worker/driver"
)

// Many analyzers look at the package's list of imports, mostly to give up early. What
// they find in one file then depends on what another imports.

// importing is for an analyzer that asks whether the package imports one of some paths.
func importing(paths ...string) func(driver.Makeup) bool {
	return func(change driver.Makeup) bool { return !change.Indirect && slices.Contains(paths, change.Import) }
}

func directImports(change driver.Makeup) bool { return change.Import != "" && !change.Indirect }

func allImports(change driver.Makeup) bool { return change.Import != "" }

func newFiles(change driver.Makeup) bool { return change.Import == "" }

func anyMakeup(driver.Makeup) bool { return true }
