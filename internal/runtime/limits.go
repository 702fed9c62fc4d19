package runtime

import (
	"fmt"
	"path/filepath"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
)

// The limits of one call, beside source.MaxSize for one file. docs/limits.md states them.
const (
	MaxPaths       = 100_000
	MaxOverlaySize = 256 << 20
)

// CheckRequest refuses a request that is malformed or past a limit. The Runtime
// calls it; so may whoever would otherwise send the request far.
func CheckRequest(req *api.InspectRequest) error {
	if req.Query.Since != "" && req.Query.NewFromRev != "" {
		return usagef("since and new-from-rev are two ways to tell what is new; drop one")
	}
	overlay := &req.Query.Overlay
	if n := max(len(req.Paths), len(overlay.Files), len(overlay.Absent)); n > MaxPaths {
		return usagef("the call names %d paths, and the limit is %d; name their directories instead", n, MaxPaths)
	}
	total := 0
	for path, text := range overlay.Files {
		if err := CheckText(path, text); err != nil {
			return err
		}
		total += len(text)
	}
	if total > MaxOverlaySize {
		return usagef("the call holds %d MB of unsaved text, and the limit is %d MB; save the files first", total>>20, MaxOverlaySize>>20)
	}
	for _, path := range req.Paths {
		if err := checkPath(path); err != nil {
			return err
		}
	}
	return checkPlatforms(req.Query.Platforms)
}

// CheckText is CheckRequest for one file's unsaved text.
func CheckText(path string, text []byte) error {
	if len(text) > source.MaxSize {
		return usagef("the text for %s is over the limit of %d MB for one file", path, source.MaxSize>>20)
	}
	return checkPath(path)
}

func checkPath(path string) error {
	if !filepath.IsAbs(path) || path != filepath.Clean(path) {
		return usagef("%q is not a clean, absolute path", path)
	}
	return nil
}

func checkOptions(options *api.Options) error {
	switch {
	case options.Config != "" && options.NoConfig:
		return usagef("--config and --no-config cannot be used together; drop one")
	case options.Config != "" && !isFile(options.Config):
		return usagef("there is no config file at %s", options.Config)
	}
	return nil
}

func usagef(format string, args ...any) error {
	return &api.UsageError{Message: fmt.Sprintf(format, args...)}
}
