package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlint/hotlint/internal/env"
)

// Gate holds a new worker before it has analysed anything, so that a test of
// slow work does not depend on the machine's speed. It is a go command that
// waits at "go list".
type Gate struct {
	// Path is the PATH variable that leads to the gate, to be added to an environment.
	Path string

	tb            testing.TB
	shut, reached string // each file exists for as long as its name holds
}

// NewGate returns a gate that is shut until Open is called or the test ends.
func NewGate(tb testing.TB, environ []string) *Gate {
	tb.Helper()
	dir := TempDir(tb)
	g := &Gate{
		Path: "PATH=" + dir + string(filepath.ListSeparator) + env.Getenv(environ, "PATH"),
		tb:   tb, shut: filepath.Join(dir, "shut"), reached: filepath.Join(dir, "reached"),
	}
	const script = `#!/bin/sh
if [ "$1" = list ] && [ -e '%[1]s' ]; then
	: >'%[2]s'
	while [ -e '%[1]s' ]; do sleep 0.05; done
fi
exec '%[3]s/bin/go' "$@"
`
	WriteFile(tb, g.shut, "")
	Check(tb, os.WriteFile(filepath.Join(dir, "go"), fmt.Appendf(nil, script, g.shut, g.reached, goSettings.GOROOT), 0o700))
	return g
}

// Reached reports whether a worker has come to the gate.
func (g *Gate) Reached() bool { return env.Exists(g.reached) }

// Open lets the work go on.
func (g *Gate) Open() { Check(g.tb, os.Remove(g.shut)) }
