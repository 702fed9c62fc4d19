package stamp

import (
	"os"
	"syscall"
)

func inode(info os.FileInfo) (changed int64, number uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), stat.Ino
}
