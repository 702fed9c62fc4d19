//go:build !linux && !darwin

package stamp

import "os"

func inode(os.FileInfo) (changed int64, number uint64) { return 0, 0 }
