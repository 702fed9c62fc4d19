package faults

import (
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// team is a cache that one machine has filled.
type team struct {
	*testing.T
	*testenv.TeamCache
}

const cacheNotice = "is no longer used"

func newTeam(t *testing.T) *team {
	m := &team{t, testenv.NewTeamCache(t)}
	first := m.machine("")
	first.expect(first.check(), 1, shopFinding)
	return m
}

// machine has a checkout of its own and nothing on its disk.
func (m *team) machine(fault string) *user {
	return newUser(m.T).withState(m.TempDir()).with("HOTLINT_DAEMON=0", m.Variable(fault))
}

func TestCacheProgramServesChecksButNoFixes(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Forge("is not checked", "is from abroad")
	second := m.machine("")
	testenv.Contains(t, second.run("check").Stdout, "is from abroad")
	testenv.Contains(t, second.run("fix").Stdout, "is not checked")
	testenv.Contains(t, second.with("GOLANGCI_LINT_CACHEPROG=").run("check").Stdout, "is not checked")
}

func TestUnsavedTextIsNotShared(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	u := m.machine("")
	u.write("till/till.go", "package till\n\nimport \"example.com/shop\"\n\nvar Secret = shop.Close\n")
	const text = "package shop\n\ntype Hunter2 int\n\nfunc Close(Hunter2) {}\n"
	testenv.RunProgram(t, u.binary, u.dir, u.environ, text, "check", "--stdin-path", "shop.go")
	testenv.Equal(t, "entries with unsaved text", len(m.Holding("Hunter2")), 0)
	u.write("shop.go", text)
	u.withState(t.TempDir()).run("check")
	testenv.Equal(t, "entries with it once saved", len(m.Holding("Hunter2")), 2)
}

func TestFaultyCacheProgramCostsOneNotice(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	for fault, says := range map[string]string{
		"die": "killed", "hang": "did not answer", "babble": "cannot be read", "refuse": "access denied", "damage": "damaged", "confuse": "damaged",
	} {
		u := m.machine(fault).with("HOTLINT_DAEMON=1")
		first := u.check()
		u.expect(first, 1, shopFinding)
		testenv.Contains(t, first.Stdout, says)
		testenv.Equal(t, fault+": notices", strings.Count(first.Stdout+u.check().Stdout, cacheNotice), 1)
	}
	u := m.machine("").with("GOLANGCI_LINT_CACHEPROG=no-such-program")
	got := u.check()
	u.expect(got, 1, shopFinding)
	testenv.Contains(t, got.Stdout, cacheNotice)
}

func TestStoredEditOutsideItsPackageIsDropped(t *testing.T) {
	t.Parallel()
	m := &team{t, testenv.NewTeamCache(t)}
	check := func() {
		u := m.machine("")
		u.write(".golangci.yml", "version: \"2\"\nlinters: {default: none, enable: [misspell]}\n")
		u.write("shop.go", "package shop\n\n// recieve\n")
		u.expect(u.check(), 1, "shop.go:3:4 misspell")
	}
	check()
	// In gob, the edit from byte 17 to 24 of shop.go becomes an insertion at the top of another file.
	m.Forge("\x0d\x00root/shop.go\x01\x22\x01\x30\x01", "\x11\x00root/departed.go\x03")
	check()
}
