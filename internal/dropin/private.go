package dropin

// This file holds every reach into golangci-lint's private parts. When an upgrade
// moves one, the linker fails, or else every test of `run` does.

import (
	"reflect"
	_ "unsafe" // for go:linkname

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/spf13/cobra"
	"github.com/spf13/viper"
)

// rootCommand and boundCommand mirror the first fields of golangci-lint's structs.
type (
	rootCommand  struct{ cmd *cobra.Command }
	boundCommand struct {
		viper *viper.Viper // binds cmd's flags to the config's keys
		cmd   *cobra.Command
	}
)

//go:linkname newRootCommand github.com/golangci/golangci-lint/v2/pkg/commands.newRootCommand
func newRootCommand(commands.BuildInfo) *rootCommand

//go:linkname newRunCommand github.com/golangci/golangci-lint/v2/pkg/commands.newRunCommand
func newRunCommand(logutils.Log, commands.BuildInfo) *boundCommand

//go:linkname newFmtCommand github.com/golangci/golangci-lint/v2/pkg/commands.newFmtCommand
func newFmtCommand(logutils.Log, commands.BuildInfo) *boundCommand

//go:linkname formatterLogger github.com/golangci/golangci-lint/v2/pkg/goformatters/internal.FormatterLogger
var formatterLogger *logutils.StderrLog

// hasOwnReporter reports whether a linter collects its issues itself, and not as
// an analyzer's diagnostics.
func hasOwnReporter(l linter.Linter) bool {
	analyzers, ok := l.(*goanalysis.Linter)
	return ok && !reflect.ValueOf(analyzers).Elem().FieldByName("issuesReporter").IsNil()
}
