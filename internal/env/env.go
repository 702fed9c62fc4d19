// Package env holds what a command knows of the process that the user started.
// Commands ask it and never package os, because the daemon also runs them on
// behalf of other processes.
package env

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Env is a caller's working directory, variables and streams.
type Env struct {
	Dir     string   // absolute, with symbolic links resolved
	Environ []string // as from os.Environ
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
	// Terminal and StderrTerminal say whether Stdout and Stderr are terminals.
	Terminal, StderrTerminal bool
	// Program is the name under which the process was started, unless Forwarded.
	Program string
	// Forwarded says that the daemon runs the command, which must then write no file.
	Forwarded bool
}

// Declined is the status of a forwarded command that has printed nothing, and
// that the caller's own process must run.
const Declined = -1

// Process returns the Env of this process.
func Process() (*Env, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	return &Env{
		Dir:            Resolve(dir, "."),
		Environ:        os.Environ(),
		Program:        filepath.Base(os.Args[0]),
		Stdin:          os.Stdin,
		Stdout:         os.Stdout,
		Stderr:         os.Stderr,
		Terminal:       term.IsTerminal(int(os.Stdout.Fd())),
		StderrTerminal: term.IsTerminal(int(os.Stderr.Fd())),
	}, nil
}

// Getenv returns one of the caller's variables, or "" if it is not set.
func (e *Env) Getenv(name string) string { return Getenv(e.Environ, name) }

// Resolve is the function Resolve, from the caller's working directory.
func (e *Env) Resolve(path string) string { return Resolve(e.Dir, path) }

// Getenv looks a variable up in a list such as os.Environ returns. The last
// entry wins, as it does for os/exec.
func Getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home returns the home directory that a list of variables names, or "".
func Home(environ []string) string {
	return cmp.Or(Getenv(environ, "HOME"), Getenv(environ, "USERPROFILE"))
}
