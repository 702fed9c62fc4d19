//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

const shop = `
-- go.mod --
module example.com/shop

go 1.24
-- .golangci.yml --
version: "2"
linters:
  default: none
  enable: [errcheck, ineffassign, predeclared]
-- shop.go --
package shop

func save() error { return nil }

func Close() {
	save()
}
`

const shopFinding = "shop.go:6:6 errcheck"

// user has a module, an environment and a hotlint.
type user struct {
	*testing.T
	binary, dir string
	environ     []string
}

func newUser(t *testing.T) *user {
	u := &user{T: t, binary: testenv.Binary(t), dir: testenv.Module(t, shop), environ: testenv.Env(t)}
	t.Cleanup(u.leavesNothing)
	return u
}

// newUnluckyUser has a hotlint whose linters obey testdata/fault.go.
func newUnluckyUser(t *testing.T) *user {
	u := newUser(t)
	u.binary += "-faults"
	buildFaulty.Do(func() {
		root, overlay := testenv.Root(), filepath.Join(t.TempDir(), "overlay.json")
		testenv.WriteFile(t, overlay, fmt.Sprintf(`{"Replace": {%q: %q}}`, root+"/fault.go", root+"/test/faults/testdata/fault.go"))
		testenv.Go(t, root, "build", "-ldflags=-w", "-overlay", overlay, "-o", u.binary, ".")
	})
	return u
}

var buildFaulty sync.Once

// with returns the same user with more variables.
func (u *user) with(variables ...string) *user {
	other := *u
	other.environ = slices.Concat(u.environ, variables)
	return &other
}

// withState returns the same user with another state directory.
func (u *user) withState(dir string) *user {
	other := u.with("HOTLINT_CACHE=" + dir)
	u.Cleanup(other.leavesNothing)
	return other
}

func (u *user) state() string { return env.Getenv(u.environ, "HOTLINT_CACHE") }

func (u *user) write(name, text string) {
	u.Helper()
	testenv.WriteFile(u, filepath.Join(u.dir, name), text)
}

func (u *user) run(args ...string) testenv.Output {
	u.Helper()
	return testenv.RunProgram(u, u.binary, u.dir, u.environ, "", args...)
}

// outcome is what a check said, in short.
type outcome struct {
	testenv.Output
	entries []string // "PATH:LINE:COL LINTER" and "PATH KIND [LINTERS]"
}

func (u *user) check(args ...string) outcome {
	u.Helper()
	return parse(u.run(append([]string{"check", "--format", "json"}, args...)...))
}

func parse(out testenv.Output) outcome {
	var report struct {
		Files []struct {
			Diagnostics []struct {
				Source string
				Data   struct{ At string }
			}
		}
		Skipped []struct {
			Path, Kind string
			Linters    []string
		}
	}
	o := outcome{Output: out}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		o.entries = []string{"no report"}
	}
	for _, file := range report.Files {
		for _, d := range file.Diagnostics {
			o.entries = append(o.entries, d.Data.At+" "+d.Source)
		}
	}
	for _, skip := range report.Skipped {
		o.entries = append(o.entries, fmt.Sprint(skip.Path, " ", skip.Kind, " ", skip.Linters))
	}
	return o
}

func (u *user) expect(got outcome, status int, entries ...string) {
	u.Helper()
	if got.Status != status || !slices.Equal(got.entries, entries) {
		u.Fatalf("got status %d and %q, want %d and %q\n%.2000s\n%.2000s", got.Status, got.entries, status, entries, got.Stdout, got.Stderr)
	}
}

func (u *user) expectTrouble(got testenv.Output, words string) {
	u.Helper()
	if said := got.Stdout + got.Stderr; got.Status != 2 || !strings.Contains(said, words) {
		u.Fatalf("got status %d, want 2 and %q in\n%.2000s", got.Status, words, said)
	}
}

// job is a check that runs in the background.
type job struct {
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
}

func (u *user) start(stdin string, args ...string) *job {
	u.Helper()
	j := &job{cmd: exec.Command(u.binary, append([]string{"check", "--format", "json"}, args...)...)}
	j.cmd.Dir, j.cmd.Env = u.dir, u.environ
	j.cmd.Stdin, j.cmd.Stdout, j.cmd.Stderr = strings.NewReader(stdin), &j.stdout, &j.stderr
	testenv.Check(u, j.cmd.Start())
	return j
}

func (j *job) wait() outcome {
	_ = j.cmd.Wait() // the status says it all
	return parse(testenv.Output{Status: j.cmd.ProcessState.ExitCode(), Stdout: j.stdout.String(), Stderr: j.stderr.String()})
}

// gate holds a linter in mid-request.
type gate struct {
	*user
	path string
}

func (u *user) newGate() gate {
	g := gate{u, filepath.Join(u.TempDir(), "gate")}
	u.write("gate.go", "package shop\n\n// fault ineffassign wait "+g.path+"\n")
	return g
}

// reached waits for a worker to come to the gate, and returns its process ID.
func (g gate) reached() (pid int) {
	testenv.Await(g, "a linter to reach the gate", func() bool {
		text, _ := os.ReadFile(g.path + ".reached")
		pid, _ = strconv.Atoi(string(text))
		return pid != 0
	})
	return pid
}

func (g gate) open() { testenv.WriteFile(g, g.path, "") }

// running returns the process IDs of the daemons or the workers, from `hotlint status`.
func (u *user) running(role string) []int { return pids(u.run("status").Stdout, role) }

// logged returns the process IDs of all the daemons or workers that ever started.
func (u *user) logged(role string) []int {
	text, _ := os.ReadFile(filepath.Join(u.state(), "hotlint.log"))
	return pids(string(text), role)
}

func pids(text, role string) (all []int) {
	for _, match := range regexp.MustCompile(`(?:`+role+`) (\d+)`).FindAllStringSubmatch(text, -1) {
		if pid, _ := strconv.Atoi(match[1]); !slices.Contains(all, pid) {
			all = append(all, pid)
		}
	}
	return all
}

// only returns the one process that has a role.
func (u *user) only(role string) int {
	u.Helper()
	all := u.running(role)
	if len(all) != 1 {
		u.Fatalf("want one %s, got %v", role, all)
	}
	return all[0]
}

func (u *user) signal(pid int, signal syscall.Signal) {
	u.Helper()
	testenv.Check(u, syscall.Kill(pid, signal))
}

func (u *user) awaitEnd(pids ...int) {
	u.Helper()
	for _, pid := range pids {
		testenv.Await(u, fmt.Sprint("the end of process ", pid), func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // a container may leave orphans as zombies
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func (u *user) leavesNothing() {
	u.run("stop")
	u.awaitEnd(u.logged("daemon|worker")...)
	if left, _ := filepath.Glob(env.Getenv(u.environ, "TMPDIR") + "/hotlint-*"); len(left) > 0 {
		u.Errorf("temporary files are left: %s", left)
	}
}
