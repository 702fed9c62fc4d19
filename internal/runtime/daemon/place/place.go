// Package place says where hotlint keeps its state and its daemon's socket.
//
// The early client uses it before other packages are initialised, so it builds
// paths by hand: even importing path/filepath would delay it by 40 ms.
package place

import (
	"errors"
	"os"
	"runtime"
	"strconv"

	"github.com/hotlint/hotlint/internal/source/stamp"
)

// maxSocketDir leaves room for a socket's name within macOS's limit of 103 bytes.
const maxSocketDir = 64

// Getenv looks up one of the caller's variables.
type Getenv func(name string) string

// UsesDaemon reports whether the caller's variables ask for the daemon.
func UsesDaemon(getenv Getenv) bool {
	if choice := getenv("HOTLINT_DAEMON"); choice != "" {
		return choice != "0"
	}
	return getenv("CI") == ""
}

// StateDir returns the directory that the caller's variables choose for the disk
// cache, the socket and the log, or "" if they choose none.
func StateDir(getenv Getenv) string {
	if dir := getenv("HOTLINT_CACHE"); dir != "" {
		return dir
	}
	home, caches := getenv("HOME"), getenv("XDG_CACHE_HOME")
	switch {
	case caches != "" && caches[0] == '/':
		return caches + "/hotlint"
	case runtime.GOOS == "windows" && getenv("LOCALAPPDATA") != "":
		return getenv("LOCALAPPDATA") + `\hotlint`
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return home + "/Library/Caches/hotlint"
	}
	return home + "/.cache/hotlint"
}

// TempDir is the user's own directory for what cannot lie in the usual place.
// It does not follow TMPDIR, which differs between a user's programs and may be long.
func TempDir() string { return "/tmp/hotlint-" + strconv.Itoa(os.Getuid()) }

// Sockets returns the directory of a state directory's sockets, and how their names begin.
func Sockets(stateDir string) (dir, prefix string) {
	if dir := stateDir + "/run"; len(dir) <= maxSocketDir {
		return dir, "daemon-"
	}
	return TempDir(), digest(stateDir) + "-"
}

// Socket returns the path of the socket for the build that is now installed
// where this process was started from.
func Socket(stateDir string) (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	s, err := stamp.Path(executable)
	if err != nil {
		return "", err
	}
	build := strconv.FormatInt(s.Size, 10) + " " + strconv.FormatInt(s.Modified, 10) + " " + strconv.FormatUint(s.Inode, 10)
	dir, prefix := Sockets(stateDir)
	return dir + "/" + prefix + digest(build) + ".sock", nil
}

// digest is 64-bit FNV-1a. The names need only differ by chance; CheckPrivate keeps others out.
func digest(text string) string {
	sum := uint64(14695981039346656037)
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * 1099511628211
	}
	return strconv.FormatUint(sum, 36)
}

// CheckPrivate makes sure that no other user can reach into a directory.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return errors.New(dir + " is not a directory; remove it")
	case !isOwn(info):
		return errors.New(dir + " belongs to another user; remove it, or set HOTLINT_CACHE to a directory of your own")
	case info.Mode().Perm()&0o077 != 0:
		return errors.New(dir + " is open to other users; remove it, or give it mode 0700")
	}
	return nil
}

// MakePrivate creates a directory if need be, and checks it as CheckPrivate does.
func MakePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return CheckPrivate(dir)
}
