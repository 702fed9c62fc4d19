//go:build unix

package faults

import (
	"os"
	"strings"
	"testing"
)

func TestBrokenLinterIsNamedAndTheOthersReport(t *testing.T) {
	for action, reason := range map[string]string{
		"panic":     "planted panic",
		"goroutine": "planted panic",
		"exit":      "exit status 0",
		"hang":      "HOTLINT_LINTER_TIMEOUT",
	} {
		t.Run(action, func(t *testing.T) {
			u := newUnluckyUser(t)
			if action == "hang" {
				u = u.with("HOTLINT_LINTER_TIMEOUT=3s")
			}
			u.write("fault.go", "package shop\n\n// fault ineffassign "+action+"\n")
			got := u.check()
			u.expect(got, 2, shopFinding, ". failed [ineffassign]")
			u.expectTrouble(got.Output, reason)
			harmed := u.logged("worker")

			u.write("fault.go", "package shop\n")
			u.expect(u.check(), 1, shopFinding)
			if action == "hang" {
				u.awaitEnd(harmed...)
			}
		})
	}
}

func TestTwoLintersThatEndTheWorker(t *testing.T) {
	u := newUnluckyUser(t).with("HOTLINT_DAEMON=0")
	u.write("fault.go", "package shop\n\n// fault ineffassign exit\n// fault predeclared goroutine\n")
	u.expect(u.check(), 2, shopFinding, ". failed [ineffassign]", ". failed [predeclared]")
}

func TestLinterThatEndsTheWorkerStaysOutUntilTheCodeChanges(t *testing.T) {
	u := newUnluckyUser(t)
	u.write("fault.go", "package shop\n\nimport _ \"example.com/shop/till\"\n\n// fault ineffassign exit\n")
	u.write("till/till.go", "package till\n")
	startsWorkers := func() int {
		before := len(u.logged("worker"))
		u.expect(u.check("shop.go"), 2, shopFinding, ". failed [ineffassign]")
		return len(u.logged("worker")) - before
	}
	startsWorkers()
	if n := startsWorkers() + startsWorkers(); n != 1 {
		t.Errorf("two more checks started %d workers, want one that stays", n)
	}
	u.write("till/till.go", "package till\n\nconst Drawers = 2\n")
	if startsWorkers() == 0 {
		t.Error("the linter was not tried again after an import had changed")
	}
	u.write("fault.go", "package shop\n")
	u.expect(u.check("shop.go"), 1, shopFinding)
}

func TestNoisyLinterFillsOnlyABoundedLog(t *testing.T) {
	u := newUnluckyUser(t)
	u.write("fault.go", "package shop\n\n// fault ineffassign print "+u.dir+"\n")
	got := u.check()
	u.expect(got, 1, shopFinding)
	u.run("stop")
	for _, name := range []string{"hotlint.log", "hotlint.log.old"} {
		log, err := os.ReadFile(u.state() + "/" + name)
		if err != nil || len(log) > 1100<<10 || !strings.Contains(string(log), "noise") || got.Stderr != "" {
			t.Errorf("%s has %d bytes (%v), and stderr %d", name, len(log), err, len(got.Stderr))
		}
	}
}
