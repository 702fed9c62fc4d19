package lsp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source/stamp"
)

// The runtime notices every change on disk by itself, but only when it is asked.
// This file decides when to ask: when the client reports a change, when the runtime
// takes back an answer, and, since many clients report nothing, when one of the
// few files that matter most looks different.

const pollInterval = time.Second

var projectFiles = append([]string{"go.mod", "go.sum", "go.work"}, api.ConfigNames...)

func (s *server) diskChanged() { s.update("", func(*snapshot) {}) }

func (s *server) registerWatchers() {
	if !s.client.watches {
		return
	}
	var options protocol.DidChangeWatchedFilesRegistrationOptions
	for _, name := range append([]string{"*.go"}, projectFiles...) {
		options.Watchers = append(options.Watchers, protocol.FileSystemWatcher{GlobPattern: protocol.Pattern("**/" + name)})
	}
	raw, _ := protocol.Marshal(&options) // plain data
	s.call(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: "hotlint-files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: raw},
	}})
}

// diskState changes when a directory's Go files, config, module files or git
// revision do. It is never empty.
func (s *server) diskState(dir string) string {
	options := s.options(s.snapshot())
	paths := []string{options.Config}
	entries, _ := os.ReadDir(dir) // an unsaved file's directory need not exist
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	for _, name := range projectFiles {
		// A file that appears nearer, or goes, changes which one is the nearest.
		paths = append(paths, filepath.Join(cmp.Or(env.Nearest(dir, name), env.Home(options.Env)), name))
	}
	if tree := git.WorkTree(dir); tree != "" {
		// HEAD moves with the branch, and its log grows with each commit, pull or reset.
		own := git.Dir(tree)
		paths = append(paths, filepath.Join(own, "HEAD"), filepath.Join(own, "logs", "HEAD"))
	}
	var state strings.Builder
	fmt.Fprintln(&state, dir)
	for _, path := range paths {
		if now, err := stamp.Path(path); err == nil {
			fmt.Fprintln(&state, path, now)
		}
	}
	return state.String()
}

// followCorrections checks again whenever the runtime takes back an answer. The
// new snapshot also voids a check that is under way with the old answer.
func (s *server) followCorrections() {
	for dir := range api.CorrectedDirs(s.ctx, s.Service) {
		if s.mayDependOn(dir) {
			s.update(dir, func(*snapshot) {})
		}
	}
}

// mayDependOn reports whether a package has an open document, or lies in the
// workspace, where one may import it. The runtime serves other projects too.
func (s *server) mayDependOn(dir string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	holds := func(folder string) bool { return env.Within(folder, dir) }
	return s.checkers[dir] != nil || holds(s.root(s.current)) || slices.ContainsFunc(s.current.folders, holds)
}
