package runtime

import (
	"path/filepath"

	"github.com/hotlint/hotlint/internal/env"
)

// StoreDir returns where a caller's disk cache goes. Unless HOTLINT_CACHE chooses
// the usual place, golangci-lint's variable moves it to where CI saves that cache.
func StoreDir(environ []string, usual string) string {
	if dir := env.Getenv(environ, "GOLANGCI_LINT_CACHE"); filepath.IsAbs(dir) && env.Getenv(environ, "HOTLINT_CACHE") == "" {
		return filepath.Join(dir, "hotlint")
	}
	return usual
}
