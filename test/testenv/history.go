package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// History holds the flags of a test that goes through real repositories' commits.
type History struct {
	origins string
	commits int
}

// NewHistory registers -history and -commits, with a default for the latter.
func NewHistory(commits int) *History {
	h := new(History)
	flag.StringVar(&h.origins, "history", "", "git repositories whose last commits to go through, separated as in PATH")
	flag.IntVar(&h.commits, "commits", commits, "how many commits that change Go files to take from each")
	return h
}

// Clone is a test's own copy of a repository.
type Clone struct {
	Dir     string
	Environ []string
	// Revisions are the last commits that change Go files, the oldest first.
	Revisions []string
	t         *testing.T
}

// Run runs a test on a clone of each repository, and skips it if none is named.
func (h *History) Run(t *testing.T, test func(*testing.T, *Clone)) {
	if h.origins == "" {
		t.Skip("needs -history")
	}
	for _, origin := range filepath.SplitList(h.origins) {
		t.Run(origin, func(t *testing.T) {
			c := &Clone{Dir: TempDir(t), Environ: Env(t), t: t}
			c.Git("clone", "-q", origin, ".")
			c.Revisions = strings.Fields(c.Git("log", "--first-parent", "--reverse", "--format=%h", "-n", strconv.Itoa(h.commits), "--", "*.go"))
			test(t, c)
		})
	}
}

// Git is the function Git, in the clone.
func (c *Clone) Git(args ...string) string {
	c.t.Helper()
	return Git(c.t, c.Dir, c.Environ, args...)
}

// Download fetches what the code imports as it is now, as far as that can be had.
func (c *Clone) Download() {
	_ = RunProgram(c.t, "go", c.Dir, os.Environ(), "", "list", "-e", "-deps", "-test", "./...")
}
