package worker

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/hotlint/hotlint/internal/env"
)

// A worker's parent holds a lock in the worker's scratch directory. The system
// frees it however the parent ends, which tells others that the directory is left over.
const (
	scratchPrefix = "hotlint-worker-"
	lockName      = "lock"
	// lockedName is made once the lock is held, so that a directory that is just
	// being set up is not taken for a left-over.
	lockedName = "locked"
)

// newScratch makes a scratch directory in temp.
func newScratch(temp string) (dir string, remove func(), err error) {
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return "", nil, err
	}
	if dir, err = os.MkdirTemp(temp, scratchPrefix); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(dir, lockName))
	if lock.Lock() == nil {
		_ = os.WriteFile(filepath.Join(dir, lockedName), nil, 0o600) // without it, nobody else removes the directory
	}
	return dir, func() {
		lock.Close()
		os.RemoveAll(dir)
	}, nil
}

// removeLeftovers removes the scratch directories in temp whose owners were killed.
func removeLeftovers(temp string) {
	entries, _ := os.ReadDir(temp) // the next worker tries again
	for _, entry := range entries {
		dir := filepath.Join(temp, entry.Name())
		if !strings.HasPrefix(entry.Name(), scratchPrefix) || !entry.IsDir() || !env.Exists(filepath.Join(dir, lockedName)) {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY|syscall.O_NONBLOCK)) // anyone may have put a pipe there
		if free, _ := lock.TryLock(); free {
			lock.Close()
			os.RemoveAll(dir)
		}
	}
}
