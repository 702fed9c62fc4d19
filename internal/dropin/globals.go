package dropin

import (
	"os"
	"sync"

	"github.com/fatih/color"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
)

// globals guards the streams and the choice of colour that golangci-lint's code reads.
var globals sync.Mutex

// withGlobals calls f, which must not wait for anything, with the globals set for
// this invocation.
func (in *invocation) withGlobals(colored bool, f func()) {
	globals.Lock()
	defer globals.Unlock()
	stdout, stderr, noColor := logutils.StdOut, logutils.StdErr, color.NoColor
	defer func() { logutils.StdOut, logutils.StdErr, color.NoColor = stdout, stderr, noColor }()
	logutils.StdOut, logutils.StdErr, color.NoColor = &in.stdout, &in.stderr, !colored
	if colored {
		_ = os.Unsetenv("NO_COLOR") // package color asks again, and a daemon has its starter's
	}
	f()
}

// colors reports whether a stream gets colours.
func (in *invocation) colors(terminal bool) bool {
	auto := terminal && in.Env.Getenv("TERM") != "dumb"
	return in.Env.Getenv("NO_COLOR") == "" && (in.flag("color") == "always" || in.flag("color") == "auto" && auto)
}
