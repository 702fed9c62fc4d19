package spawn

import (
	"os"
	"slices"
	"sync/atomic"
	"syscall"
)

// spare is a worker that initialises its packages while this process does the
// same. Packages read their directory and variables then, so it can serve only
// those that it was started with.
type spare struct {
	child   *Child
	dir     string
	environ []string
}

var waiting atomic.Pointer[spare]

// StartSpare starts a worker with this process's directory and variables.
func StartSpare() {
	dir, err := syscall.Getwd()
	if err != nil {
		return
	}
	environ := os.Environ()
	if child, err := Start("", dir, environ); err == nil {
		waiting.Store(&spare{child, dir, environ})
	}
}

// StartOrTakeSpare is Start, unless the spare worker fits.
func StartOrTakeSpare(program, dir string, environ []string) (*Child, error) {
	if s := waiting.Load(); s != nil && program == "" && s.dir == dir && slices.Equal(s.environ, environ) && waiting.CompareAndSwap(s, nil) {
		return s.child, nil
	}
	return Start(program, dir, environ)
}

// DropSpare ends the spare worker if nobody took it.
func DropSpare() {
	if s := waiting.Swap(nil); s != nil {
		s.child.KillGroup()
		_, _ = s.child.Wait()
	}
}
