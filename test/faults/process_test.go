//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestWorkerKilledInMidRequest(t *testing.T) {
	u := newUnluckyUser(t)
	gate := u.newGate()
	check := u.start("")
	u.signal(gate.reached(), syscall.SIGKILL)
	gate.open()
	u.expect(check.wait(), 1, shopFinding)
}

func TestDaemonKilledInMidRequest(t *testing.T) {
	u := newUnluckyUser(t)
	gate := u.newGate()
	// The input that the first daemon consumed must reach the second.
	check := u.start("package shop\n\nfunc Open() { save() }\n", "--stdin-path", "open.go")
	worker := gate.reached()
	u.signal(u.only("daemon"), syscall.SIGKILL)
	gate.open()
	u.expect(check.wait(), 1, "open.go:3:19 errcheck")
	u.awaitEnd(worker)
}

func TestNextWorkerRemovesWhatKilledOnesLeft(t *testing.T) {
	for _, daemon := range []string{"HOTLINT_DAEMON=1", "HOTLINT_DAEMON=0"} {
		t.Run(daemon, func(t *testing.T) {
			u := newUser(t).with(daemon)
			scratch := func() []string {
				dirs, _ := filepath.Glob(env.Getenv(u.environ, "TMPDIR") + "/hotlint-worker-*")
				return dirs
			}
			bystander := u.withState(t.TempDir()).with("HOTLINT_DAEMON=1")
			bystander.expect(bystander.check(), 1, shopFinding)
			inUse := scratch()

			inspect, server := u.serve()
			inspect()
			// Stopped first, so that none sees another end and tidies up.
			tree := append(u.logged("daemon|worker"), server)
			slices.Reverse(tree[:len(tree)-1]) // children first
			for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
				for _, pid := range tree {
					u.signal(pid, signal)
				}
			}
			u.awaitEnd(tree...)
			if left := scratch(); len(left) != 2 {
				t.Fatalf("want the bystander's directory and a left-over, got %s", left)
			}

			u.expect(u.with("HOTLINT_DAEMON=0").check(), 1, shopFinding)
			if left := scratch(); !slices.Equal(left, inUse) {
				t.Errorf("got %s, want only %s", left, inUse)
			}
		})
	}
}

func TestDaemonStoppedInMidRequest(t *testing.T) {
	u := newUnluckyUser(t)
	gate := u.newGate()
	check := u.start("")
	worker := gate.reached()
	u.run("stop")
	u.awaitEnd(worker)
	gate.open()
	if got := check.wait(); got.Status == 2 {
		u.expectTrouble(got.Output, "hotlint is stopping")
	} else {
		u.expect(got, 1, shopFinding)
	}
}

func TestFrozenDaemonIsPassedBy(t *testing.T) {
	u := newUser(t)
	t.Parallel() // it mostly waits
	u.expect(u.check(), 1, shopFinding)
	daemon := u.only("daemon")
	u.signal(daemon, syscall.SIGSTOP)
	defer u.signal(daemon, syscall.SIGCONT)
	u.expect(u.check(), 1, shopFinding)
}

func TestClientThatGoesAwaySparesTheOthers(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUnluckyUser(t)
			gate := u.newGate()
			leaver := u.start("")
			worker := gate.reached()
			stayer := u.start("")
			u.signal(leaver.cmd.Process.Pid, signal)
			if got := leaver.wait(); got.Status == 0 || got.Stdout != "" {
				t.Errorf("the interrupted check said %+v", got)
			}
			gate.open()
			u.expect(stayer.wait(), 1, shopFinding)
			if now := u.only("worker"); now != worker {
				t.Errorf("worker %d was replaced by %d", worker, now)
			}
		})
	}
}

func TestWorkerEndsWithItsParent(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUnluckyUser(t).with("HOTLINT_DAEMON=0")
			gate := u.newGate()
			check := u.start("")
			worker := gate.reached()
			u.signal(check.cmd.Process.Pid, signal)
			if got := check.wait(); signal == syscall.SIGINT {
				u.expectTrouble(got.Output, "interrupted")
			}
			u.awaitEnd(worker)
		})
	}
}

func TestWhenThereIsADaemon(t *testing.T) {
	for variables, want := range map[string]int{"": 1, "HOTLINT_DAEMON=0": 0, "CI=true": 0, "CI=true HOTLINT_DAEMON=1": 1} {
		u := newUser(t).with(strings.Fields(variables)...)
		u.expect(u.check(), 1, shopFinding)
		if daemons := u.running("daemon"); len(daemons) != want {
			t.Errorf("with %q the daemons are %v", variables, daemons)
		}
		if want == 0 && syscall.Kill(u.logged("worker")[0], 0) == nil {
			t.Errorf("with %q the worker outlives the command", variables)
		}
	}
}

func TestBadSettingsAreRefusedWithOrWithoutADaemon(t *testing.T) {
	u := newUser(t)
	for range 2 {
		for _, name := range []string{"HOTLINT_DAEMON", "HOTLINT_MEMORY", "HOTLINT_IDLE"} {
			u.expectTrouble(u.with(name+"=lots").run("check"), name+` is "lots"; set it to`)
		}
		u.expect(u.check(), 1, shopFinding)
	}
}

func TestTwentyProcessesStartOneDaemon(t *testing.T) {
	u := newUser(t)
	var checks []*job
	for range 20 {
		checks = append(checks, u.start(""))
	}
	for _, check := range checks {
		u.expect(check.wait(), 1, shopFinding)
	}
	if started := u.logged("daemon|worker"); len(started) != 2 {
		t.Errorf("want one daemon and one worker, got %v", started)
	}
}

func TestDaemonKeepsNoDescriptorOfItsStarter(t *testing.T) {
	u := newUser(t)
	// The substitution ends only when every copy of descriptor 9 is closed.
	out := testenv.RunProgram(t, "sh", u.dir, u.environ, "", "-c", `echo $(hotlint check 9>&1)`)
	if !strings.Contains(out.Stdout, "errcheck") {
		t.Errorf("got %+v", out)
	}
	u.only("daemon")
}

func TestCheckLeavesItsInputToTheNextCommand(t *testing.T) {
	u := newUser(t)
	out := testenv.RunProgram(t, "sh", u.dir, u.environ, "shop.go\nshop.go\n", "-c", `while read f; do hotlint check $f; done`)
	if strings.Count(out.Stdout, "shop.go:6:6") != 2 {
		t.Errorf("got %+v", out)
	}
}

// serve starts a long-lived client, and returns a function that has it inspect
// the module, and its process ID.
func (u *user) serve() (inspect func(), pid int) {
	cmd := exec.Command(u.binary, "mcp")
	cmd.Dir, cmd.Env = u.dir, u.environ
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(u.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	testenv.Check(u, err)
	u.Cleanup(func() { session.Close() })
	return func() {
		u.Helper()
		result, err := session.CallTool(u.Context(), &mcp.CallToolParams{Name: "inspect", Arguments: struct{}{}})
		testenv.Check(u, err)
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, "shop.go:6:6") {
			u.Fatalf("inspect said %s", text)
		}
	}, cmd.Process.Pid
}

func TestIdleDaemonEndsAndItsClientFindsAnother(t *testing.T) {
	u := newUser(t).with("HOTLINT_IDLE=1s", "HOTLINT_DAEMON=1")
	t.Parallel() // it mostly waits
	inspect, _ := u.serve()
	inspect()
	u.awaitEnd(u.logged("daemon|worker")...)
	if sockets, _ := filepath.Glob(u.state() + "/run/*.sock"); len(sockets) > 0 {
		t.Errorf("%s is left", sockets)
	}
	inspect()
}

func TestUpgradeWhileADaemonRuns(t *testing.T) {
	u := newUser(t).with("HOTLINT_DAEMON=1")
	program, installed := testenv.ReadFile(t, u.binary), filepath.Join(t.TempDir(), "hotlint")
	install := func() {
		testenv.Check(t, os.WriteFile(installed+".new", []byte(program), 0o777))
		testenv.Check(t, os.Rename(installed+".new", installed))
	}
	install()
	u.binary = installed
	inspect, _ := u.serve()
	inspect()
	old := u.logged("daemon|worker")

	install()
	u.expect(u.check(), 1, shopFinding)
	if daemons := u.logged("daemon"); len(daemons) != 2 {
		t.Errorf("want a daemon for each build, got %v", daemons)
	}
	u.awaitEnd(old...)
	inspect()
}

func TestClientsWithDifferentGoEnvironments(t *testing.T) {
	u := newUser(t)
	u.write("tagged.go", "//go:build tagged\n\npackage shop\n\nfunc Tagged() { save() }\n")
	u.write("shop_plan9.go", "package shop\n\nfunc Mount() { save() }\n")
	goCommand, err := exec.LookPath("go")
	testenv.Check(t, err)
	otherGo := t.TempDir()
	testenv.Check(t, os.WriteFile(otherGo+"/go", []byte("#!/bin/sh\nGOFLAGS=-tags=tagged exec '"+goCommand+"' \"$@\"\n"), 0o777))
	for range 2 {
		u.expect(u.check(), 1, shopFinding, "shop_plan9.go excluded []", "tagged.go excluded []")
		u.expect(u.with("GOOS=plan9").check(), 1, shopFinding, "shop_plan9.go:3:20 errcheck", "tagged.go excluded []")
		for _, variable := range []string{"GOFLAGS=-tags=tagged", "PATH=" + otherGo + ":" + os.Getenv("PATH")} {
			u.expect(u.with(variable).check(), 1, shopFinding, "tagged.go:5:21 errcheck", "shop_plan9.go excluded []")
		}
	}
	if workers := u.logged("worker"); len(workers) != 4 {
		t.Errorf("want a worker for each environment, got %v", workers)
	}
	u.expectTrouble(u.with("GOTOOLCHAIN=go1.21.0+path").run("check"), `cannot find "go1.24.0"`)
}
