//go:build unix

package write

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a file the owner and group of the one that it replaces, where
// the user may: root in a container must not take over a mounted checkout.
func keepOwner(f *os.File, old fs.FileInfo) {
	stat := old.Sys().(*syscall.Stat_t)
	_ = f.Chown(int(stat.Uid), int(stat.Gid))
}
