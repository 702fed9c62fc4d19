// Package stamp tells from a file's metadata whether it may have changed.
//
// The early client uses it, so it must import nothing that package os does not.
package stamp

import (
	"os"
	"time"
)

// Stamp is equal for two looks at a file that was not touched in between.
type Stamp struct {
	Size     int64
	Modified int64 // in Unix nanoseconds
	Changed  int64 // the inode's change time, which no program can set back
	Inode    uint64
}

// coarsestClock is the resolution of FAT's timestamps.
const coarsestClock = 2 * time.Second

// Of returns the stamp of the file that info describes.
func Of(info os.FileInfo) Stamp {
	s := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed, s.Inode = inode(info)
	return s
}

// Path returns the stamp of the file at path, following symbolic links.
func Path(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Of(info), nil
}

// Settled reports whether a write from now on is sure to change the stamp.
// Ask before reading the file.
func (s Stamp) Settled() bool {
	return time.Since(time.Unix(0, max(s.Modified, s.Changed))) > coarsestClock
}
