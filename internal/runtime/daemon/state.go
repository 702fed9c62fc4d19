package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/hotlint/hotlint/internal/custom"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/runtime"
	"github.com/hotlint/hotlint/internal/runtime/daemon/place"
)

const (
	defaultIdle     = 30 * time.Minute
	defaultMemoryMB = 4096
)

// StateDir returns the directory for the disk cache, the socket and the log. It need not exist.
func StateDir(environ []string) string {
	dir := place.StateDir(lookup(environ))
	if dir == "" {
		return homelessStateDir()
	}
	if filepath.IsAbs(dir) {
		return dir // as it is written, which is how the early client sees it
	}
	absolute, _ := filepath.Abs(dir) // every command has found its working directory by now
	return absolute
}

// homelessStateDir never yields a directory that another user has prepared.
var homelessStateDir = sync.OnceValue(func() string {
	if place.MakePrivate(place.TempDir()) == nil {
		return place.TempDir()
	}
	dir, err := os.MkdirTemp("", "hotlint-")
	if err != nil {
		return os.DevNull // in which every write fails
	}
	return dir
})

func lookup(environ []string) place.Getenv {
	return func(name string) string { return env.Getenv(environ, name) }
}

// LogPath returns the file that the daemon and the workers write to.
func LogPath(environ []string) string { return place.Log(StateDir(environ)) }

// StoreDir returns the directory of a caller's disk cache.
func StoreDir(environ []string) string { return runtime.StoreDir(environ, storeIn(StateDir(environ))) }

func storeIn(stateDir string) string { return filepath.Join(stateDir, "store") }

// readSettings reads the variables that size a runtime.
func readSettings(stateDir string, environ []string) (runtime.Settings, error) {
	settings := runtime.Settings{
		StoreDir:  storeIn(stateDir),
		CustomDir: custom.DirIn(stateDir),
		Log:       &logFile{stateDir: stateDir},
		Memory:    defaultMemoryMB << 20,
		Idle:      defaultIdle,
	}
	if value := env.Getenv(environ, "HOTLINT_DAEMON"); value != "" && value != "0" && value != "1" {
		return settings, fmt.Errorf("HOTLINT_DAEMON is %q; set it to 0 or 1", value)
	}
	if value := env.Getenv(environ, "HOTLINT_MEMORY"); value != "" {
		megabytes, err := strconv.ParseUint(value, 10, 32)
		if err != nil || megabytes == 0 {
			return settings, fmt.Errorf("HOTLINT_MEMORY is %q; set it to a number of megabytes, such as %d", value, defaultMemoryMB)
		}
		settings.Memory = megabytes << 20
	}
	if value := env.Getenv(environ, "HOTLINT_IDLE"); value != "" {
		idle, err := time.ParseDuration(value)
		if err != nil || idle <= 0 {
			return settings, fmt.Errorf("HOTLINT_IDLE is %q; set it to a duration, such as 30m", value)
		}
		settings.Idle = idle
	}
	return settings, nil
}
