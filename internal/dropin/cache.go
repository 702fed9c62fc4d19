package dropin

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
)

func (in *invocation) cacheStatus() {
	var size int64
	_ = fs.WalkDir(os.DirFS(in.StoreDir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // entries come and go
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	fmt.Fprintf(&in.stdout, "Dir: %s\nSize: %s\n", in.StoreDir, fsutils.PrettifyBytesCount(size))
}

// cacheClean leaves running workers alone: they stay right without it.
func (in *invocation) cacheClean() error { return os.RemoveAll(in.StoreDir) }
