//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

func TestStaleSocket(t *testing.T) {
	u := newUser(t).with("HOTLINT_DAEMON=1")
	u.expect(u.check(), 1, shopFinding)
	killed := u.only("daemon")
	u.signal(killed, syscall.SIGKILL)
	u.awaitEnd(killed)
	if status := u.run("status"); status.Status != 0 || !strings.Contains(status.Stdout, "no daemon is running") {
		t.Errorf("status said %+v", status)
	}
	u.expect(u.check(), 1, shopFinding)
	u.only("daemon")
}

func TestSocketDirectoryThatIsNotPrivate(t *testing.T) {
	for reason, spoil := range map[string]func(dir string) error{
		"is open to other users":  func(dir string) error { return os.Chmod(dir, 0o777) },
		"belongs to another user": func(dir string) error { return os.Chown(dir, 12345, -1) },
		"is not a directory": func(dir string) error {
			testenv.Check(t, os.Rename(dir, dir+".real"))
			return os.Symlink(dir+".real", dir)
		},
	} {
		t.Run(reason, func(t *testing.T) {
			u := newUser(t)
			dir := filepath.Join(u.state(), "run")
			testenv.Check(t, os.Mkdir(dir, 0o700))
			defer os.Remove(dir)
			if err := spoil(dir); os.IsPermission(err) {
				t.Skip("only root can give a directory away")
			}
			u.expect(u.check(), 1, shopFinding)
			u.expectTrouble(u.with("HOTLINT_DAEMON=1").run("check"), reason)
			u.expectTrouble(u.run("status"), reason)
			if entries, _ := os.ReadDir(dir); len(entries) > 0 {
				t.Errorf("the directory was used for %v", entries)
			}
		})
	}
}

func TestCachePathTooLongForASocket(t *testing.T) {
	u := newUser(t).with("HOTLINT_DAEMON=1")
	long := filepath.Join(t.TempDir(), strings.Repeat("long é ", 25))
	first, second := u.withState(long+"1"), u.withState(long+"2")
	first.expect(first.check(), 1, shopFinding)
	second.expect(second.check(), 1, shopFinding)
	first.run("stop")
	second.only("daemon")
}

func TestNoHome(t *testing.T) {
	u := newUser(t).with("HOME=", "HOTLINT_CACHE=", "GOCACHE=", "GOMODCACHE=", "HOTLINT_DAEMON=0")
	u.write("errors.go", "package shop\n\nimport \"errors\"\n\nvar Err = errors.New(\"\")\n")
	u.expect(u.check(), 1, shopFinding)
}

func TestDamagedCache(t *testing.T) {
	u := newUser(t).with("HOTLINT_DAEMON=0").withState(t.TempDir())
	u.expect(u.check(), 1, shopFinding)
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(entry []byte) []byte { return entry[:len(entry)/2] },
		func(entry []byte) []byte { return append(entry[:len(entry)-1], ^entry[len(entry)-1]) },
	} {
		entries, _ := filepath.Glob(u.state() + "/store/*/*")
		if len(entries) == 0 {
			t.Fatal("the worker ended without writing its disk cache")
		}
		for _, path := range entries {
			testenv.WriteFile(t, path, string(damage([]byte(testenv.ReadFile(t, path)))))
		}
		u.expect(u.check(), 1, shopFinding)
	}
}

func TestCacheDeletedInMidRun(t *testing.T) {
	u := newUnluckyUser(t).withState(t.TempDir())
	gate := u.newGate()
	check := u.start("")
	worker, daemon := gate.reached(), u.only("daemon")
	testenv.Await(t, "the cache to be gone", func() bool { return os.RemoveAll(u.state()) == nil })
	gate.open()
	u.expect(check.wait(), 1, shopFinding)
	u.expect(u.check(), 1, shopFinding)
	u.awaitEnd(daemon, worker) // nobody can reach them any more
}

func TestTemporaryFilesDeletedUnderAWorker(t *testing.T) {
	u := newUser(t)
	temp := t.TempDir()
	u.expect(u.with("TMPDIR="+temp).check(), 1, shopFinding)
	testenv.Check(t, os.RemoveAll(temp))
	u.write("open.go", "package shop\n\nimport _ \"unsafe\"\n\nfunc Open() { save() }\n")
	u.expect(u.check(), 1, "open.go:5:19 errcheck", shopFinding)
}

func TestCacheThatCannotBeMade(t *testing.T) {
	u := newUser(t)
	u = u.withState(filepath.Join(u.dir, "go.mod", "cache"))
	u.expect(u.check(), 1, shopFinding)
}

func TestCacheOnAReadOnlyOrFullDisk(t *testing.T) {
	if err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run(); err != nil {
		t.Skip("cannot mount a private file system:", err)
	}
	for _, options := range []string{"ro", "size=4k", "nr_inodes=3"} {
		u := newUser(t)
		u = u.with("HOTLINT_CACHE=" + filepath.Join(u.state(), "disk"))
		testenv.Check(t, os.Mkdir(u.state(), 0o700))
		const script = `mount -t tmpfs -o $1 tmpfs "$HOTLINT_CACHE" || exit 9
			head -c 4096 /dev/zero 2>/dev/null >"$HOTLINT_CACHE/filler"
			hotlint check >/dev/null; hotlint check --format json; status=$?; hotlint stop >&2; exit $status`
		u.expect(parse(testenv.RunProgram(t, "unshare", u.dir, u.environ, "", "-rm", "sh", "-c", script, "sh", options)), 1, shopFinding)
	}
}
