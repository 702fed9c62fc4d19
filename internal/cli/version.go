package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/custom/edition"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of hotlint, of its golangci-lint and of the Go that built it",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			hotlint, golangci := versions()
			fmt.Fprintf(a.env.Stdout, "hotlint %s\ngolangci-lint %s\n%s %s/%s\n", hotlint, golangci, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}

// versions returns what the go command recorded in this binary.
func versions() (hotlint, golangci string) {
	info, _ := debug.ReadBuildInfo()
	info = cmp.Or(info, &debug.BuildInfo{})
	for _, dep := range info.Deps {
		if dep.Path == "github.com/golangci/golangci-lint/v2" {
			golangci = dep.Version
		}
	}
	return cmp.Or(edition.Version(), info.Main.Version), golangci
}
