// Package release tells whether this build of hotlint can read a Go release's
// code. The type checker is linked in, so it knows no later language than that
// of the Go that built it, and a release's standard library uses its own language.
package release

import (
	"fmt"
	"go/version"
	"regexp"
	"runtime"
	"strings"

	"github.com/hotlint/hotlint/internal/custom/edition"
)

// number finds the release in "1.27", "go1.27.3 X:boringcrypto" and the like.
var number = regexp.MustCompile(`1\.\d+(\.\d+|rc\d+)?`)

// Check returns an error, which names the cure, if wanted is a later language
// than hotlint knows. The error begins with claim, such as "go.mod asks for".
func Check(claim, wanted string) error {
	return check(claim, wanted, runtime.Version(), edition.IsCustom())
}

func check(claim, wanted, built string, hasPlugins bool) error {
	later, own := "go"+number.FindString(wanted), "go"+number.FindString(built)
	if version.Compare(version.Lang(later), version.Lang(own)) <= 0 {
		return nil
	}
	toolchain := later
	switch {
	case strings.Contains(wanted, "devel"):
		toolchain = "local" // it cannot be downloaded
	case later == version.Lang(later):
		toolchain += ".0"
	}
	rebuild := "hotlint custom --no-plugins"
	if hasPlugins {
		rebuild = "hotlint custom"
	}
	return fmt.Errorf("%s %s, but hotlint was built with %s and cannot read a later Go's code; rebuild it with `GOTOOLCHAIN=%s %s`",
		claim, later, own, toolchain, rebuild)
}
