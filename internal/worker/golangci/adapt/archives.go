package adapt

import (
	"context"
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// revive and gocritic type-check code themselves, with go/importer. Left alone, that
// runs `go list` for each import in each process, which can be half of a first run.
// Package main has go/build name an installed archive for each standard package, and
// go/importer asks the go command only if that name is empty.

// underRevive is the package that revive has now, whose imports are likely to be asked for.
var underRevive atomic.Pointer[workspace.Package]

// supplyArchives leads go/importer to the workspace's archives. With a hook set,
// go/build also stops asking for other packages, for which no module has an archive.
func supplyArchives(ws *workspace.Workspace) {
	build.Default.JoinPath = func(names ...string) string {
		if len(names) != 2 || names[0] != ws.Go.Env.GOROOT || !strings.HasPrefix(names[1], "pkg/") || !strings.HasSuffix(names[1], ".a") {
			return filepath.Join(names...)
		}
		_, path, _ := strings.Cut(strings.TrimSuffix(names[1][len("pkg/"):], ".a"), "/") // after the platform
		return ws.Archive(context.Background(), path, underRevive.Load())
	}
}

// leaveImportsToGo undoes package main's setting, for code that must find the packages of modules.
func leaveImportsToGo() {
	_ = os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",installgoroot=0") // only a NUL could fail it
}
