//go:build unix

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestBranchSwitch(t *testing.T) {
	u := newUser(t)
	git := func(args ...string) {
		testenv.Git(t, u.dir, u.environ, args...)
	}
	git("init")
	want := map[string][]string{}
	for shift, branch := range []string{"one", "two"} {
		git("checkout", "-b", branch)
		git("rm", "-rq", "--ignore-unmatch", "p")
		want[branch] = []string{shopFinding}
		for i := 30 * shift; i < 300+30*shift; i++ {
			name, call := fmt.Sprintf("p/p%d/f%d.go", i/20, i), "_ = f%[1]d()"
			if i%2 == shift {
				call = "f%[1]d()"
				want[branch] = append(want[branch], name+":4:6 errcheck")
			}
			u.write(name, fmt.Sprintf("package p\n\nfunc init() {\n\t"+call+"\n}\n\nfunc f%[1]d() error { return nil }\n", 100+i))
		}
		git("add", "-A")
		git("commit", "-m", branch)
	}
	for _, branch := range []string{"one", "two", "one"} {
		git("checkout", branch)
		got := u.check()
		slices.Sort(got.entries)
		u.expect(got, 1, slices.Sorted(slices.Values(want[branch]))...)
	}
}

func TestChangesThatKeepSizeAndModificationTime(t *testing.T) {
	u := newUser(t)
	t.Parallel() // it mostly waits
	u.write("sub/old.txt", "package sub\n\nfunc f() error { f(); return nil }\n")
	then := time.Now().Add(-time.Hour)
	backdate := func() {
		for _, name := range []string{"shop.go", ".golangci.yml", "sub"} {
			testenv.Check(t, os.Chtimes(filepath.Join(u.dir, name), then, then))
		}
	}
	replace := func(name, old, new string) {
		u.write(name, strings.Replace(testenv.ReadFile(t, filepath.Join(u.dir, name)), old, new, 1))
		backdate()
	}
	backdate()
	time.Sleep(2500 * time.Millisecond) // until hotlint trusts the files' times
	u.expect(u.check(), 1, shopFinding)

	replace("shop.go", "\tsave()", "\treturn")
	u.expect(u.check(), 0)
	testenv.Check(t, os.Rename(u.dir+"/sub/old.txt", u.dir+"/sub/new1.go"))
	backdate()
	u.expect(u.check(), 1, "sub/new1.go:3:19 errcheck")
	replace(".golangci.yml", "errcheck", "misspell")
	u.expect(u.check(), 0)
}

func TestModuleDirectoryDeletedAndMadeAgain(t *testing.T) {
	u := newUser(t)
	module := u.dir
	u.dir = filepath.Dir(module)
	name := filepath.Base(module)
	u.expect(u.check(name), 1, name+"/"+shopFinding)

	testenv.Check(t, os.RemoveAll(module))
	u.expectTrouble(u.run("check", name), "no such file or directory")

	testenv.Check(t, os.Rename(testenv.Module(t, shop+"\nfunc Open() { save() }\n"), module))
	u.expect(u.check(name), 1, name+"/"+shopFinding, name+"/shop.go:9:19 errcheck")
}

func TestDependencyMissingWhileOffline(t *testing.T) {
	u := newUser(t)
	cache := t.TempDir()
	u = u.with("GOMODCACHE=" + cache) // and GOPROXY is off
	var sums, version string
	for line := range strings.Lines(testenv.ReadFile(t, testenv.Root()+"/go.sum")) {
		if strings.HasPrefix(line, "github.com/mitchellh/go-homedir ") {
			sums, version = sums+line, strings.TrimSuffix(strings.Fields(line)[1], "/go.mod")
		}
	}
	u.write("go.mod", "module example.com/shop\n\ngo 1.24\n\nrequire github.com/mitchellh/go-homedir "+version+"\n")
	u.write("go.sum", sums)
	u.write("home/home.go", "package home\n\nimport \"github.com/mitchellh/go-homedir\"\n\nfunc Find() { homedir.Dir() }\n")
	got := u.check("--enable-only", "errcheck", "home")
	if got.Status == 0 || !strings.Contains(got.Stdout, "GOPROXY=off") {
		t.Errorf("got %+v", got)
	}

	// The developer's own module cache stands in for the network. No file of the module changes.
	downloads := testenv.Go(t, ".", "env", "GOMODCACHE") + "/cache/download"
	online := u.with("GOPROXY=file://"+downloads, "GOFLAGS=-modcacherw")
	if out := testenv.RunProgram(t, "go", u.dir, online.environ, "", "mod", "download"); out.Status != 0 {
		t.Fatal(out.Stderr)
	}
	u.expect(u.check("--enable-only", "errcheck", "home"), 1, "home/home.go:5:26 errcheck")
}

func TestInputPastTheLimitIsRefusedUnderAMemoryCap(t *testing.T) {
	u := newUser(t)
	u.write("huge/huge.go", "package huge\n")
	testenv.Check(t, os.Truncate(u.dir+"/huge/huge.go", 100*source.MaxSize)) // which takes no room
	for _, daemon := range []string{"0", "1"} {
		for _, command := range []string{"hotlint check huge/huge.go", "hotlint check huge", "hotlint check --stdin-path x.go </dev/zero"} {
			const capped = "ulimit -d 1000000; " // kilobytes
			u.expectTrouble(testenv.RunProgram(t, "sh", u.dir, u.with("HOTLINT_DAEMON="+daemon).environ, "", "-c", capped+command), " 64 M")
		}
	}
	u.expect(u.check("shop.go"), 1, shopFinding)
}
