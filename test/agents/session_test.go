package agents

import (
	"context"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

// patience only ends a session that would hang.
const patience = 5 * time.Minute

// library has one old finding, in Discard.
const library = `
-- go.mod --
module example.com/library

go 1.24
-- .golangci.yml --
version: "2"
linters: {default: none, enable: [errcheck, misspell]}
formatters: {enable: [gofmt]}
-- shelf/shelf.go --
package shelf

func store() error { return nil }

func Count() int {
	// count
	return 1
}

func Discard() {
	store()
}
-- desk/desk.go --
package desk

import "example.com/library/shelf"

func Stock() int { return shelf.Count() }
`

// standIn is the hotlint on the agent's PATH. It keeps each event once it is
// answered, and lifts the hook's budget, which a busy machine would exceed.
const standIn = `#!/bin/sh
[ "$1" = hook ] || exec "$HOME/hotlint" "$@"
event=$(cat)
printf '%s\n' "$event" | "$HOME/hotlint" "$@" --budget=10m
printf '%s\n' "$event" >>"$HOME/events"
`

// A session is one run of an agent in a committed copy of library.
type session struct {
	cli
	*model
	t       *testing.T
	ctx     context.Context //nolint:containedctx // it ends the replies that wait
	dir     string
	environ []string
}

// programs returns the directory of the agents, once it is safe to run them.
func programs(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("HOTLINT_TEST_AGENTS")
	if dir == "" {
		t.Skip("run .ci/agents")
	}
	interfaces, err := net.Interfaces()
	testenv.Check(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 {
			t.Fatalf("the agents may reach only loopback, but %s is up: run .ci/agents", i.Name)
		}
	}
	return dir
}

// newSession sets an agent up with the flags.
func newSession(t *testing.T, agent cli, flags ...string) *session {
	t.Helper()
	agents := programs(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	s := &session{cli: agent, t: t, ctx: ctx, dir: testenv.Module(t, library), environ: testenv.Env(t)}
	bin := filepath.Join(s.home(), "bin")
	testenv.WriteFile(t, filepath.Join(bin, "hotlint"), standIn)
	testenv.Check(t, os.Chmod(filepath.Join(bin, "hotlint"), 0o700))
	testenv.Check(t, os.Symlink(testenv.Binary(t), filepath.Join(s.home(), "hotlint")))
	goBin := filepath.Join(strings.TrimSpace(testenv.Go(t, s.dir, "env", "GOROOT")), "bin")
	s.environ = append(s.environ, "PATH="+bin+":"+agents+":"+goBin+":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8")

	testenv.Git(t, s.dir, s.environ, "init", "-q")
	if out := testenv.Run(t, s.dir, s.environ, "", append([]string{"setup", agent.name}, flags...)...); out.Status != 0 {
		t.Fatalf("setup came to %+v", out)
	}
	testenv.Git(t, s.dir, s.environ, "add", ".")
	testenv.Git(t, s.dir, s.environ, "commit", "-qm", "start")
	// An agent waits only so long for a hook, so the first analysis comes before it.
	testenv.Contains(t, testenv.Run(t, s.dir, s.environ, "", "check").Stdout, "errcheck")
	return s
}

func (s *session) home() string            { return env.Home(s.environ) }
func (s *session) path(name string) string { return filepath.Join(s.dir, name) }
func (s *session) text(name string) string { return testenv.ReadFile(s.t, s.path(name)) }

// events returns the payloads that the hook has answered, each on a line.
func (s *session) events() string {
	text, _ := os.ReadFile(filepath.Join(s.home(), "events")) // there is none before the first
	return string(text)
}

// once delays a reply until something has happened.
func (s *session) once(happened func() bool, then reply) reply {
	return func() []call {
		for !happened() && s.ctx.Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
		return then()
	}
}

// replied returns a test for whether a conversation has had the outcome of its reply n.
func (s *session) replied(conversation string, n int) func() bool {
	return func() bool { return len(s.heard(conversation)) > n }
}

// play runs the agent to its end.
func (s *session) play(replies script) {
	s.t.Helper()
	s.model = &model{script: replies, told: map[string][]string{}}
	server := httptest.NewServer(s.model)
	s.t.Cleanup(server.Close)
	args, settings := s.start(s, server.URL)
	if output, err := s.command(settings, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s ended with %v:\n%s", s.name, err, output)
	}
	if s.ended != nil {
		s.once(func() bool { return s.ended(s) }, done)()
	}
}

// command runs the agent's program, with some variables more.
func (s *session) command(settings []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, filepath.Join(programs(s.t), s.name), args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, slices.Concat(s.environ, settings), time.Minute
	return cmd
}

// after returns what a conversation was told after its reply n, counted from 1.
func (s *session) after(conversation string, n int) string {
	s.t.Helper()
	told := s.heard(conversation)
	if len(told) <= n {
		s.t.Fatalf("%s was told nothing after reply %d; before that: %q", conversation, n, told[min(1, len(told)):])
	}
	return told[n]
}

// hears checks that a reply is answered with some texts or, given none, without a word of the hook's.
func (s *session) hears(conversation string, n int, want ...string) {
	s.t.Helper()
	told := s.after(conversation, n)
	for _, text := range want {
		testenv.Contains(s.t, told, text)
	}
	if len(want) == 0 {
		s.lacks(told, "hotlint: ", "hotlint fixed")
	}
}

func (s *session) lacks(text string, unwanted ...string) {
	s.t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			s.t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// endsWith checks that nothing held a conversation back after its reply n.
func (s *session) endsWith(conversation string, n int) {
	s.t.Helper()
	if told := s.heard(conversation); len(told) != n {
		s.t.Errorf("%s made %d replies, want %d; it was told %q", conversation, len(told), n, told[min(1, len(told)):])
	}
}
