// Package golangci and those below it are hotlint's side of golangci-lint: config
// loads a config and builds the linters, adapt runs them, filter turns their issues
// into findings, format runs the formatters, and catalog describes them all.
//
// golangci-lint keeps settings in globals and resolves paths against the working
// directory, so a process serves one config, from its module's directory.
package golangci

import (
	"github.com/golangci/golangci-lint/v2/pkg/goformatters"
	"github.com/golangci/golangci-lint/v2/pkg/goutil"
)

// Formatters lists the formatters in the order in which they apply.
var Formatters = []string{"gofmt", "gofumpt", "goimports", "swaggo", "gci", "golines"}

// SectionOf names the part of a config that turns a linter or a formatter on.
func SectionOf(name string) string {
	if goformatters.IsFormatter(name) {
		return "formatters"
	}
	return "linters"
}

// IsFormatter reports whether a name is a formatter's.
func IsFormatter(name string) bool { return goformatters.IsFormatter(name) }

// GoVersion is the language version that golangci-lint gives to code outside any
// module, the standard library included: that of the Go that built it.
func GoVersion() (string, error) { return goutil.CleanRuntimeVersion() }
