package lsp

import (
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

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
